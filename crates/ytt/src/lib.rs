//! The ytt engine: templates, overlays, data values, schemas and libraries. It does no I/O.
//!
//! ```text
//! File ─> Program ─> template (compiled once, on first use)
//!            │
//! Request ─> render:  schema ─> data values ─> validation ─> templates ─> overlay ─> Rendering
//!                        ^                                       │
//!                        └────── each library, in turn ──────────┘
//! ```
//!
//! A [`Program`] is shared between threads. A render is synchronous, stays within its [`Limits`], and leaves
//! nothing behind.

mod annotation;
mod convert;
mod diagnostic;
mod file;
mod format;
mod fragment;
mod library;
mod modules;
mod overlay;
mod program;
mod render;
mod schema;
mod template;
mod trace;
mod validation;

pub use diagnostic::{Diagnostic, Location, Severity};
pub use file::{File, FileKind};
pub use format::format;
pub use overprint_starlark::{ErrorKind, Limits};
pub use program::{Options, Program};
pub use render::{Document, Rendering, Request, Values};
pub use trace::{Action, Candidate, Edit, Search, Trace};

/// The release of ytt whose behaviour this engine has.
pub const YTT_VERSION: &str = "0.52.0";
