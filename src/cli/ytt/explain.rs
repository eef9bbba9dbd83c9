//! `--explain`

use std::io::Write;

use anyhow::ensure;
use overprint_yaml::{Node, Pos};
use overprint_ytt::{Program, Request};

use crate::cli::explain::{Printer, View};
use crate::cli::render::name_of;
use crate::stamp::Record;

pub(super) fn print(program: &Program, request: Request, view: &View) -> anyhow::Result<()> {
    view.check()?;
    let label = |pos: Pos| program.locate(pos).map(|location| location.to_string());
    let name_of = |document: &Node| if document.get("kind").is_some() { name_of(document) } else { "document".into() };
    let printer = Printer { view, label: &label, name_of: &name_of };
    let outcome = program.render(&Request { trace: true, ..request });
    let text = match &outcome {
        Ok(rendering) => {
            let record = Record::new(rendering);
            printer.rendering(&record, &record.documents)
        }
        Err(diagnostic) => diagnostic.trace().map(|trace| printer.failure(trace)).unwrap_or_default(),
    };
    anstream::stdout().write_all(text.as_bytes())?;
    outcome?;
    ensure!(!text.is_empty(), view.nothing_to_show());
    Ok(())
}
