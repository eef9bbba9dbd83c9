//! Runs `overprint controller`.

use std::fs;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};

use tempfile::NamedTempFile;

use super::{Cluster, eventually, run};

/// A running controller. Dropping it kills it, with SIGKILL; if the test is failing, its log is printed.
pub struct Controller<'a> {
    process: Child,
    log: NamedTempFile,
    pid_file: PathBuf,
    cluster: PhantomData<&'a Cluster>,
}

impl Cluster {
    /// Starts a controller as the chart's service account.
    #[must_use]
    pub fn controller(&self) -> Controller<'_> {
        self.controller_with(&[])
    }

    /// Starts a controller as the chart's service account, with flags.
    #[must_use]
    pub fn controller_with(&self, flags: &[&str]) -> Controller<'_> {
        let mut command = self.overprint(&[&["controller"], flags].concat());
        self.spawn_controller(command.env("KUBECONFIG", self.dir().join("controller.kubeconfig")))
    }

    #[must_use]
    pub fn spawn_controller(&self, command: &mut Command) -> Controller<'_> {
        let log = NamedTempFile::new_in(self.dir()).unwrap();
        let output = log.as_file();
        let process = command.stdout(output.try_clone().unwrap()).stderr(output.try_clone().unwrap()).spawn().unwrap();
        // Should the tests themselves be killed, hack/cluster ends whatever has such a file.
        let pid_file = self.dir().join(format!("controller-{}.pid", process.id()));
        fs::write(&pid_file, process.id().to_string()).unwrap();
        Controller { process, log, pid_file, cluster: PhantomData }
    }
}

impl Controller<'_> {
    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// All that it has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into_owned()
    }

    /// Waits for a line of the log that contains this text, and returns it.
    #[track_caller]
    pub fn expect_log(&self, text: &str) -> String {
        let find = || self.log().lines().find(|line| line.contains(text)).map(str::to_owned);
        eventually(|| find().ok_or_else(|| format!("the controller has not logged {text:?}")))
    }

    /// Sends a signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        run(Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.pid())]));
    }

    /// `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.try_wait().unwrap()
    }

    /// Sends SIGTERM, and waits for it to exit.
    #[track_caller]
    pub fn terminate(mut self) -> ExitStatus {
        self.signal("TERM");
        eventually(|| self.exit_status().ok_or_else(|| "the controller is still running".to_owned()))
    }
}

impl Drop for Controller<'_> {
    fn drop(&mut self) {
        fs::remove_file(&self.pid_file).unwrap();
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        let log = self.log();
        if std::thread::panicking() {
            let lines: Vec<_> = log.lines().collect();
            eprintln!("The end of the controller's log:\n{}", lines[lines.len().saturating_sub(60)..].join("\n"));
        } else {
            assert!(!log.contains("panicked at"), "the controller panicked:\n{log}");
        }
    }
}
