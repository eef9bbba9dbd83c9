//! Finds where a kind is served.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResourceList;
use parking_lot::Mutex;

use super::{ApiError, escape};

/// How long "no such kind" is believed, so that a fleet that waits for one CRD asks once.
const ABSENCE_LIFETIME: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
    /// Whether `status` is a subresource, and so is ignored in a write to the object.
    pub has_status: bool,
}

impl Resource {
    /// A kind that needs no discovery.
    pub fn known(api_version: &str, kind: &str, plural: &str, namespaced: bool) -> Arc<Self> {
        let (api_version, kind, plural) = (api_version.into(), kind.into(), plural.into());
        Arc::new(Self { api_version, kind, plural, namespaced, has_status: false })
    }

    pub fn group(&self) -> &str {
        split(&self.api_version).0
    }

    /// The path of the kind's group and version, such as `/apis/apps/v1`.
    pub fn root(&self) -> String {
        root(&self.api_version)
    }

    /// The namespace that an object of this kind has when it is stamped for an owner in `namespace`.
    pub fn scoped<'a>(&self, namespace: &'a str) -> &'a str {
        if self.namespaced { namespace } else { "" }
    }

    pub fn collection(&self, namespace: &str) -> String {
        match self.scoped(namespace) {
            "" => format!("{}/{}", self.root(), self.plural),
            namespace => format!("{}/namespaces/{}/{}", self.root(), escape(namespace), self.plural),
        }
    }

    /// The path of one object. A name that would lead elsewhere is refused.
    pub fn path(&self, namespace: &str, name: &str) -> Result<String, ApiError> {
        match name {
            "" => Err(ApiError::new(400, "resource name may not be empty")),
            _ if name == "." || name == ".." || name.contains(['/', '%']) => {
                Err(ApiError::new(400, format!("invalid resource name {name:?}")))
            }
            _ => Ok(format!("{}/{}", self.collection(namespace), escape(name))),
        }
    }

    pub fn to_kube(&self) -> kube::api::ApiResource {
        let (group, version) = split(&self.api_version);
        let kind = kube::api::GroupVersionKind::gvk(group, version, &self.kind);
        kube::api::ApiResource::from_gvk_with_plural(&kind, &self.plural)
    }
}

/// As kubectl takes it: `deployments.apps`.
impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.group() {
            "" => f.write_str(&self.plural),
            group => write!(f, "{}.{group}", self.plural),
        }
    }
}

fn split(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

fn root(api_version: &str) -> String {
    match split(api_version) {
        ("", version) => format!("/api/{version}"),
        (group, version) => format!("/apis/{group}/{version}"),
    }
}

fn is_well_formed(api_version: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-.".contains(letter))
    };
    api_version.splitn(2, '/').all(is_name)
}

#[derive(Default)]
struct Served {
    resources: Vec<Arc<Resource>>,
    asked: Option<Instant>,
}

/// Asks about one group and version at a time, when it is first needed, so a broken API elsewhere does not matter.
pub struct Discovery {
    client: kube::Client,
    versions: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Served>>>>,
}

impl Discovery {
    pub fn new(client: kube::Client) -> Self {
        Self { client, versions: Mutex::default() }
    }

    /// A kind that is not served gives an error with the code 404.
    pub async fn resolve(&self, api_version: &str, kind: &str) -> Result<Arc<Resource>, ApiError> {
        let unknown = || ApiError::new(404, format!("no matches for kind {kind:?} in version {api_version:?}"));
        if !is_well_formed(api_version) {
            return Err(unknown());
        }
        let served = self.versions.lock().entry(api_version.into()).or_default().clone();
        let mut served = served.lock().await;
        let find = |served: &Served| served.resources.iter().find(|resource| resource.kind == kind).cloned();
        if find(&served).is_none() && served.asked.is_none_or(|asked| asked.elapsed() > ABSENCE_LIFETIME) {
            *served = Served { resources: self.ask(api_version).await?, asked: Some(Instant::now()) };
        }
        find(&served).ok_or_else(unknown)
    }

    /// Forgets a kind that the server turned out not to serve.
    pub fn forget(&self, resource: &Resource) {
        self.versions.lock().remove(&resource.api_version);
    }

    async fn ask(&self, api_version: &str) -> Result<Vec<Arc<Resource>>, ApiError> {
        let request = http::Request::get(root(api_version)).body(Vec::new()).map_err(kube::Error::HttpError)?;
        let listed = match super::in_time(self.client.request::<APIResourceList>(request)).await {
            Err(error) if error.is_not_found() => Vec::new(),
            reply => reply?.resources,
        };
        let resources = listed.iter().filter(|entry| !entry.name.contains('/')).map(|entry| Resource {
            api_version: api_version.into(),
            kind: entry.kind.clone(),
            plural: entry.name.clone(),
            namespaced: entry.namespaced,
            has_status: listed.iter().any(|other| other.name.strip_suffix("/status") == Some(&entry.name)),
        });
        Ok(resources.map(Arc::new).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rendered_name_stays_one_segment_of_the_path() {
        let roles = Resource::known("rbac.authorization.k8s.io/v1", "Role", "roles", true);
        let path = roles.path("team", "a:b?dryRun=All").unwrap();
        assert_eq!(path, "/apis/rbac.authorization.k8s.io/v1/namespaces/team/roles/a%3Ab%3FdryRun%3DAll");
        for name in ["", "..", "a/status", "%2e%2e"] {
            assert!(roles.path("team", name).is_err(), "{name}");
        }
    }

    #[test]
    fn a_rendered_api_version_cannot_name_another_path() {
        assert!(is_well_formed("v1") && is_well_formed("source.toolkit.fluxcd.io/v1beta2"));
        for api_version in ["", "/v1", "apps/", "../v1", "apps/v1/secrets", "v1?watch=1"] {
            assert!(!is_well_formed(api_version), "{api_version}");
        }
    }
}
