//! Text templates: `(@ code @)` and `(@= value @)`.

use bstr::ByteSlice;
use overprint_starlark::{Error, Operands, Result};
use overprint_yaml::{Pos, Text};

use super::{Assembler, Step};

pub(super) fn has_code(text: &[u8]) -> bool {
    text.contains_str("(@")
}

pub(super) fn assemble(assembler: &mut Assembler, text: &[u8], start: Pos) -> Result<()> {
    let (mut rest, mut pos, mut trims_start) = (text, start, false);
    loop {
        let (mut literal, tag) = rest.split_at(rest.find("(@").unwrap_or(rest.len()));
        let literal_pos = pos;
        pos = after(pos, literal);
        if trims_start {
            literal = literal.trim_start_with(char::is_whitespace);
        }
        if tag.starts_with(b"(@-") {
            literal = literal.trim_end_with(char::is_whitespace);
        }
        // Even an empty literal counts: it makes the enclosing function give a string.
        assembler.step(Step::Literal(Text::new(literal)), literal_pos);
        let Some(opened) = tag.strip_prefix(b"(@") else { return Ok(()) };

        let end = opened.find("@)").ok_or_else(|| Error::syntax("this `(@` is never closed with `@)`", pos))?;
        let mut code = opened[..end].strip_prefix(b"-").unwrap_or(&opened[..end]);
        let prints = code.starts_with(b"=");
        code = &code[usize::from(prints)..];
        let code_pos = after(pos, &tag[..2 + end - code.len()]);
        trims_start = code.ends_with(b"-");
        code = &code[..code.len() - usize::from(trims_start)];
        if prints {
            // The parentheses let the value span lines.
            let enclosed = [b"(", code.trim_end_with(char::is_whitespace), b"\n)"].concat();
            assembler.step_with(
                Step::Print,
                Operands::Value,
                &enclosed,
                Pos { column: code_pos.column - 1, ..code_pos },
            );
        } else {
            assembler.source.code(code, code_pos);
        }
        pos = after(pos, &tag[..end + 4]);
        rest = &tag[end + 4..];
    }
}

fn after(pos: Pos, passed: &[u8]) -> Pos {
    match passed.rfind_byte(b'\n') {
        Some(last) => Pos {
            line: pos.line + memchr::memchr_iter(b'\n', passed).count() as u32,
            column: 1 + passed[last + 1..].chars().count() as u32,
            ..pos
        },
        None => Pos { column: pos.column + passed.chars().count() as u32, ..pos },
    }
}
