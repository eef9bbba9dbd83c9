//! What the layers did to each object, for `explain`.

use overprint_yaml::{Item, Node, Pos};
use overprint_ytt::{Action, Edit, Rendering, Trace};

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The documents as the last layer left them.
    pub documents: Vec<Item>,
    /// An edit's `document` is a place in `documents`, or lies beyond them if the document was removed.
    pub trace: Trace,
}

impl Record {
    pub fn new(rendering: &Rendering) -> Self {
        let documents: Vec<_> = rendering.documents().cloned().collect();
        let places: foldhash::HashMap<_, _> = rendering.documents.iter().map(|document| document.id).zip(0..).collect();
        let mut trace = rendering.trace.clone().unwrap_or_default();
        for edit in trace.edits.iter_mut() {
            edit.document = places.get(&edit.document).copied().unwrap_or(usize::MAX);
        }
        Self { documents, trace }
    }

    /// `documents` are as the replacements left them.
    pub(super) fn add_replacements(&mut self, edits: &[overprint_replacements::Edit], documents: &[Item]) {
        for edit in edits {
            let before = self.documents.get(edit.object).and_then(|document| item_at(document, &edit.path));
            let old_pos = before.map_or(Pos::default(), |item| item.pos);
            self.trace.edits.push(Edit {
                document: edit.object,
                path: edit.path.clone(),
                action: if edit.old.is_some() { Action::Replace } else { Action::Add },
                old: edit.old.clone().map(|old| Item::new(old, old_pos)),
                new: Some(edit.new.clone()),
                pos: edit.pos,
            });
        }
        self.documents = documents.to_vec();
    }
}

fn item_at<'a>(document: &'a Item, path: &[Node]) -> Option<&'a Item> {
    path.iter().try_fold(document, |parent, step| match (&parent.value, step) {
        (Node::Map(map), key) => Some(&map[map.position(key)?].item),
        (Node::Seq(items), Node::Int(index)) => items.get(usize::try_from(*index).ok()?),
        _ => None,
    })
}
