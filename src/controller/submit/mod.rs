//! Reads and writes an owner's objects, as its service account or from a watch.

mod apply;
pub mod decide;
pub mod fields;
pub mod rendering;
pub mod schema;
mod sweep;

use std::sync::Arc;

use overprint_yaml::Node;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::cache::{Content, Object, Scope, State, Watch};
use super::cluster::{Account, ApiError, Request, Resource};
use super::events::Severity;
use super::reconcile::OwnerPass;
use super::schedule::{Next, Version};
use crate::api::{ObjectRef, reason};
use crate::stamp::{self, ApiErrorKind, Listing, Query, Stored, Write, text_at};

/// How often a write is tried anew within a pass when the object turns out to have changed.
const ATTEMPTS: usize = 3;

pub struct Submitter<'a> {
    pub owner: &'a OwnerPass<'a>,
    pub account: Arc<Account>,
}

impl stamp::Account for Submitter<'_> {
    async fn apply(&self, object: &Node) -> Result<Stored, stamp::ApiError> {
        self.report(self.apply_mutable(object).await)
    }

    async fn create(&self, object: &Node, mode: Write) -> Result<Stored, stamp::ApiError> {
        match self.create_run(object, mode).await {
            Err(error) if error.is_conflict() => {
                Err(stamp::ApiError { kind: ApiErrorKind::AlreadyExists, message: error.message })
            }
            result => self.report(result),
        }
    }

    async fn get(&self, reference: &ObjectRef) -> Result<Option<Stored>, stamp::ApiError> {
        self.report(self.find(reference).await)
    }

    async fn list(&self, query: &Query, source: Listing) -> Result<Vec<Stored>, stamp::ApiError> {
        self.report(match source {
            Listing::Selection => self.select(query).await,
            Listing::Cached | Listing::Live => self.runs(query, source).await,
        })
    }

    async fn delete(&self, object: &Stored) -> Result<(), stamp::ApiError> {
        let deleted = async {
            let watch = self.watch_kind_of(&object.object).await?;
            self.remove(&watch, object.name(), object.uid()).await
        };
        self.report(deleted.await)
    }
}

impl Submitter<'_> {
    fn namespace(&self) -> &str {
        &self.owner.object.namespace
    }

    fn is_ours(&self, object: &Object) -> bool {
        object.is_controlled_by(&self.owner.object)
    }

    /// Arranges for the retry that a failure calls for.
    fn report<T>(&self, result: Result<T, ApiError>) -> Result<T, stamp::ApiError> {
        result.map_err(|error| {
            self.owner.pass.retry_after(&error);
            let kind = if error.code == 403 { ApiErrorKind::Forbidden } else { ApiErrorKind::Other };
            stamp::ApiError { kind, message: error.message }
        })
    }

    async fn send(&self, request: Request) -> Result<String, ApiError> {
        match self.account.send(&request).await {
            Ok(reply) => reply,
            Err(no_token) => self.owner.lacks_token(no_token).await,
        }
    }

    /// Sends a write that is answered with the object, and notes it.
    async fn write(&self, watch: &Watch, request: Request) -> Result<Arc<Object>, ApiError> {
        let object = Arc::new(Object::parse(&self.send(request).await?)?);
        self.owner.pass.wrote(Version::of(&object));
        self.learn(watch, &object);
        Ok(object)
    }

    /// Only what the watch will follow may enter its cache.
    fn learn(&self, watch: &Watch, object: &Arc<Object>) {
        if self.is_ours(object) && object.has_label(self.label()) && !matches!(watch.state(), State::Refused(_)) {
            watch.learn(object);
        }
    }

    fn label(&self) -> &'static str {
        decide::common_label(self.owner.kind)
    }

    async fn watch_kind_of(&self, object: &Node) -> Result<Arc<Watch>, ApiError> {
        self.watch(text_at(object, &["apiVersion"]), text_at(object, &["kind"])).await
    }

    /// The watch on the stamped objects of a kind. While that is listing, the pass is put off.
    async fn watch(&self, api_version: &str, kind: &str) -> Result<Arc<Watch>, ApiError> {
        let pass = self.owner.pass;
        let resource = pass.controller.discovery.resolve(api_version, kind).await?;
        let watch = pass.watch(Scope { labels: Some(self.label().into()), ..Scope::all(resource, Content::Stamped) });
        match watch.state() {
            State::Synced => {}
            State::Listing => pass.put_off(Next::Rest).await,
            State::Refused(_) => pass.ask_for(Next::Retry),
        }
        Ok(watch)
    }

    /// What the watch holds under a name, whoever's it is.
    fn cached(&self, watch: &Watch, name: &str) -> Option<Arc<Object>> {
        watch.get(watch.resource().scoped(self.namespace()), name).filter(|_| watch.state() == State::Synced)
    }

    async fn fetch(&self, watch: &Watch, name: &str) -> Result<Option<Arc<Object>>, ApiError> {
        let object = match self.send(Request::get(watch.resource().path(self.namespace(), name)?)).await {
            Err(error) if error.is_not_found() => return Ok(None),
            reply => Arc::new(Object::parse(&reply.map_err(|error| error.during("get"))?)?),
        };
        self.learn(watch, &object);
        Ok(Some(object))
    }

    /// Whether the account could list these objects itself, so that the cache may answer in the server's place.
    async fn may_use_cache(&self, watch: &Watch) -> Result<bool, ApiError> {
        let collection = watch.resource().collection(self.namespace());
        let ask = async {
            match self.send(Request::get(format!("{collection}?limit=1"))).await {
                Err(ApiError { code: 403, .. }) => Ok(false),
                reply => reply.map(|_| true),
            }
        };
        let rbac = &self.owner.pass.controller.accounts.rbac;
        Ok(watch.state() == State::Synced && self.account.rights.may_list(&collection, rbac, ask).await?)
    }

    /// An object as the account may see it.
    async fn look_up(&self, watch: &Watch, name: &str) -> Result<Option<Arc<Object>>, ApiError> {
        match self.cached(watch, name) {
            Some(object) if self.may_use_cache(watch).await? => Ok(Some(object)),
            _ => self.fetch(watch, name).await,
        }
    }

    async fn find(&self, reference: &ObjectRef) -> Result<Option<Stored>, ApiError> {
        let watch = match self.watch(&reference.api_version, &reference.kind).await {
            Err(error) if error.is_not_found() => return Ok(None),
            watch => watch?,
        };
        // Nothing is stamped elsewhere, or under a name that cannot be asked for.
        let is_elsewhere = !["", self.namespace()].contains(&reference.namespace.as_str());
        if is_elsewhere || watch.resource().path(self.namespace(), &reference.name).is_err() {
            return Ok(None);
        }
        self.look_up(&watch, &reference.name).await?.map(|object| stored(&object, watch.resource())).transpose()
    }

    async fn create_run(&self, rendered: &Node, mode: Write) -> Result<Stored, ApiError> {
        let watch = self.watch_kind_of(rendered).await?;
        let resource = watch.resource();
        let path = resource.collection(self.namespace());
        let body = stamp::to_json(&rendering::prepare(rendered, resource));
        let failed = |error| self.kind_may_be_gone(resource, error).during("create");
        if mode == Write::DryRun {
            let reply = self.send(Request::create(&path, body).dry_run()).await.map_err(failed)?;
            return stored(&Object::parse(&reply)?, resource);
        }
        let mut earlier = self.owner.stamped_before(resource);
        if earlier.any(|name| self.cached(&watch, name).is_none()) {
            self.owner.must_still_exist().await?;
        }
        let run = self.write(&watch, Request::create(&path, body)).await.map_err(failed)?;
        let message = format!("Created object [{resource}/{}]", run.name);
        self.owner.record(Severity::Normal, reason::STAMPED_OBJECT_APPLIED, message);
        stored(&run, resource)
    }

    fn kind_may_be_gone(&self, resource: &Resource, error: ApiError) -> ApiError {
        if error.is_not_found() {
            self.owner.pass.controller.discovery.forget(resource);
        }
        error
    }

    async fn runs(&self, query: &Query, source: Listing) -> Result<Vec<Stored>, ApiError> {
        let watch = self.watch(&query.api_version, &query.kind).await?;
        let runs = if source == Listing::Cached && self.may_use_cache(&watch).await? {
            watch.controlled_by(&self.owner.object.uid)
        } else {
            let listed = self.ask_for_list(watch.resource(), query).await?;
            for run in &listed {
                self.learn(&watch, run);
                if run.controller.is_none() {
                    // A restore from a backup leaves runs so, and no owner would hear of them.
                    self.owner.pass.follow(watch.topics().object(&run.namespace, &run.name));
                }
            }
            listed
        };
        let mut runs = runs.iter().map(|run| stored(run, watch.resource())).collect::<Result<Vec<_>, _>>()?;
        runs.retain(|run| query.matches(&run.object));
        Ok(runs)
    }

    /// The account always does the listing. The watch keeps nothing, and only tells when to list again.
    async fn select(&self, query: &Query) -> Result<Vec<Stored>, ApiError> {
        let pass = self.owner.pass;
        let resource = pass.controller.discovery.resolve(&query.api_version, &query.kind).await?;
        let scope = Scope { labels: Some(selector(query)?), ..Scope::all(resource.clone(), Content::Nothing) };
        pass.follow(scope.topics().namespace(resource.scoped(self.namespace())));
        let selected = self.ask_for_list(&resource, query).await?;
        if matches!(pass.watch(scope).state(), State::Refused(_)) {
            pass.ask_for(Next::Retry);
        }
        selected.iter().map(|object| stored(object, &resource)).collect()
    }

    async fn ask_for_list(&self, resource: &Resource, query: &Query) -> Result<Vec<Arc<Object>>, ApiError> {
        #[derive(Deserialize)]
        struct List<'a> {
            #[serde(borrow)]
            items: Option<Vec<&'a RawValue>>,
        }
        let request = Request::list(&resource.collection(self.namespace()), &selector(query)?);
        let reply = self.send(request).await.map_err(|error| self.kind_may_be_gone(resource, error))?;
        let items = serde_json::from_str::<List>(&reply)?.items.unwrap_or_default();
        items.iter().map(|item| Ok(Arc::new(Object::parse(item.get())?))).collect()
    }

    /// Deletes an object if it is the one meant, and the owner's at that very moment.
    async fn remove(&self, watch: &Watch, name: &str, uid: &str) -> Result<(), ApiError> {
        let resource = watch.resource();
        let path = resource.path(self.namespace(), name)?;
        let is_doomed = |object: &Arc<Object>| &*object.uid == uid && self.is_ours(object) && !object.terminating;
        let mut found = self.look_up(watch, name).await?;
        let mut attempt = 1;
        while let Some(object) = found.filter(is_doomed) {
            match self.send(Request::delete(path.clone(), uid, &object.resource_version)).await {
                Err(error) if error.is_conflict() && attempt < ATTEMPTS => attempt += 1,
                Err(error) if !error.is_not_found() => return Err(error.during("delete")),
                reply => {
                    if reply.is_ok() {
                        let message = format!("Deleted object [{resource}/{name}]");
                        self.owner.record(Severity::Normal, reason::STAMPED_OBJECT_REMOVED, message);
                    }
                    self.owner.pass.wrote(Version::gone(&object));
                    watch.learn_of_deletion(&object);
                    break;
                }
            }
            found = self.fetch(watch, name).await?;
        }
        Ok(())
    }
}

pub fn stored(object: &Object, resource: &Resource) -> Result<Stored, ApiError> {
    Ok(Stored { object: object.to_node(resource)?, resource: resource.to_string() })
}

/// The query's labels as a selector. Text that would read as further terms is refused.
pub fn selector(query: &Query) -> Result<String, ApiError> {
    let term = |(key, value): &(String, String)| match stamp::is_label_key(key) && stamp::is_label_value(value) {
        true => Ok(format!("{key}={value}")),
        false => Err(ApiError::new(400, format!("{key:?}: {value:?} is not a valid label"))),
    };
    Ok(query.labels.iter().map(term).collect::<Result<Vec<_>, _>>()?.join(","))
}
