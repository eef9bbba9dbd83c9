//! YAML and text templates with their values, schemas and libraries. A line `=== PATH` starts a file.
#![no_main]

use overprint_ytt::File;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let files = input.split("=== ").filter_map(|part| part.split_once('\n'));
    overprint_fuzz::render(files.map(|(path, content)| File::new(path, content)).collect());
});
