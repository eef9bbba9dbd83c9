//! A document of replacements, and then the objects that they apply to.
#![no_main]

use overprint_fuzz as _;
use overprint_replacements::{Limits, Replacements, Run};
use overprint_yaml::{FileId, parse};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(mut documents) = parse(input, FileId(1)) else { return };
    let Some((replacements, objects)) = documents.split_first_mut() else { return };
    let outcome = Replacements::compile(replacements)
        .and_then(|replacements| Run::new(Limits::CONTROLLER).traced().apply(&replacements, objects));
    assert!(outcome.err().is_none_or(|error| !error.to_string().is_empty()));
});
