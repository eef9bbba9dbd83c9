//! The flags that set what one render may spend.

use overprint_ytt::Limits;

use crate::stamp::RenderOptions;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Limits of one render")]
pub struct LimitArgs {
    /// Steps of work; one is about a token of code run or 16 bytes copied
    #[arg(long, value_name = "STEPS")]
    render_fuel: Option<u64>,
    /// Memory held at one time
    #[arg(long, value_name = "MIB")]
    render_memory_mib: Option<usize>,
    /// Calls in progress, and levels of nesting in a value
    #[arg(long, value_name = "LEVELS")]
    render_depth: Option<usize>,
    /// Size of the output
    #[arg(long, value_name = "MIB")]
    render_output_mib: Option<usize>,
}

impl LimitArgs {
    /// For a preview: the controller's limits, unless the flags say that it runs with others.
    pub fn render_options(self) -> RenderOptions {
        RenderOptions { limits: self.over(Limits::CONTROLLER), trace: false }
    }

    pub fn over(self, defaults: Limits) -> Limits {
        let bytes =
            |mebibytes: Option<usize>, default| mebibytes.map_or(default, |count| count.saturating_mul(1 << 20));
        Limits {
            fuel: self.render_fuel.unwrap_or(defaults.fuel),
            memory: bytes(self.render_memory_mib, defaults.memory),
            depth: self.render_depth.unwrap_or(defaults.depth),
            output: bytes(self.render_output_mib, defaults.output),
        }
    }
}
