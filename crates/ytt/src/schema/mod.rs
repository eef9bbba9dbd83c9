//! Schemas: the types that a `@data/values-schema` document declares by example.

mod check;
mod openapi;

use overprint_starlark::{Error, ErrorKind, Result, Thread, Value};
use overprint_yaml::{Item, Map, Node, Pos, Seq, Text, deeper};

pub(crate) use openapi::openapi;

use crate::annotation::{Annotation, Name, Notes, strip_notes};
use crate::convert::to_node;
use crate::validation::Validation;

pub(crate) struct Type {
    pub pos: Pos,
    pub shape: Shape,
    pub is_nullable: bool,
    pub default: Node,
    pub validation: Option<Validation>,
    docs: Docs,
}

pub(crate) enum Shape {
    Any,
    /// The name is that of `Node::type_name`.
    Scalar(&'static str),
    /// The keys with their defaults, and their types in the same order.
    Map(std::sync::Arc<Map>, Vec<Type>),
    Array(Box<Type>),
}

/// What only the OpenAPI export uses.
#[derive(Default)]
struct Docs {
    title: Option<Text>,
    description: Option<Text>,
    is_deprecated: bool,
    example: Option<(Text, Node)>,
}

fn invalid(message: impl Into<String>, pos: Pos) -> Error {
    Error::of_kind(ErrorKind::DataValues, message).at(pos)
}

impl Type {
    pub fn of_document(thread: &Thread, notes: &Notes, document: &Item) -> Result<Self> {
        thread.budget.admit(&document.value).map_err(|error| error.at(document.pos))?;
        if let Some(deprecated) = notes.of(document).get(Name::Deprecated) {
            return Err(invalid("@schema/deprecated cannot stand on a document", deprecated.pos)
                .with_help("put it on the values that are deprecated"));
        }
        Builder { thread, notes }.build(document, document.pos, None)
    }

    pub fn default_item(&self) -> Item {
        Item::new(self.default.clone(), self.pos)
    }

    /// The type of a map's value or of an array's items.
    pub fn child(&self, key: &Node) -> Option<&Self> {
        match &self.shape {
            Shape::Map(keys, types) => types.get(keys.position(key)?),
            Shape::Array(item) => Some(item),
            Shape::Any | Shape::Scalar(_) => None,
        }
    }
}

struct Builder<'a> {
    thread: &'a Thread,
    notes: &'a Notes,
}

impl Builder<'_> {
    /// `name` is the key of the map item, or of the one that holds the array, for messages.
    fn build(&self, item: &Item, around: Pos, name: Option<&Node>) -> Result<Type> {
        let (pos, annotations) = (item.pos.or(around), self.notes.of(item));
        self.thread.budget.allocate(size_of::<Type>())?;
        let is_any = annotations.get(Name::Type).map(|annotation| {
            let any = annotation
                .args()
                .keywords(["any"])
                .and_then(|[any]| any.ok_or_else(|| Error::new("needs any=True or any=False"))?.expect_bool());
            any.map_err(|error| annotation.blame(ErrorKind::DataValues, error))
        });
        let shape =
            if is_any.transpose()? == Some(true) { self.any(item)? } else { deeper(|| self.shape(item, pos, name))? };
        let is_nullable = annotations.get(Name::Nullable).is_some();
        let mut default = match &shape {
            _ if is_nullable => Node::Null,
            Shape::Map(defaults, _) => Node::Map(defaults.clone()),
            Shape::Array(_) => Seq::new().into(),
            Shape::Any | Shape::Scalar(_) => item.value.clone(),
        };
        if matches!(shape, Shape::Any) {
            strip_notes(&mut default);
        }
        let mut built = Type { pos, shape, is_nullable, default, validation: None, docs: Docs::default() };
        for annotation in annotations.iter() {
            self.annotate(&mut built, annotation).map_err(|error| annotation.blame(ErrorKind::DataValues, error))?;
        }
        Ok(built)
    }

    fn any(&self, item: &Item) -> Result<Shape> {
        for child in item.value.children() {
            let annotations = self.notes.of(child);
            if let Some(inner) =
                annotations.iter().find(|inner| matches!(inner.name, Name::Nullable | Name::Type | Name::Default))
            {
                let error =
                    invalid(format!("@{} cannot stand inside a value of any type", inner.name.spelling()), inner.pos);
                return Err(error.with_label(item.pos, "this has `@schema/type any=True`"));
            }
            deeper(|| self.any(child))?;
        }
        Ok(Shape::Any)
    }

    fn shape(&self, item: &Item, pos: Pos, name: Option<&Node>) -> Result<Shape> {
        let named =
            || name.map_or_else(|| "the schema".into(), |key| format!("'{}'", crate::diagnostic::key_text(key)));
        match &item.value {
            Node::Null => Err(invalid(format!("{} is null, which gives it no type", named()), pos)
                .with_help("give it an example value, with `#@schema/nullable` to make its default null")
                .with_help("or allow anything with `#@schema/type any=True`")),
            Node::Map(map) => {
                let (mut defaults, mut types) = (Map::with_capacity(map.len()), Vec::with_capacity(map.len()));
                for entry in map.iter() {
                    let field = self.build(&entry.item, pos, Some(&entry.key))?;
                    defaults.push(entry.key.clone(), field.default_item());
                    types.push(field);
                }
                Ok(Shape::Map(defaults.into(), types))
            }
            Node::Seq(items) => {
                let [example] = &items[..] else {
                    let message =
                        format!("the array {} has {} items, but a schema needs exactly 1", named(), items.len());
                    return Err(invalid(message, pos)
                        .with_help("the item gives the type; set a default with `#@schema/default [...]`"));
                };
                if let Some(default) = self.notes.of(example).get(Name::Default) {
                    return Err(invalid("@schema/default cannot stand on an array item", default.pos)
                        .with_help("put it on the array"));
                }
                Ok(Shape::Array(Box::new(self.build(example, pos, name)?)))
            }
            scalar => Ok(Shape::Scalar(scalar.type_name())),
        }
    }

    fn annotate(&self, built: &mut Type, annotation: &Annotation) -> Result<()> {
        let args = annotation.args();
        let text = || args.exactly().and_then(|[text]| text.expect_str().cloned());
        match annotation.name {
            Name::Title => built.docs.title = Some(text()?),
            Name::Description => built.docs.description = Some(text()?),
            Name::Deprecated => built.docs.is_deprecated = text().map(|_| true)?,
            Name::Validation => built.validation = Some(Validation::of(&self.thread.budget, annotation)?),
            Name::Default => built.default = self.typed(built, &args.exactly::<1>()?[0], annotation.pos)?.1,
            Name::Examples => {
                args.keywords([])?;
                let example = |value: &Value| match value {
                    Value::Tuple(pair) if pair.len() == 2 => {
                        Ok((pair[0].expect_str()?.clone(), self.typed(built, &pair[1], annotation.pos)?.0))
                    }
                    other => Err(other.is_not("a tuple of a description and a value")),
                };
                let examples = args.positional.iter().map(example).collect::<Result<Vec<_>>>()?;
                built.docs.example =
                    Some(examples.into_iter().next().ok_or_else(|| Error::new("needs at least one example"))?);
            }
            _ => {}
        }
        Ok(())
    }

    /// A value that an annotation gives, once checked: as it was given, and with defaults filled in.
    fn typed(&self, expected: &Type, value: &Value, pos: Pos) -> Result<(Node, Node)> {
        let mut given = to_node(&self.thread.budget, value)?;
        strip_notes(&mut given);
        let mut completed = Item::new(given.clone(), pos);
        expected.complete(&self.thread.budget, &mut completed, pos)?;
        Ok((given, completed.value))
    }
}
