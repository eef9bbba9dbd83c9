//! Kustomize-style replacements that reach into lists and embedded documents.
//!
//! ```text
//! spec ──► run ──► source ──► the value ──► target ──► changes ──► the object
//!           │         │                       │  ▲
//!         select      └──────► embedded ◄─────┘  │   a string on the path is parsed, walked by the
//!                                 └── splices ───┘   same code, and edited byte for byte
//! ```
//!
//! Compile [`Replacements`] once, then apply them through a [`Run`], which holds the budget and the trace.

mod budget;
mod change;
mod embedded;
mod error;
mod index;
mod labels;
mod objects;
mod path;
mod pattern;
mod run;
mod select;
mod source;
mod spec;
mod target;
mod value;

pub use budget::Limits;
pub use error::Error;
pub use run::{Edit, Run};
pub use spec::Replacements;
