//! Finds the bugs of ytt that are kept because working templates may rely on them, and misspelt annotations.

use overprint_starlark::{Error, closest, is_identifier};
use overprint_yaml::{FileId, Stream};

use super::comment::{Instruction, Meaning, is_template_comment};
use crate::File;
use crate::annotation::Name;

pub(crate) fn warnings(file: &File, id: FileId) -> Vec<Error> {
    let Ok(stream) = Stream::parse(file.source(), id, false) else { return Vec::new() };
    let mut found = Vec::new();
    for (merge, key) in &stream.overriding_merges {
        let warning = Error::syntax("this `<<` overrides a key that is written before it", *merge);
        found.push(warning.with_label(*key, "overridden").with_help("move the `<<` above the key"));
    }
    for comment in stream.comments.iter().filter(|comment| comment.in_block_header && comment.text.starts_with('@')) {
        found.push(Error::syntax("a `#@` after `|` or `>` is ignored", comment.pos));
    }
    let comments = stream.comments.iter().filter(|comment| is_template_comment(comment));
    let instructions: Vec<_> = comments.filter_map(|comment| Instruction::of(comment).ok()).collect();
    for (place, instruction) in instructions.iter().enumerate() {
        let later = &instructions[place + 1..];
        found.extend(match instruction.annotation() {
            Some(Name::Validation) => discarded_validation(instruction, later),
            Some(Name::DataValues) => empty_values(instruction, later, &stream),
            Some(_) => None,
            None => unknown_annotation(instruction).or_else(|| changed_left_side(instruction, later)),
        });
    }
    found.sort_by_key(|warning| warning.pos);
    found
}

fn discarded_validation(first: &Instruction<'_>, later: &[Instruction<'_>]) -> Option<Error> {
    let mut same_node = later.iter().zip(first.pos.line + 1..).take_while(|(next, line)| next.pos.line == *line);
    let (second, _) = same_node.find(|(next, _)| next.annotation() == Some(Name::Validation))?;
    let warning = Error::syntax("this @schema/validation is discarded, because the node has another", first.pos);
    Some(warning.with_label(second.pos, "only this one counts").with_help("put all rules in one annotation"))
}

fn empty_values(annotation: &Instruction<'_>, later: &[Instruction<'_>], stream: &Stream<'_>) -> Option<Error> {
    let document = stream.documents.iter().find(|document| document.pos.line >= annotation.pos.line)?;
    let is_computed = later.iter().any(|next| next.pos.line == document.pos.line);
    (document.value.is_null() && !is_computed).then(|| {
        Error::syntax("an empty @data/values document erases all values before it", document.pos)
            .with_help("write `--- {}` to change nothing")
    })
}

fn unknown_annotation(instruction: &Instruction<'_>) -> Option<Error> {
    let Meaning::Annotation(name) = instruction.meaning else { return None };
    let help = match closest(name, Name::SPELLINGS) {
        Some(known) => format!("did you mean `#@{known}`?"),
        None if !name.contains('/') => "code needs a space after `#@`".into(),
        None => return None,
    };
    Some(
        Error::syntax(format!("`#@{name}` is not a known annotation, and is ignored"), instruction.pos).with_help(help),
    )
}

fn changed_left_side(instruction: &Instruction<'_>, later: &[Instruction<'_>]) -> Option<Error> {
    let (before, arguments) = instruction.code.split_once("overlay.apply(")?;
    let variable = arguments.split_once(',')?.0.trim();
    let mentions = |code: &str| code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == variable);
    // A parameter of a lambda, or a variable that takes the result, is not seen again unchanged.
    if !is_identifier(variable.as_bytes()) || mentions(before) || before.contains("return") {
        return None;
    }
    let reuse = later.iter().find(|next| mentions(next.code))?;
    let warning =
        Error::syntax(format!("overlay.apply also changes `{variable}`, if that is a fragment"), instruction.pos);
    Some(warning.with_label(reuse.pos, "used again here").with_help("pass a new call of the function that makes it"))
}
