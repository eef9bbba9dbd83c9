//! One test's turn at the control plane.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::future::Future;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use super::audit::AuditLog;
use super::control_plane::{ControlPlane, ROOT, run};
use super::objects::Kinds;

static TURN: Mutex<()> = Mutex::new(());
static NAMESPACES: AtomicUsize = AtomicUsize::new(1);
static SHARED: LazyLock<Arc<ControlPlane>> = LazyLock::new(|| {
    let plane = ControlPlane::start();
    plane.install(&[]);
    Arc::new(plane)
});

pub struct Cluster {
    /// What `$NS` stands for.
    pub namespace: String,
    pub(super) plane: Arc<ControlPlane>,
    pub(super) kinds: Kinds,
    pub(super) audit: Mutex<AuditLog>,
    /// The cluster-scoped objects that this test applied.
    pub(super) leftovers: Mutex<BTreeSet<String>>,
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    /// Waits for a turn at the shared control plane, which has the chart installed.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self::take_turn(|| Arc::clone(&SHARED))
    }

    /// A control plane for this test alone, with nothing installed. It takes several seconds to start.
    pub fn empty() -> Self {
        Self::take_turn(|| Arc::new(ControlPlane::start()))
    }

    fn take_turn(plane: impl FnOnce() -> Arc<ControlPlane>) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let plane = plane();
        let cluster = Self {
            namespace: format!("test-{}", NAMESPACES.fetch_add(1, Ordering::Relaxed)),
            kinds: Kinds::default(),
            audit: Mutex::new(AuditLog::from_now(&plane.dir)),
            leftovers: Mutex::default(),
            plane,
            _turn: turn,
        };
        cluster.add_namespace("$NS");
        cluster
    }

    /// Adds a namespace, such as `$NS-other`, in which the `default` service account may do anything.
    pub fn add_namespace(&self, name: &str) {
        self.apply(&format!(
            "
apiVersion: v1
kind: Namespace
metadata: {{name: {name}}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{name: default, namespace: {name}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{name: default, namespace: {name}}}
roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}}
subjects: [{{kind: ServiceAccount, name: default}}]
"
        ));
    }

    /// Installs the chart with Helm, or upgrades it. For an [`empty`](Self::empty) cluster.
    pub fn install(&self, helm_flags: &[&str]) {
        self.plane.install(helm_flags);
    }

    /// Kills the API server, and returns when a new one is ready.
    pub fn restart_api_server(&self) {
        run(self.command(format!("{ROOT}/hack/cluster")).args(["restart", "kube-apiserver"]));
    }

    /// Any program, as cluster-admin, in the repository's root.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.plane.command(program)
    }

    /// `overprint` as cluster-admin. `$NS` is replaced in the arguments.
    pub fn overprint(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_overprint"));
        command.args(args.iter().map(|arg| self.expand(arg)));
        command
    }

    /// The output of `kubectl`, which must succeed, in the test's namespace.
    #[track_caller]
    pub fn kubectl(&self, args: &[&str]) -> String {
        run(self.command("kubectl").args(["--namespace", &self.namespace]).args(args.iter().map(|a| self.expand(a))))
    }

    /// The folder with the control plane's keys and logs, which is removed with it.
    pub fn dir(&self) -> &Path {
        &self.plane.dir
    }

    /// A cluster-admin client, for [`block_on`](Self::block_on).
    pub fn client(&self) -> kube::Client {
        self.plane.client.clone()
    }

    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.plane.runtime.block_on(future)
    }

    /// Replaces `$NS`.
    pub fn expand(&self, text: &str) -> String {
        text.replace("$NS", &self.namespace)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if Arc::strong_count(&self.plane) > 1 {
            // A second panic would abort the process, and with it the report of every test.
            let cleaned = catch_unwind(AssertUnwindSafe(|| self.delete_leftovers()));
            assert!(cleaned.is_ok() || std::thread::panicking(), "cannot clean up after the test");
        }
    }
}

/// A namespaced CRD that takes any `spec` and `status`, in place of another project's.
pub fn stand_in_crd(api_version: &str, kind: &str, plural: &str) -> String {
    let (group, version) = api_version.split_once('/').unwrap();
    format!(
        "
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {plural}.{group}}}
spec:
  group: {group}
  scope: Namespaced
  names: {{kind: {kind}, plural: {plural}}}
  versions:
  - name: {version}
    served: true
    storage: true
    subresources: {{status: {{}}}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {{type: object, x-kubernetes-preserve-unknown-fields: true}}
          status: {{type: object, x-kubernetes-preserve-unknown-fields: true}}
"
    )
}
