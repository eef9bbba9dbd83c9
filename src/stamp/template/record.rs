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
        for (place, edit) in edits.iter().enumerate() {
            let before = |path| self.documents.get(edit.object).and_then(|document| item_at(document, path));
            let earlier = edits[..place].iter().filter(|earlier| earlier.object == edit.object);
            let was_written =
                |path: &[Node]| earlier.clone().any(|earlier| earlier.path.iter().zip(path).all(|(a, b)| a == b));
            // A replacement that creates a field creates its missing parents too.
            let mut parents = (1..edit.path.len()).map(|length| &edit.path[..length]);
            let created = parents.find(|parent| before(parent).is_none() && !was_written(parent));
            let old_pos = before(&edit.path).map_or(Pos::default(), |item| item.pos);
            self.trace.edits.push(Edit {
                document: edit.object,
                path: created.unwrap_or(&edit.path).to_vec(),
                action: if edit.old.is_some() { Action::Replace } else { Action::Add },
                old: edit.old.clone().map(|old| Item::new(old, old_pos)),
                new: created.is_none().then(|| edit.new.clone()),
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
