//! A Starlark file, with the modules already loaded.
#![no_main]

use overprint_ytt::File;

const MODULES: &str = "assert base64 ip json math overlay regexp struct toml url yaml";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let loads: String = MODULES.split(' ').map(|name| format!("load('@ytt:{name}', '{name}')\n")).collect();
    overprint_fuzz::render(vec![File::new("input.star", [loads.as_bytes(), input].concat())]);
});
