//! Errors that show both sides of an overlay.

use overprint_starlark::{Error, ErrorKind, Result};
use overprint_yaml::{Item, Node, Pos};

use super::count::Count;
use super::matcher::each_difference;
use super::siblings::Siblings;
use super::{Overlay, Purpose, Right, Site, descend};
use crate::diagnostic::{Path, excerpt, key_text};
use crate::template::Role;

const MAX_LISTED: usize = 8;
/// Bounds the search for the nearest candidate, in nodes compared.
const MAX_COMPARED: usize = 2_000_000;

fn failure(message: String, pos: Pos) -> Error {
    Error::of_kind(ErrorKind::Overlay, message).at(pos)
}

impl Overlay<'_> {
    #[cold]
    pub(super) fn unexpected_count(
        &self,
        left: &impl Siblings,
        places: &[usize],
        count: &Count,
        right: &Right<'_>,
        site: Site<'_>,
    ) -> Error {
        // A template can catch this error, and so ask for it again and again.
        if let Err(exhausted) = self.thread.budget.spend(64 * left.len()) {
            return exhausted;
        }
        let (wanted, path) = (count.describe(), descend(site.path, left.role(), right.key));
        if right.plan.matcher.is_none() && places.is_empty() {
            return self.missing_key(left, &path, right, site);
        }
        let what = match left.role() {
            Role::Document => "documents".into(),
            Role::ArrayItem => format!("items of '{}'", site.path),
            Role::MapItem => format!("keys of '{}' for '{}'", site.path, key_text(right.key)),
        };
        let message =
            format!("the overlay matched {} of the {} {what}, but expected {wanted}", places.len(), left.len());
        let error = failure(message, right.pos).with_label(right.plan.match_pos, "its matcher");
        if !places.is_empty() {
            return error
                .with_note(self.listing("matched", left, places.iter().copied(), site))
                .with_help("narrow the matcher, or allow any number with `expects=\"1+\"`");
        }
        let mut error = self.with_nearest(error, left, right, site);
        error.labels.reverse();
        if left.len() > 0 {
            error = error.with_note(self.listing("candidates", left, 0..left.len(), site));
        }
        error.with_help("if it may match nothing, add `missing_ok=True` or `expects=\"0+\"`")
    }

    fn missing_key(&self, left: &impl Siblings, path: &Path<'_>, right: &Right<'_>, site: Site<'_>) -> Error {
        let keys: Vec<_> = (0..left.len().min(500)).map(|place| key_text(&left.key(place))).collect();
        let (error, holder) = match self.purpose {
            Purpose::Values { is_library } => {
                let by_whom = if is_library { " by the library" } else { "" };
                let error =
                    Error::of_kind(ErrorKind::DataValues, format!("data value '{path}' is not declared{by_whom}"));
                (error.at(right.pos), "the values are declared here")
            }
            _ => (
                failure(format!("the overlay changes '{path}', but there is no such key"), right.pos),
                "it was looked for here",
            ),
        };
        let mut error = error.with_label(site.left, holder).suggesting(&key_text(right.key), &keys);
        if !keys.is_empty() {
            let more = if keys.len() > 2 * MAX_LISTED { ", ..." } else { "" };
            error = error
                .with_note(format!("the keys there are {}{more}", keys[..keys.len().min(2 * MAX_LISTED)].join(", ")));
        }
        match self.purpose {
            Purpose::Values { is_library: true } => error
                .with_help("declare it in the library's values or schema, or leave it out of what is passed")
                .with_help("or accept undeclared values with `with_data_values(values, plain=True)`")
                .with_help("or pass a document annotated with `#@overlay/match-child-defaults missing_ok=True`"),
            _ => error.with_help("to add the key, annotate it with `#@overlay/match missing_ok=True`"),
        }
    }

    fn listing(
        &self,
        title: &str,
        left: &impl Siblings,
        places: impl ExactSizeIterator<Item = usize>,
        site: Site<'_>,
    ) -> String {
        let omitted = places.len().saturating_sub(MAX_LISTED);
        let lines = places.take(MAX_LISTED).map(|place| {
            let item = left.item(place);
            let location = self.render.program.locate(item.pos.or(site.left)).map(|location| format!("{location}  "));
            format!("\n  {}[{}] {}", location.unwrap_or_default(), key_text(&left.key(place)), summary(&item.value))
        });
        let more = if omitted > 0 { format!("\n  and {omitted} more") } else { String::new() };
        format!("{title}:{}{more}", lines.collect::<String>())
    }

    fn with_nearest(&self, error: Error, left: &impl Siblings, right: &Right<'_>, site: Site<'_>) -> Error {
        let Some(pattern) = right.plan.matcher.as_ref().and_then(|matcher| matcher.pattern(&right.item.value)) else {
            return error;
        };
        let affordable = MAX_COMPARED / self.thread.budget.admit(&pattern).unwrap_or(MAX_COMPARED).max(1);
        // Fewer differences are nearer; among equals, a value that looks like a slip of the hand.
        let distance = |place: &usize| {
            let (mut differences, mut unlike) = (0, 0);
            each_difference(&pattern, Some(&left.item(*place).value), Pos::default(), &Path::Root, &mut |difference| {
                differences += 1;
                let found = difference.found.and_then(Node::as_str);
                let near = difference.wanted.as_str().and_then(|wanted| overprint_starlark::closest(wanted, found));
                unlike += usize::from(near.is_none()) + usize::from(difference.found.is_none());
                true
            });
            (differences, unlike)
        };
        match (0..left.len().min(affordable)).min_by_key(distance).map(|place| left.item(place)) {
            Some(nearest) => with_difference(error, &pattern, nearest, site.left, "the nearest candidate"),
            None => error,
        }
    }
}

/// Adds the first place where a node does not contain a pattern.
fn with_difference(error: Error, pattern: &Node, item: &Item, around: Pos, name: &str) -> Error {
    let mut first = None;
    each_difference(pattern, Some(&item.value), item.pos.or(around), &Path::Root, &mut |difference| {
        let place =
            if matches!(difference.path, Path::Root) { "its value".into() } else { format!("'{}'", difference.path) };
        let wanted = excerpt(difference.wanted);
        first = Some(match difference.found {
            Some(found) => (
                difference.pos,
                format!("{name} differs in {place}"),
                format!("{place} is {}, not {wanted}", excerpt(found)),
            ),
            None => (difference.pos, format!("{name} lacks {place}"), format!("{place} should be {wanted}")),
        });
        false
    });
    match first {
        Some((pos, label, note)) if pos.is_known() => error.with_label(pos, label).with_note(note),
        Some((_, label, note)) => error.with_help(label).with_note(note),
        None => error,
    }
}

/// A Kubernetes object by kind and name, and anything else by its start.
fn summary(node: &Node) -> String {
    match (node.get("kind").and_then(Node::as_text), node.at(&["metadata", "name"]).and_then(Node::as_text)) {
        (Some(kind), Some(name)) => format!("{kind:.80} {name:.253}"),
        _ => excerpt(node),
    }
}

#[cold]
pub(super) fn wrong_kind(left: &Node, right: &Node, site: Site<'_>) -> Error {
    let (path, left, right) = (site.path, left.type_name(), right.type_name());
    failure(format!("the overlay's {right} cannot be merged into '{path}', which is of type {left}"), site.right)
        .with_label(site.left, format!("the {left} is here"))
        .with_help("to replace it, annotate the overlay's node with `#@overlay/replace`")
}

#[cold]
pub(super) fn in_matcher(error: Error, key: &Node, left: &Item, right: &Right<'_>) -> Error {
    let arguments = format!(
        "index = {}\n  left  = {}\n  right = {}",
        excerpt(key),
        excerpt(&left.value),
        excerpt(&right.item.value)
    );
    error
        .at(right.plan.match_pos)
        .with_label(left.pos, "while trying this candidate (left)")
        .with_label(right.pos, "for this node of the overlay (right)")
        .with_note(format!("the matcher was called with\n  {arguments}"))
}

#[cold]
pub(super) fn in_via(error: Error, left: &Node, right: &Right<'_>) -> Error {
    let arguments = format!("left  = {}\n  right = {}", excerpt(left), excerpt(&right.item.value));
    let error = if error.pos.is_known() { error.with_label(right.pos, "for this node of the overlay") } else { error };
    error.with_note(format!("`via` was called with\n  {arguments}"))
}

pub(super) fn assert_subset(left: &Item, right: &Right<'_>) -> Result<()> {
    if each_difference(&right.item.value, Some(&left.value), left.pos, &Path::Root, &mut |_| false) {
        return Ok(());
    }
    let error = failure("@overlay/assert failed: the values are not equal".into(), right.pos);
    Err(with_difference(error, &right.item.value, left, Pos::default(), "the document"))
}
