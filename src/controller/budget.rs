//! How much one rendering may take.

use overprint_ytt::Limits;

use crate::stamp::RenderOptions;

/// A first attempt gets this much fuel, which is far more than real templates need and lasts some milliseconds.
const TRIAL_FUEL: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub struct Budget {
    pub fuel: u64,
    pub memory_mib: u16,
}

impl Default for Budget {
    fn default() -> Self {
        Self { fuel: Limits::CONTROLLER.fuel, memory_mib: (Limits::CONTROLLER.memory >> 20) as u16 }
    }
}

impl Budget {
    pub fn options(self, is_trial: bool) -> RenderOptions {
        let fuel = if is_trial { self.fuel.min(TRIAL_FUEL) } else { self.fuel };
        let limits = Limits { fuel, memory: usize::from(self.memory_mib) << 20, ..Limits::CONTROLLER };
        RenderOptions { limits, trace: false }
    }
}
