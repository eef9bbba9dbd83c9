//! A tree for a terminal.

use super::model::{State, Step, Tree};
use crate::api::ConditionStatus;
use crate::cli::terminal::{BOLD, DIM, GREEN, RED, YELLOW, one_line, paint};

const LABEL_WIDTH: usize = 10;

/// An output such as a whole manifest is cut to this many lines.
const OUTPUT_LINES: usize = 4;

pub fn draw(tree: &Tree) -> String {
    let mut out = heading(&tree.owner.to_string(), &tree.state);
    let trunk = if tree.steps.is_empty() { "  " } else { "│ " };
    out += &field(trunk, "blueprint", tree.blueprint.as_deref());
    out += &field(trunk, "note", tree.notes.iter().map(String::as_str));
    out += &field(trunk, tree.state.word(), tree.own_cause().map(String::as_str));
    for (place, step) in tree.steps.iter().enumerate() {
        let (branch, indent) =
            if place + 1 == tree.steps.len() { ("└─ ", "     ") } else { ("├─ ", "│    ") };
        out += &[branch, &heading(&step.name, &step.state), &details(step, indent)].concat();
    }
    out
}

fn heading(name: &str, state: &State) -> String {
    let colour = match state.status {
        ConditionStatus::True => GREEN,
        ConditionStatus::False => RED,
        ConditionStatus::Unknown => YELLOW,
    };
    format!("{}  {}\n", paint(BOLD, one_line(name)), paint(colour, state.word()))
}

fn details(step: &Step, indent: &str) -> String {
    let health = step
        .health
        .as_ref()
        .filter(|_| !step.objects.is_empty())
        .map(|health| format!("{} ({})", health.status, health.reason));
    let outputs: Vec<_> = step.outputs.iter().map(|(name, value)| output(name, value)).collect();
    let inputs = Some(step.inputs.join(", ")).filter(|inputs| !inputs.is_empty());
    let fields = [
        ("inputs", inputs.as_slice()),
        ("template", step.template.as_slice()),
        ("layers", &step.layers),
        ("objects", &step.objects),
        ("runs", &step.runs),
        ("outputs", &outputs),
        ("healthy", health.as_slice()),
        (step.state.word(), step.state.cause.as_slice()),
    ];
    fields.into_iter().map(|(label, values)| field(indent, label, values.iter().map(String::as_str))).collect()
}

fn output(name: &str, value: &str) -> String {
    let lines: Vec<_> = value.lines().collect();
    if let [line] = lines[..] {
        return format!("{name}: {line}");
    }
    let shown = lines.iter().copied().take(OUTPUT_LINES).chain((lines.len() > OUTPUT_LINES).then_some("..."));
    shown.fold(format!("{name}:"), |text, line| format!("{text}\n  {line}"))
}

/// A label, and beside it the lines of its values. Nothing if there are none.
fn field<'a>(indent: &str, label: &str, values: impl IntoIterator<Item = &'a str>) -> String {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    let lines = labels.zip(values.into_iter().flat_map(str::lines));
    lines.map(|(label, line)| format!("{indent}{DIM}{label:LABEL_WIDTH$}{DIM:#}{}\n", one_line(line))).collect()
}
