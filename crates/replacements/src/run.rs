//! Applies replacements to a set of objects.

use overprint_yaml::{Item, Node, Pos, resolve_plain};

use crate::budget::{Budget, Limits};
use crate::change::{Action, Change};
use crate::error::{Error, Problem};
use crate::objects::{Object, Objects};
use crate::path::Path;
use crate::source::{self, Found};
use crate::spec::{Replacement, Replacements, Source};
use crate::target::Writer;
use crate::value::{Part, Value};

type Resolver<'a> = &'a dyn Fn(&Node) -> Result<Node, String>;
type TextAt<'a> = &'a dyn Fn(Pos) -> Option<&'a str>;

/// One write, as [`Run::traced`] records it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The replacement's number in its list, from 1.
    pub replacement: usize,
    pub pos: Pos,
    /// The object's index.
    pub object: usize,
    /// The map keys and list indexes that lead to the written field.
    pub path: Vec<Node>,
    /// The rest of the path inside the field's text, or nothing.
    pub inner: String,
    pub old: Option<Node>,
    pub new: Node,
}

/// Applies lists of replacements under one budget.
pub struct Run<'a> {
    budget: Budget,
    resolver: Option<Resolver<'a>>,
    text_at: Option<TextAt<'a>>,
    earlier_names: bool,
    edits: Option<Vec<Edit>>,
}

impl<'a> Run<'a> {
    pub fn new(limits: Limits) -> Self {
        Self { budget: Budget::new(limits), resolver: None, text_at: None, earlier_names: false, edits: None }
    }

    /// Passes each `sourceValue` through `resolver` before it is used.
    #[must_use]
    pub fn resolving(self, resolver: Resolver<'a>) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    /// Gives access to the input from a position to the end of its line.
    /// A source written `1.10` then reaches a string as `1.10`, not `1.1`.
    #[must_use]
    pub fn spelling_from(self, text_at: TextAt<'a>) -> Self {
        Self { text_at: Some(text_at), ..self }
    }

    /// Lets objects answer to the names that kustomize's annotations say they had before it renamed them.
    #[must_use]
    pub fn with_earlier_names(self) -> Self {
        Self { earlier_names: true, ..self }
    }

    /// Records each write in [`edits`](Self::edits).
    #[must_use]
    pub fn traced(self) -> Self {
        Self { edits: Some(Vec::new()), ..self }
    }

    pub fn edits(&self) -> &[Edit] {
        self.edits.as_deref().unwrap_or_default()
    }

    /// Applies the replacements in order. After an error the objects are as they were.
    pub fn apply(&mut self, replacements: &Replacements, objects: &mut [Item]) -> Result<(), Error> {
        let Some(first) = replacements.0.first() else { return Ok(()) };
        let mut drafts = Objects::new(objects, self.earlier_names, &self.budget)
            .map_err(|problem| Error::new(first.pos, problem))?;
        let mut edits = Vec::new();
        for (replacement, number) in replacements.0.iter().zip(1..) {
            self.replace(replacement, number, &mut drafts, &mut edits)
                .map_err(|error| error.within(format_args!("replacement {number}")))?;
        }
        for (object, draft) in objects.iter_mut().zip(drafts.into_items()) {
            *object = draft;
        }
        if let Some(recorded) = &mut self.edits {
            recorded.append(&mut edits);
        }
        Ok(())
    }

    fn replace(
        &self,
        replacement: &Replacement,
        number: usize,
        objects: &mut Objects,
        edits: &mut Vec<Edit>,
    ) -> Result<(), Error> {
        let Replacement { pos, source, targets } = replacement;
        let value = match source {
            Source::Value(item) => self.literal(item, *pos)?,
            Source::Field { object, path, part } => {
                let object = objects.source(object).map_err(|message| Error::new(path.pos, message))?;
                self.read(object, path, part.as_ref(), *pos).map_err(|problem| fault("read", object, path, &problem))?
            }
        };
        for target in targets {
            let refused = |problem| Error::new(target.pos, problem);
            let mut start = 0;
            while let Some(index) = objects.next_target(target, start).map_err(refused)? {
                start = index + 1;
                for path in &target.paths {
                    let object = objects.get_mut(index);
                    let field = object.identity.text_field(path);
                    let writer = Writer { value: &value, target, path, field, pos: *pos, budget: &self.budget };
                    let changes =
                        writer.plan(&object.item.value).map_err(|problem| fault("set", object, path, &problem))?;
                    for change in &changes {
                        if self.edits.is_some() {
                            edits.push(Edit::of(change, &writer, number, index, &object.item.value));
                        }
                        change.apply(&mut object.item, *pos);
                    }
                    if ["apiVersion", "kind", "metadata"].contains(&path.steps[0].key.as_str()) {
                        objects.identify_again(index).map_err(refused)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn literal(&self, item: &Item, pos: Pos) -> Result<Value, Error> {
        let invalid = |message: String| Error::new(item.pos, message).within("sourceValue");
        let node =
            self.resolver.map_or_else(|| Ok(item.value.clone()), |resolve| resolve(&item.value)).map_err(invalid)?;
        let found = Found { item: Item::new(node, item.pos), spelling: None };
        self.value_of(found, pos).map_err(|problem| invalid(problem.to_string()))
    }

    fn read(&self, object: &Object, path: &Path, part: Option<&Part>, pos: Pos) -> Result<Value, Problem> {
        let found = source::read(&object.item, path, object.identity.text_field(path), &self.budget)?;
        let value = self.value_of(found, pos)?;
        match part {
            Some(part) => value.part(part, &self.budget),
            None => Ok(value),
        }
    }

    fn value_of(&self, Found { item, spelling }: Found, pos: Pos) -> Result<Value, Problem> {
        if item.value.is_null() {
            return Err(Problem::NullSource);
        }
        Value::new(&item.value, spelling.or_else(|| self.spelling_of(&item)), pos, &self.budget)
    }

    /// The word that gave a number or boolean its value, looked for just after its key or dash.
    fn spelling_of(&self, item: &Item) -> Option<String> {
        if item.value.is_collection() || item.value.as_text().is_some() {
            return None;
        }
        let line = self.text_at?(item.pos)?;
        let words = line.split(|character: char| character.is_whitespace() || ",[]{}".contains(character));
        let mut words = words.filter(|word| !word.is_empty()).take(3);
        words.find(|word| resolve_plain(word) == item.value).map(str::to_owned)
    }
}

impl Edit {
    fn of(change: &Change, writer: &Writer, replacement: usize, object: usize, root: &Node) -> Self {
        let (path, old) = change.field_in(root);
        let inner = match change.action {
            Action::Rewrite { step, .. } => writer.path.after(step).to_owned(),
            _ => String::new(),
        };
        Self { replacement, pos: writer.pos, object, path, inner, old, new: change.action.value().clone() }
    }
}

fn fault(verb: &str, object: &Object, path: &Path, problem: &Problem) -> Error {
    Error::new(path.pos, format_args!("cannot {verb} `{}` in {}: {problem}", path.text, object.identity))
}
