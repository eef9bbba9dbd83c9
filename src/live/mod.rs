//! A read-only view of a cluster, and a rehearsal of what the controller would do in it.
//!
//! ```text
//! Api ─▶ catalog, owners ─┬─▶ Stage ─▶ Rehearsal ─▶ stamp's pass ─▶ dry runs ─▶ Effects ─▶ OwnerForecast
//!            Proposal ────┘     ▲                                                  │
//!                               └──────── stamped owners, such as Runnables ◀──────┘
//! ```
//!
//! The pass is `stamp`'s and the decisions to write are the controller's. Only the writes are replaced.

mod actor;
mod api;
mod effect;
mod forecast;
mod identity;
mod memo;
mod merge;
mod objects;
mod owners;
mod proposal;
mod rehearsal;

pub use api::{Api, Live};
pub use effect::{Action, Effect};
pub use forecast::{Failure, OwnerForecast, forecast};
pub use owners::{LiveOwner, OwnerName, find_owners, list_owners, subject_of};
pub use proposal::{Deletion, Proposal};
pub use rehearsal::{DryRun, Stage, preview_owner};
