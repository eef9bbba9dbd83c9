//! `$(path)$` tags. They are found and parsed once; filling them in copies only the nodes that lead to one.

use std::fmt::Write;

use overprint_yaml::Node;

use super::context::Context;
use super::json::plain_text;
use super::jsonpath::{JsonPath, PathError};

/// More text than an API server takes in one object.
const MAX_TEXT_BYTES: usize = 8 << 20;

/// A value whose strings may hold tags.
#[derive(Debug)]
pub(super) struct Pattern {
    source: Node,
    tags: Option<Tags>,
}

#[derive(Debug)]
enum Tags {
    /// The string is one tag, and becomes a value of any type.
    Whole(JsonPath),
    /// Text, each piece of which is followed by a tag; then the rest.
    Text(Vec<(String, JsonPath)>, String),
    /// The places in a map or list that lead to tags.
    Within(Vec<(usize, Tags)>),
}

#[derive(Debug, thiserror::Error)]
#[error("failed to recursively evaluate template: failed to interpolate template at path [{place}]: {cause}")]
pub(super) struct TagError {
    place: String,
    pub cause: String,
}

impl TagError {
    fn new(cause: String) -> Self {
        Self { place: String::new(), cause }
    }

    fn under(mut self, parent: &Node, index: usize) -> Self {
        let mut place = match parent {
            Node::Map(map) => plain_text(&map[index].key).into_owned(),
            _ => format!("[{index}]"),
        };
        let separator = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
        let _ = write!(place, "{separator}{}", self.place);
        self.place = place;
        self
    }
}

impl Pattern {
    pub fn new(source: &Node) -> Result<Self, TagError> {
        Ok(Self { source: source.clone(), tags: find_tags(source)? })
    }

    pub fn source(&self) -> &Node {
        &self.source
    }

    pub fn has_tags(&self) -> bool {
        self.tags.is_some()
    }

    pub fn fill(&self, context: &Context) -> Result<Node, TagError> {
        let mut value = self.source.clone();
        if let Some(tags) = &self.tags {
            fill(&mut value, tags, context, &mut 0)?;
        }
        Ok(value)
    }
}

fn find_tags(node: &Node) -> Result<Option<Tags>, TagError> {
    let children: Vec<&Node> = match node {
        Node::Str(text) => return tags_in_text(&text.to_str_lossy()),
        Node::Map(map) => map.iter().map(|entry| &entry.item.value).collect(),
        Node::Seq(items) => items.iter().map(|item| &item.value).collect(),
        _ => return Ok(None),
    };
    let mut places = Vec::new();
    for (index, child) in children.into_iter().enumerate() {
        places.extend(find_tags(child).map_err(|error| error.under(node, index))?.map(|tags| (index, tags)));
    }
    Ok((!places.is_empty()).then_some(Tags::Within(places)))
}

fn tags_in_text(text: &str) -> Result<Option<Tags>, TagError> {
    let parse = |tag: &str, describe: fn(&JsonPath, &PathError) -> TagError| {
        let path = JsonPath::new(tag);
        path.error().map_or(Ok(()), |error| Err(describe(&path, error))).map(|()| path)
    };
    if let Some(tag) = text.strip_prefix("$(").and_then(|rest| rest.strip_suffix(")$"))
        && !tag.contains("$(")
    {
        return Ok(Some(Tags::Whole(parse(tag, whole_tag_error)?)));
    }
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some((before, tail)) = rest.split_once("$(")
        && let Some((tag, after)) = tail.split_once(")$")
    {
        pieces.push((before.to_owned(), parse(tag, text_tag_error)?));
        rest = after;
    }
    Ok((!pieces.is_empty()).then(|| Tags::Text(pieces, rest.into())))
}

fn whole_tag_error(path: &JsonPath, error: &PathError) -> TagError {
    TagError::new(format!("evaluate tag $({path})$: {error}"))
}

fn text_tag_error(_: &JsonPath, error: &PathError) -> TagError {
    TagError::new(format!("interpolate tag: evaluate jsonpath: {error}"))
}

fn fill(node: &mut Node, tags: &Tags, context: &Context, text_bytes: &mut usize) -> Result<(), TagError> {
    match tags {
        Tags::Whole(path) => *node = context.find(path).map_err(|error| whole_tag_error(path, &error))?,
        Tags::Text(pieces, rest) => {
            let mut text = String::new();
            for (before, path) in pieces {
                let value = context.find(path).map_err(|error| text_tag_error(path, &error))?;
                if value.is_null() {
                    return Err(TagError::new(format!("interpolate tag: tag must not point to nil value: {path}")));
                }
                text.push_str(before);
                text.push_str(&plain_text(&value));
                if *text_bytes + text.len() > MAX_TEXT_BYTES {
                    return Err(TagError::new(format!("the tags give more than {} MiB of text", MAX_TEXT_BYTES >> 20)));
                }
            }
            *text_bytes += text.len();
            *node = (text + rest).into();
        }
        Tags::Within(places) => {
            for (index, tags) in places {
                let child = match node {
                    Node::Map(_) => node.as_map_mut().map(|map| map.item_mut(*index)),
                    _ => node.as_seq_mut().and_then(|items| items.get_mut(*index)),
                };
                let filled = child.map_or(Ok(()), |child| fill(&mut child.value, tags, context, text_bytes));
                filled.map_err(|error| error.under(node, *index))?;
            }
        }
    }
    Ok(())
}
