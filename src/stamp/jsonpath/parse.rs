//! Reads what stands between a path's braces.

use overprint_yaml::Node;

use super::{Comparison, Operand, Segment};

pub(super) fn segments(mut text: &str) -> Result<Vec<Segment>, String> {
    let mut segments = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t', '@', '$']);
        let segment;
        if text.is_empty() {
            return Ok(segments);
        } else if let Some(rest) = text.strip_prefix("..") {
            if matches!(segments.last(), Some(Segment::Descendants)) {
                return Err("invalid recursive descent".into());
            }
            if !rest.starts_with(|next: char| next == '_' || next.is_alphanumeric()) {
                (segment, text) = (Segment::Descendants, rest);
            } else {
                segments.push(Segment::Descendants);
                (segment, text) = field(rest);
            }
        } else if let Some(rest) = text.strip_prefix('.') {
            (segment, text) = field(rest);
        } else if let Some(rest) = text.strip_prefix("[?(") {
            (segment, text) = filter(rest)?;
        } else if let Some(rest) = text.strip_prefix('[') {
            let (inside, rest) = rest.split_once(']').ok_or("unterminated array")?;
            let mut choices = inside.split(',').map(|part| subscript(part.trim())).collect::<Result<Vec<_>, _>>()?;
            if let [only] = &mut choices[..] {
                segments.append(only);
            } else {
                segments.push(Segment::Union(choices));
            }
            text = rest;
            continue;
        } else {
            return Err(format!("unexpected {text:?}: a name starts with a dot"));
        }
        segments.push(segment);
    }
}

fn field(text: &str) -> (Segment, &str) {
    let mut name = String::new();
    let mut characters = text.char_indices();
    let end = loop {
        match characters.next() {
            None => break text.len(),
            Some((_, '\\')) => name.extend(characters.next().map(|(_, escaped)| escaped)),
            Some((end, ' ' | '\t' | '\r' | '\n' | '.' | ',' | '[' | ']' | '$' | '@' | '{' | '}')) => break end,
            Some((_, character)) => name.push(character),
        }
    };
    (if &text[..end] == "*" { Segment::Children } else { Segment::Field(name) }, &text[end..])
}

fn subscript(text: &str) -> Result<Vec<Segment>, String> {
    if let Some(name) = unquote(text, '\'') {
        return segments(&format!(".{name}"));
    }
    let invalid = || format!("invalid array index {text}");
    let bound = |part: &str| Some(part).filter(|part| !part.is_empty()).map(str::parse::<i64>).transpose();
    let bounds: Vec<_> = match text {
        "*" => vec![None, None],
        _ => text.split(':').map(bound).collect::<Result<_, _>>().map_err(|_| invalid())?,
    };
    let segment = match bounds[..] {
        [index] => Segment::Index(index.unwrap_or(0)),
        [start, end] | [start, end, None] => Segment::Slice { start, end, step: 1 },
        [start, end, Some(step @ 1..)] => Segment::Slice { start, end, step: step.try_into().map_err(|_| invalid())? },
        [_, _, _] => return Err("step must be > 0".into()),
        _ => return Err(invalid()),
    };
    Ok(vec![segment])
}

fn filter(text: &str) -> Result<(Segment, &str), String> {
    let end = closing_parenthesis(text).ok_or("unterminated filter")?;
    let rest = text[end + 1..].strip_prefix(']').ok_or("unclosed array expect ]")?;
    let condition = &text[..end];
    let is_operator = |character| matches!(character, '!' | '<' | '>' | '=');
    let Some((left, tail)) = condition.find(is_operator).map(|at| condition.split_at(at)) else {
        return Ok((Segment::Filter { left: operand(condition)?, test: None }, rest));
    };
    let right = tail.trim_start_matches(is_operator);
    let comparison = match &tail[..tail.len() - right.len()] {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        other => return Err(format!("unrecognized filter operator {other}")),
    };
    Ok((Segment::Filter { left: operand(left)?, test: Some((comparison, operand(right)?)) }, rest))
}

/// The first `)` outside quotes. A filter therefore cannot hold another.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut quote = None;
    let mut characters = text.char_indices();
    loop {
        match characters.next()? {
            (_, '\\') => _ = characters.next(),
            (at, ')') if quote.is_none() => return Some(at),
            (_, mark @ ('"' | '\'')) if quote.is_none() => quote = Some(mark),
            (_, mark) if quote == Some(mark) => quote = None,
            _ => {}
        }
    }
}

fn operand(text: &str) -> Result<Operand, String> {
    let text = text.trim();
    let invalid = || format!("cannot compare with {text:?}: give a quoted string, a number, true, false or an @ path");
    if text.starts_with(['@', '$', '.']) {
        return segments(text).map(Operand::Path);
    }
    let json = match unquote(text, '\'') {
        Some(inside) => format!("\"{}\"", inside.replace("\\'", "'").replace('"', "\\\"")),
        None => text.trim_start_matches('+').into(),
    };
    let literal: Node = serde_json::from_str(&json).map_err(|_| invalid())?;
    if literal.is_null() || literal.is_collection() { Err(invalid()) } else { Ok(Operand::Literal(literal)) }
}

fn unquote(text: &str, quote: char) -> Option<&str> {
    text.strip_prefix(quote)?.strip_suffix(quote)
}
