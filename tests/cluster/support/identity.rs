//! Other ways for a controller to authenticate.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::{Cluster, Controller, run, yaml};

/// The user that the chart's roles are bound to.
pub const CONTROLLER_USER: &str = "system:serviceaccount:overprint-system:overprint";

impl Cluster {
    /// Starts a controller that authenticates as this user with a client certificate, in place of a token.
    #[must_use]
    pub fn controller_with_certificate(&self, user: &str) -> Controller<'_> {
        self.spawn_controller(self.overprint(&["controller"]).env("KUBECONFIG", self.certificate_kubeconfig(user)))
    }

    /// A kubeconfig that authenticates as this user.
    pub fn certificate_kubeconfig(&self, user: &str) -> PathBuf {
        let openssl = |args: &str| run(self.command("openssl").current_dir(self.dir()).args(args.split(' ')));
        fs::write(self.dir().join("client.ext"), "extendedKeyUsage = clientAuth").unwrap();
        openssl(&format!("req -newkey rsa:2048 -nodes -subj /CN={user} -keyout client.key -out client.csr"));
        openssl(
            "x509 -req -in client.csr -extfile client.ext -CA client-ca.crt -CAkey client-ca.key -set_serial 1 -out client.crt",
        );

        let mut kubeconfig = yaml(&fs::read_to_string(self.dir().join("kubeconfig")).unwrap());
        kubeconfig["users"][0]["user"] =
            json!({"client-certificate": self.dir().join("client.crt"), "client-key": self.dir().join("client.key")});
        let path = self.dir().join("client.kubeconfig");
        fs::write(&path, kubeconfig.to_string()).unwrap();
        path
    }
}
