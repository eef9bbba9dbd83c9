//! Annotations, evaluated. They hold Starlark values, so a node carries only a handle into its render's table.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::rc::Rc;

use overprint_starlark::{Args, Error, ErrorKind, Value};
use overprint_yaml::meter::MeteredVec;
use overprint_yaml::{Item, Node, Pos, Text, deeper};

macro_rules! names {
    ($($variant:ident $spelling:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Name { $($variant),* }

        impl Name {
            pub const SPELLINGS: &[&str] = &[$($spelling),*];

            pub fn spelled(text: &str) -> Option<Self> {
                match text { $($spelling => Some(Self::$variant),)* _ => None }
            }

            pub fn spelling(self) -> &'static str {
                Self::SPELLINGS[self as usize]
            }
        }
    };
}

names! {
    Match "overlay/match" MatchChildDefaults "overlay/match-child-defaults" Merge "overlay/merge"
    Remove "overlay/remove" Replace "overlay/replace" Insert "overlay/insert" Append "overlay/append"
    Assert "overlay/assert"
    DataValues "data/values" DataValuesSchema "data/values-schema" LibraryRef "library/ref"
    Validate "assert/validate"
    Nullable "schema/nullable" Type "schema/type" Default "schema/default" Description "schema/desc"
    Title "schema/title" Deprecated "schema/deprecated" Examples "schema/examples" Validation "schema/validation"
    MapKeyOverride "yaml/map-key-override" TextTemplated "yaml/text-templated-strings"
    Comment "comment" Code "template/code" Value "template/value"
}

impl Name {
    pub fn is_overlay(self) -> bool {
        self as u8 <= Self::Assert as u8
    }
}

#[derive(Clone)]
pub(crate) struct Annotation {
    pub name: Name,
    pub pos: Pos,
    pub positional: MeteredVec<Value>,
    pub named: MeteredVec<(Text, Value)>,
}

impl Annotation {
    pub fn args(&self) -> Args<'_> {
        Args { positional: &self.positional, named: &self.named }
    }

    /// Turns a complaint about an argument into an error that names this annotation.
    pub fn blame(&self, kind: ErrorKind, error: Error) -> Error {
        let mut error = error.raised_by(&format!("@{}", self.name.spelling())).at(self.pos);
        if !error.is_limit() {
            error.kind = kind;
        }
        error
    }
}

/// The annotations of one node.
#[derive(Clone, Default)]
pub(crate) struct Annotations(Option<Rc<MeteredVec<Annotation>>>);

impl Annotations {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Annotation> {
        self.0.iter().flat_map(|all| all.iter())
    }

    /// Of two with one name, the later counts.
    pub fn get(&self, name: Name) -> Option<&Annotation> {
        self.iter().rfind(|annotation| annotation.name == name)
    }
}

/// A note's lowest bit says that the item's value came from code as a list or dict, not from YAML. The other bits
/// number its annotations, from 1.
const COMPUTED: u32 = 1;

fn bits(item: &Item) -> u32 {
    item.note.map_or(0, NonZeroU32::get)
}

pub(crate) fn is_computed(item: &Item) -> bool {
    bits(item) & COMPUTED != 0
}

pub(crate) fn set_computed(item: &mut Item, computed: bool) {
    item.note = NonZeroU32::new(bits(item) & !COMPUTED | u32::from(computed));
}

#[derive(Default)]
pub(crate) struct Notes(RefCell<MeteredVec<Annotations>>);

impl Notes {
    pub fn add(&self, annotations: Vec<Annotation>) -> Option<NonZeroU32> {
        if annotations.is_empty() {
            return None;
        }
        let mut table = self.0.borrow_mut();
        table.push(Annotations(Some(Rc::new(annotations.into()))));
        NonZeroU32::new((table.len() as u32) << 1)
    }

    #[inline]
    pub fn of(&self, item: &Item) -> Annotations {
        match (bits(item) as usize >> 1).checked_sub(1) {
            Some(place) => self.0.borrow().get(place).cloned().unwrap_or_default(),
            None => Annotations::default(),
        }
    }

    /// Takes the overlay annotations off a tree that overlays have been applied to, so that they act only once.
    pub fn retire_overlays(&self, node: &mut Node) {
        rewrite_notes(node, &|item| {
            let annotations = self.of(item);
            if !annotations.iter().any(|annotation| annotation.name.is_overlay()) {
                return NonZeroU32::new(bits(item) & !COMPUTED);
            }
            self.add(annotations.iter().filter(|annotation| !annotation.name.is_overlay()).cloned().collect())
        });
    }
}

/// Leaves only the data of a tree, and where it was written.
pub(crate) fn strip_notes(node: &mut Node) {
    rewrite_notes(node, &|_| None);
}

/// Copies only the collections that lead to a note which changes. Tells whether any did.
fn rewrite_notes(node: &mut Node, new_note: &dyn Fn(&Item) -> Option<NonZeroU32>) -> bool {
    let rewritten = |(place, child): (usize, &Item)| {
        let mut item = Item { note: new_note(child), ..child.clone() };
        let is_changed = item.value.is_collection() && deeper(|| rewrite_notes(&mut item.value, new_note));
        (is_changed || item.note != child.note).then_some((place, item))
    };
    let changes: Vec<_> = node.children().enumerate().filter_map(rewritten).collect();
    let is_changed = !changes.is_empty();
    for (place, item) in changes {
        if let Some(child) = node.child_mut(place) {
            *child = item;
        }
    }
    is_changed
}
