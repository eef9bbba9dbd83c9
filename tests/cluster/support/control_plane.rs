//! Starts `hack/cluster`, and runs programs against it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use kube::config::{KubeConfigOptions, Kubeconfig};
use tokio::runtime::Runtime;

/// The repository's root.
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Prints the environment, then lives until its input closes, which happens however this process ends.
const HOLD: &str = r#"
import json, os, sys
print(json.dumps(dict(os.environ)), flush=True)
sys.stdin.read()
"#;

pub struct ControlPlane {
    script: Child,
    environment: HashMap<String, String>,
    pub dir: PathBuf,
    pub runtime: Runtime,
    pub client: kube::Client,
}

impl ControlPlane {
    pub fn start() -> Self {
        let mut script = Command::new(format!("{ROOT}/hack/cluster"))
            .args(["run", "--audit", "python3", "-c", HOLD])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(script.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let environment: HashMap<String, String> = serde_json::from_str(&line).expect("hack/cluster did not start");

        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let kubeconfig = Kubeconfig::read_from(&environment["KUBECONFIG"]).unwrap();
            let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?;
            config.proxy_url = None;
            Ok::<_, Box<dyn std::error::Error>>(kube::Client::try_from(config)?)
        });
        Self { script, dir: PathBuf::from(&environment["CLUSTER_DIR"]), environment, runtime, client: client.unwrap() }
    }

    /// A command that sees this cluster and no other.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.environment).current_dir(ROOT).stdin(Stdio::null());
        command
    }

    /// Installs the chart with Helm, or upgrades it.
    pub fn install(&self, helm_flags: &[&str]) {
        run(self.command(format!("{ROOT}/hack/install")).args(helm_flags));
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        // Waiting closes the script's input first.
        self.script.wait().unwrap();
    }
}

/// The standard output of a command, or, if it fails, all that it printed.
pub fn try_run(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() { Ok(stdout) } else { Err(stdout + &String::from_utf8_lossy(&output.stderr)) }
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    match try_run(command) {
        Ok(stdout) => stdout,
        Err(output) => panic!("{:?} {:?} failed:\n{output}", command.get_program(), command.get_args()),
    }
}
