//! Everything that decides what is stamped. It does no I/O, so the controller and the CLI cannot disagree.
//!
//! ```text
//! TemplateDefinition + ConfigMaps ──compile──▶ Template ─┐       (once per revision)
//!                                                        ├─▶ RenderJob ─▶ Rendered ─▶ Account ─▶ Stored
//! Owner ─▶ Blueprint ─▶ for each step: ──────▶ Context ──┘                                         │
//!                                                 ▲───────────── outputs ◀─────────────────────────┤
//!                                                                status  ◀───────── health ◀───────┘
//! ```
//!
//! [`reconcile`] and [`reconcile_runnable`] make one pass over an owner. Whoever calls them supplies the I/O, as a
//! [`Cluster`] and its [`Account`].

mod blueprint;
mod cluster;
mod context;
mod health;
mod interpolate;
mod json;
mod jsonpath;
mod labels;
mod outputs;
mod owner;
mod params;
mod pass;
mod preview;
mod quantity;
mod secrets;
mod selector;
mod template;
#[cfg(test)]
mod tests;
mod typed_view;

pub use blueprint::Blueprint;
pub use cluster::{Account, AccountError, ApiError, ApiErrorKind, Cluster, Listing, Query, Stored, Write};
pub use context::{Context, Inputs};
pub use json::{conform_to_json, entries, items, plain_text, reference_to, sha256, sorted, text_at, to_json, to_node};
pub use jsonpath::{JsonPath, PathError};
pub use labels::{Labels, is_dns_name, is_label_key, is_label_value};
pub use outputs::Output;
pub use owner::Owner;
pub use params::merge_params;
pub use pass::{Event, Outcome, StepOutcome, reconcile, reconcile_runnable};
pub use quantity::canonical as canonical_quantity;
pub use secrets::Secrets;
pub use selector::{FileSelector, file_selectors};
pub use template::{
    FINISHING, Flaw, Layer, LayerKind, Origin, Record, RenderError, RenderJob, RenderOptions, Rendered, Template,
};
