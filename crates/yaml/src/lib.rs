//! A YAML node tree with positions and comments, read and written as ytt does.

mod map;
pub mod meter;
mod node;
mod position;
mod serde_impl;
mod text;

pub use map::{Entry, Map};
pub use node::{Item, Node, Seq};
pub use position::{FileId, Pos};
pub use text::Text;
