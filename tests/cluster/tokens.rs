//! Tokens that expire. None does so in under ten minutes, so a relay between the controller and the API server
//! spoils them instead, and the server answers 401 just the same.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use serde_json::json;

use crate::support::{Cluster, Controller, Pipeline, eventually, run};

/// Each token that has passed through the relay, and whether it has expired.
type Tokens = Arc<Mutex<HashMap<Vec<u8>, bool>>>;

struct Relay<'a> {
    cluster: &'a Cluster,
    tokens: Tokens,
    kubeconfig: PathBuf,
    token_file: PathBuf,
    _proxy: Controller<'a>,
}

impl<'a> Relay<'a> {
    fn start(cluster: &'a Cluster) -> Self {
        let file = |name: &str| cluster.dir().join(format!("{}-{name}", cluster.namespace));
        // `kubectl proxy` adds the TLS. It has no credentials, and leaves a request's own alone.
        let socket = file("socket");
        fs::write(file("proxy"), run(cluster.command("hack/cluster").args(["kubeconfig", "none"]))).unwrap();
        let mut kubectl = cluster.command("kubectl");
        let proxy =
            cluster.spawn_controller(kubectl.env("KUBECONFIG", file("proxy")).args(["proxy", "-u"]).arg(&socket));
        proxy.expect_log("Starting to serve");

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let kubeconfig = json!({
            "current-context": "relay",
            "clusters": [{"name": "relay", "cluster": {"server": format!("http://{}", listener.local_addr().unwrap())}}],
            "users": [{"name": "relay", "user": {"tokenFile": file("token")}}],
            "contexts": [{"name": "relay", "context": {"cluster": "relay", "user": "relay"}}],
        });
        fs::write(file("kubeconfig"), kubeconfig.to_string()).unwrap();
        let tokens = Tokens::default();
        let shared = Arc::clone(&tokens);
        thread::spawn(move || -> io::Result<()> {
            loop {
                let (client, server) = (listener.accept()?.0, UnixStream::connect(&socket)?);
                let (mut to_client, mut from_server) = (client.try_clone()?, server.try_clone()?);
                let tokens = Arc::clone(&shared);
                thread::spawn(move || {
                    io::copy(&mut from_server, &mut to_client).and(to_client.shutdown(Shutdown::Both))
                });
                thread::spawn(move || forward_requests(client, server, &tokens));
            }
        });
        let relay = Self { cluster, tokens, kubeconfig: file("kubeconfig"), token_file: file("token"), _proxy: proxy };
        relay.renew_controllers_token();
        relay
    }

    fn controller(&self) -> Controller<'a> {
        self.cluster.spawn_controller(self.cluster.overprint(&["controller"]).env("KUBECONFIG", &self.kubeconfig))
    }

    /// As the kubelet does for a pod.
    fn renew_controllers_token(&self) {
        let token = self.cluster.kubectl(&["create", "token", "overprint", "--namespace=overprint-system"]);
        fs::write(&self.token_file, token.trim()).unwrap();
    }

    /// Expires every token seen so far, but for the one in the controller's token file.
    fn expire_tokens(&self) {
        let current = fs::read(&self.token_file).unwrap();
        self.tokens.lock().unwrap().iter_mut().for_each(|(token, expired)| *expired = *token != current);
    }
}

fn forward_requests(mut client: TcpStream, mut server: UnixStream, tokens: &Tokens) -> io::Result<()> {
    const BEARER: &[u8] = b" Bearer ";
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = client.read(&mut buffer)? {
        let request = &mut buffer[..length];
        if let Some(start) = request.windows(BEARER.len()).position(|window| window == BEARER) {
            let token = request[start + BEARER.len()..].split_mut(|&byte| byte == b'\r').next().unwrap();
            if *tokens.lock().unwrap().entry(token.to_vec()).or_default() {
                token.fill(b'x');
            }
        }
        server.write_all(request)?;
    }
    server.shutdown(Shutdown::Both)
}

fn survives_expiry(of_controllers_token_too: bool) {
    let cluster = Cluster::new();
    let mut pipeline = Pipeline::new(&cluster, &["shop", "bank"]);
    let relay = Relay::start(&cluster);
    let _controller = relay.controller();
    pipeline.expect_unharmed();

    if of_controllers_token_too {
        relay.renew_controllers_token();
    }
    relay.expire_tokens();
    pipeline.edit_overlay();
    let refused = || cluster.requests().iter().any(|request| request.code == 401);
    eventually(|| refused().then_some(()).ok_or_else(|| "no token was refused".to_owned()));
    pipeline.expect_unharmed();
}

#[test]
fn an_accounts_expired_token_is_replaced() {
    survives_expiry(false);
}

mod soak {
    #[test]
    #[ignore = "waits a minute for the token file to be read again; `make soak` runs it"]
    fn the_controllers_own_expired_token_is_replaced_from_its_file() {
        super::survives_expiry(true);
    }
}
