//! Trees as a Mermaid flowchart, with an arrow from each step to those that take its output.

use super::model::Tree;

const CLASSES: &str = "  classDef ready stroke:#2da44e,stroke-width:2px
  classDef waiting stroke:#bf8700,stroke-width:2px,stroke-dasharray:4
  classDef failed stroke:#cf222e,stroke-width:4px
";

pub fn draw(trees: &[Tree]) -> String {
    let mut out = "flowchart LR\n".to_owned();
    for (number, Tree { owner, state, steps, .. }) in trees.iter().enumerate() {
        let id = |place: usize| format!("s{number}_{place}");
        out += &format!("  subgraph o{number}[\"{} ({})\"]\n", text(&owner.to_string()), state.word());
        for (place, step) in steps.iter().enumerate() {
            let lines: Vec<_> =
                [&step.name].into_iter().chain(&step.objects).chain(&step.runs).map(|line| text(line)).collect();
            let word = step.state.word();
            out += &format!("    {}[\"{}<br>({word})\"]:::{word}\n", id(place), lines.join("<br>"));
            for provider in
                step.inputs.iter().filter_map(|input| steps[..place].iter().rposition(|step| step.name == *input))
            {
                out += &format!("    {} --> {}\n", id(provider), id(place));
            }
        }
        out += "  end\n";
    }
    out + CLASSES
}

/// Users' text inside a label. All that Mermaid, Markdown or HTML could act on becomes an entity.
fn text(text: &str) -> String {
    let spell = |character: char| match character {
        ' ' | '-' | '.' | '/' => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => format!("#{};", u32::from(character)),
    };
    text.chars().map(spell).collect()
}
