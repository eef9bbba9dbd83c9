//! Deletes the objects that no status mentions.
//!
//! Orphans are found through the owner's status. But a pass may be cut short between an apply and the status write,
//! and the next one may render another name.

use super::Submitter;
use super::decide::is_swept;
use crate::api::{OwnerStatus, StepStatus};
use crate::controller::cache::State;

impl Submitter<'_> {
    /// `status` must be that of a pass in which every step was submitted.
    pub async fn sweep(&self, status: &OwnerStatus) {
        let orphans = status.orphans.iter().map(|orphan| &orphan.stamped_ref);
        let mentioned: Vec<_> = status.resources.iter().flat_map(StepStatus::refs).chain(orphans).collect();
        for watch in self.owner.pass.stamped_watches().iter().filter(|watch| watch.state() == State::Synced) {
            let resource = watch.resource();
            for object in watch.controlled_by(&self.owner.object.uid) {
                // By name alone, since one object may be served under two groups.
                if mentioned.iter().any(|known| known.object.name == *object.name && known.object.kind == resource.kind)
                {
                    continue;
                }
                let node = object.to_node(resource).unwrap_or_default();
                if is_swept(&node)
                    && let Err(error) = self.report(self.remove(watch, &object.name, &object.uid).await)
                {
                    tracing::warn!(%resource, name = &*object.name, %error, "cannot delete a stray object");
                }
            }
        }
    }
}
