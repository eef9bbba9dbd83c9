//! A YAML node tree with positions and comments, read and written as ytt does.
//!
//! ```text
//!                     ┌─> Comment                  ┌─> write_yaml
//! bytes ─> Stream ────┤                            │
//!                     └─> Item ─> Node ─┬──────────┼─> write_json
//!                          ^            │          │
//!                          └─ Map, Seq <┘          └─> serde
//! ```
//!
//! Nodes share their collections, so a tree can stand for far more text than it takes memory. [`measure`] tells
//! how much before anything walks it, and [`meter`] counts the memory that it does take.

mod map;
mod measure;
pub mod meter;
mod node;
mod position;
mod read;
mod scalar;
mod serde_impl;
mod text;
mod write;

pub use map::{Entry, Map};
pub use measure::{Excess, MAX_DEPTH, deeper, measure};
pub use node::{Item, Node, Seq};
pub use position::{FileId, Pos};
pub use read::{Comment, ParseError, Stream, parse};
pub use scalar::{looks_like_another_type, resolve_non_string, resolve_plain};
pub use text::Text;
pub use write::{
    JsonError, JsonStyle, Quoting, quoting_of, to_json, to_yaml, write_documents, write_double_quoted,
    write_exponential, write_json, write_shortest, write_yaml,
};
