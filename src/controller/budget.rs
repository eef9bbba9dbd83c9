//! How much one rendering may take.

use crate::stamp::RenderOptions;

#[derive(Clone, Copy)]
pub struct Budget {
    pub fuel: u64,
    pub memory_mib: u16,
}

impl Default for Budget {
    fn default() -> Self {
        Self { fuel: 1, memory_mib: 1 }
    }
}

impl Budget {
    pub fn options(self, _is_trial: bool) -> RenderOptions {
        RenderOptions::default()
    }
}
