//! What the fuzz targets share.

use std::alloc::System;

use overprint_yaml::{meter, write_yaml};
use overprint_ytt::{File, Limits, Options, Program, Request};

/// Memory that a budget misses ends in a crash.
#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, 64 << 20);

/// Renders as the controller does, shows every message, and checks that nothing is left behind.
pub fn render(files: Vec<File>) {
    let before = meter::live_bytes();
    let program = Program::new(files, Options { predeclare_data: true, ..Options::default() });
    let request = Request { limits: Limits::CONTROLLER, ..Request::default() };
    let outcome = program.render(&request).map(|rendering| {
        rendering.documents().for_each(|document| write_yaml(&mut Vec::new(), &document.value));
    });
    for diagnostic in outcome.err().into_iter().chain(program.warnings()) {
        assert!(!diagnostic.short().is_empty() && !diagnostic.terminal(false).is_empty());
    }
    drop(program);
    assert_eq!(meter::live_bytes(), before, "the render leaked");
}
