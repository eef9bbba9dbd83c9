//! Writing nodes as ytt does. Nothing here limits its output: `measure` a tree that a template built first.

mod block;
mod float;
mod json;
mod string;

pub use block::{to_yaml, write_documents, write_yaml};
pub use float::{write_exponential, write_shortest};
pub use json::{JsonError, JsonStyle, to_json, write_json};
pub use string::{Quoting, quoting_of, write_double_quoted};
