//! What the controller knows of the cluster, kept up to date by watches.

mod object;
mod received;
mod store;
mod watch;

pub use object::Object;
pub use watch::{Change, Content, Scope, State, Watch, Watches};
