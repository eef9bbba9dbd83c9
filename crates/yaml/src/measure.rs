//! Guards for walking trees that may be deep, or that share subtrees and so are larger than they look.

use crate::Node;

/// The deepest nesting that is read from a file.
pub const MAX_DEPTH: usize = 1000;

/// What a node adds to the size of its document besides its text: separators and some indentation.
const NODE_OVERHEAD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Size,
    Depth,
}

/// Runs one level of a recursion, on a new stack segment if this one is nearly used up.
#[inline]
pub fn deeper<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(96 << 10, 2 << 20, step)
}

/// Estimates the bytes that a node takes when printed, giving up as soon as it passes either limit.
pub fn measure(node: &Node, max_size: usize, max_depth: usize) -> Result<usize, Excess> {
    let mut gauge = Gauge { size: 0, max_size, max_depth };
    gauge.add(node, 0)?;
    Ok(gauge.size)
}

struct Gauge {
    size: usize,
    max_size: usize,
    max_depth: usize,
}

impl Gauge {
    #[inline]
    fn add(&mut self, node: &Node, depth: usize) -> Result<(), Excess> {
        self.size += NODE_OVERHEAD + depth;
        match node {
            // Each line of a block is indented, which only matters far down.
            Node::Str(text) if depth > 16 => self.size += text.len() + depth * memchr::memchr_iter(b'\n', text).count(),
            Node::Str(text) => self.size += text.len(),
            Node::Map(_) | Node::Seq(_) => deeper(|| self.add_children(node, depth + 1))?,
            _ => {}
        }
        if self.size > self.max_size { Err(Excess::Size) } else { Ok(()) }
    }

    fn add_children(&mut self, node: &Node, depth: usize) -> Result<(), Excess> {
        match node {
            _ if depth > self.max_depth => Err(Excess::Depth),
            Node::Map(map) => map.iter().try_for_each(|entry| {
                self.add(&entry.key, depth)?;
                self.add(&entry.item.value, depth)
            }),
            Node::Seq(items) => items.iter().try_for_each(|item| self.add(&item.value, depth)),
            _ => Ok(()),
        }
    }
}
