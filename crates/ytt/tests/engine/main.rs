//! The engine's tests. All cases are model-written.
#![cfg(test)]

mod containment;
mod format;
mod reuse;
mod snapshots;

use overprint_yaml::write_documents;
use overprint_ytt::{Diagnostic, File, Options, Program, Request};

fn program(template: &str) -> Program {
    Program::new(vec![File::new("template.yml", template)], Options::default())
}

fn yaml(program: &Program, request: &Request) -> Result<String, Diagnostic> {
    let rendering = program.render(request)?;
    let mut out = Vec::new();
    write_documents(&mut out, rendering.documents().map(|document| &document.value));
    Ok(String::from_utf8(out).unwrap())
}
