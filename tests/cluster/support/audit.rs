//! What the controller asked of the API server, from the server's audit log.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Cluster, eventually};

/// A request by anyone but cluster-admin, which the tests and the garbage collector are.
#[derive(Clone)]
pub struct Request {
    /// Such as `system:serviceaccount:test-1:default`.
    pub user: String,
    /// Such as `get`, `watch` or `patch`.
    pub verb: String,
    /// Such as `configmaps` or `workloads/status`.
    pub resource: String,
    pub namespace: String,
    pub name: String,
    pub uri: String,
    pub code: u64,
    /// The object as stored by a create, update or patch.
    pub response: Value,
}

impl Request {
    fn from_event(mut event: Value) -> Self {
        let text = |pointer| event.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
        let user = Some(text("/impersonatedUser/username")).filter(|user| !user.is_empty());
        let resource = format!("{}/{}", text("/objectRef/resource"), text("/objectRef/subresource"));
        Self {
            user: user.unwrap_or_else(|| text("/user/username")),
            verb: text("/verb"),
            resource: resource.trim_end_matches('/').to_owned(),
            namespace: text("/objectRef/namespace"),
            name: text("/objectRef/name"),
            uri: text("/requestURI"),
            code: event["responseStatus"]["code"].as_u64().unwrap_or_default(),
            response: event["responseObject"].take(),
        }
    }

    /// Whether it tried to change something other than a Lease. Tokens, reviews and dry runs store nothing.
    pub fn is_write(&self) -> bool {
        ["create", "update", "patch", "delete", "deletecollection"].contains(&self.verb.as_str())
            && !["leases", "serviceaccounts/token", "selfsubjectreviews"].contains(&self.resource.as_str())
            && !self.uri.contains("dryRun=")
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { user, verb, resource, namespace, name, code, .. } = self;
        write!(f, "{verb} {resource} {namespace}/{name} by {user}: {code}")
    }
}

pub(super) struct AuditLog {
    file: BufReader<File>,
    line: Vec<u8>,
    requests: Vec<Request>,
}

impl AuditLog {
    pub fn from_now(dir: &Path) -> Self {
        let mut file = File::open(dir.join("audit.jsonl")).unwrap();
        file.seek(SeekFrom::End(0)).unwrap();
        Self { file: BufReader::new(file), line: Vec::new(), requests: Vec::new() }
    }

    fn catch_up(&mut self) -> &mut Vec<Request> {
        while self.file.read_until(b'\n', &mut self.line).unwrap() > 0 && self.line.ends_with(b"\n") {
            // A killed API server leaves half a line. A watch is logged twice: when it starts and when it ends.
            if let Ok(event) = serde_json::from_slice::<Value>(&self.line)
                && (event["verb"] != "watch" || event["stage"] == "ResponseStarted")
            {
                self.requests.push(Request::from_event(event));
            }
            self.line.clear();
        }
        &mut self.requests
    }
}

impl Cluster {
    /// Every request since the test began, or since [`forget_requests`](Self::forget_requests).
    pub fn requests(&self) -> Vec<Request> {
        self.audit.lock().unwrap().catch_up().clone()
    }

    /// Those of the requests that are [writes](Request::is_write), refused ones included.
    pub fn writes(&self) -> Vec<Request> {
        self.audit.lock().unwrap().catch_up().iter().filter(|request| request.is_write()).cloned().collect()
    }

    pub fn forget_requests(&self) {
        self.audit.lock().unwrap().catch_up().clear();
    }

    /// Every version that the controller stored of the objects of a resource, such as `configmaps`.
    pub fn versions_written(&self, resource: &str) -> Vec<Value> {
        let stored = self.writes().into_iter().filter(|write| write.resource == resource && write.code < 300);
        stored.filter(|write| write.verb != "delete").map(|write| write.response).collect()
    }

    /// Waits until nothing has been written for a second. This proves no progress: wait for the outcome first.
    #[track_caller]
    pub fn settle(&self) {
        let (mut count, mut since) = (0, Instant::now());
        eventually(|| {
            let writes = self.writes();
            if writes.len() != count {
                (count, since) = (writes.len(), Instant::now());
            }
            let quiet = since.elapsed() >= Duration::from_secs(1);
            quiet.then_some(()).ok_or_else(|| format!("the writes never stop: {:?}", writes.last()))
        });
    }
}
