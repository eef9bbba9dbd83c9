//! Validations: `@schema/validation` and `@assert/validate`.

mod check;

use overprint_starlark::{Args, Budget, Error, ErrorKind, Result, Struct, Thread, Value};
use overprint_yaml::{Item, Node, Pos, Text, deeper};

pub(crate) use check::Check;

use crate::annotation::{Annotation, Name, Notes};
use crate::convert::to_node;
use crate::diagnostic::{MAX_VIOLATIONS, Path, all_or_ok};
use crate::fragment::Fragment;
use crate::schema::Type;

pub(crate) struct Validation {
    pos: Pos,
    rules: Vec<Rule>,
    when: Option<Value>,
}

enum Rule {
    Named(Check),
    Custom { description: Text, function: Value },
}

impl Validation {
    pub fn of(budget: &Budget, annotation: &Annotation) -> Result<Self> {
        const KEYWORDS: [&str; 8] = ["when", "min_len", "max_len", "min", "max", "not_null", "one_not_null", "one_of"];
        let args = annotation.args();
        if args.positional.is_empty() && args.named.is_empty() {
            return Err(Error::new("needs a rule, as in `min_len=1` or `(\"description\", function)`"));
        }
        let mut rules = args.positional.iter().map(|rule| custom_rule(budget, rule)).collect::<Result<Vec<_>>>()?;
        let given = args.keywords(KEYWORDS)?;
        for (keyword, value) in KEYWORDS.into_iter().zip(given).filter_map(|(keyword, value)| Some((keyword, value?))) {
            match named_rule(budget, keyword, value).map_err(|error| error.raised_by(keyword))? {
                Some(Check::NotNull) => rules.insert(0, Rule::Named(Check::NotNull)),
                check => rules.extend(check.map(Rule::Named)),
            }
        }
        Ok(Self { pos: annotation.pos, rules, when: given[0].cloned() })
    }

    /// The rules that OpenAPI can express. `length_keys` are its names for the least and greatest length.
    pub fn openapi_constraints(&self, length_keys: Option<[&'static str; 2]>) -> Vec<(&'static str, Node)> {
        let constraint = |rule: &Rule| match rule {
            Rule::Named(Check::Min(bound)) => Some((0, "minimum", bound.clone())),
            Rule::Named(Check::Max(bound)) => Some((1, "maximum", bound.clone())),
            Rule::Named(Check::MinLength(length)) => Some((2, length_keys?[0], Node::Int(*length))),
            Rule::Named(Check::MaxLength(length)) => Some((3, length_keys?[1], Node::Int(*length))),
            Rule::Named(Check::OneOf(allowed)) => Some((4, "enum", allowed.clone())),
            _ => None,
        };
        let mut ranked: Vec<_> = self.rules.iter().filter(|_| self.when.is_none()).filter_map(constraint).collect();
        ranked.sort_by_key(|(rank, ..)| *rank);
        ranked.into_iter().map(|(_, key, value)| (key, value)).collect()
    }
}

fn custom_rule(budget: &Budget, rule: &Value) -> Result<Rule> {
    let malformed = || rule.is_not("a rule: a tuple of a description and a function");
    let Value::Tuple(parts) = rule else { return Err(malformed()) };
    let [Value::Str(description), test] = &parts[..] else { return Err(malformed()) };
    let function = if test.is_callable() { Some(test.clone()) } else { test.attribute(budget, b"check")? };
    let function = function
        .filter(Value::is_callable)
        .ok_or_else(|| test.is_not("a function, or an object with a `check` function"))?;
    Ok(Rule::Custom { description: description.clone(), function })
}

fn named_rule(budget: &Budget, keyword: &str, value: &Value) -> Result<Option<Check>> {
    Ok(match (keyword, value) {
        ("min_len", _) => Some(Check::MinLength(Check::length(value)?)),
        ("max_len", _) => Some(Check::MaxLength(Check::length(value)?)),
        ("min", _) => Some(Check::Min(to_node(budget, value)?)),
        ("max", _) => Some(Check::Max(to_node(budget, value)?)),
        ("not_null", _) => value.expect_bool()?.then_some(Check::NotNull),
        ("one_not_null", Value::Bool(true)) => Some(Check::OneNotNull(None)),
        ("one_not_null", _) if !value.is_iterable() => return Err(value.is_not("True or a sequence of keys")),
        ("one_not_null", _) => Some(Check::OneNotNull(Some(Check::sequence(budget, value)?))),
        ("one_of", _) => Some(Check::OneOf(Check::sequence(budget, value)?)),
        _ => value.expect_callable().map(|_| None)?,
    })
}

/// Runs all validations on the final values, and reports every violation.
pub(crate) fn run(thread: &mut Thread, notes: &Notes, values: &Item, schema: Option<&Type>) -> Result<()> {
    let mut walk = Walk { thread, notes, root: &values.value, violations: Vec::new() };
    walk.item(Subject { item: values, pos: values.pos, parent: &Node::Null, path: &Path::Root }, schema)?;
    all_or_ok(walk.violations)
}

struct Walk<'a> {
    thread: &'a mut Thread,
    notes: &'a Notes,
    root: &'a Node,
    violations: Vec<Error>,
}

#[derive(Clone, Copy)]
struct Subject<'a> {
    item: &'a Item,
    pos: Pos,
    parent: &'a Node,
    path: &'a Path<'a>,
}

impl Walk<'_> {
    fn item(&mut self, subject: Subject<'_>, declared: Option<&Type>) -> Result<()> {
        if let Some(validation) = declared.and_then(|declared| declared.validation.as_ref()) {
            self.validate(validation, subject)?;
        } else if let Some(annotation) = self.notes.of(subject.item).get(Name::Validate) {
            let validation = Validation::of(&self.thread.budget, annotation);
            self.validate(&validation.map_err(|error| annotation.blame(ErrorKind::DataValues, error))?, subject)?;
        }
        let parent = &subject.item.value;
        for (place, item) in parent.children().enumerate() {
            let index = Node::Int(place as i64);
            let key = parent.as_map().map_or(&index, |map| &map[place].key);
            let child = Subject { item, pos: item.pos.or(subject.pos), parent, path: &Path::Key(subject.path, key) };
            deeper(|| self.item(child, declared.and_then(|declared| declared.child(key))))?;
        }
        Ok(())
    }

    fn validate(&mut self, validation: &Validation, subject: Subject<'_>) -> Result<()> {
        let value = Fragment::or_scalar(&subject.item.value);
        let needs_value = matches!(validation.rules.first(), Some(Rule::Named(Check::NotNull)));
        if value.is_none() && !needs_value {
            return Ok(());
        }
        if let Some(when) = &validation.when
            && !self.applies(when, &value, subject).map_err(|error| {
                error.at(validation.pos).with_label(subject.pos, format!("while `when` decided on '{}'", subject.path))
            })?
        {
            return Ok(());
        }
        // A null that is refused is not held against the other rules.
        for rule in validation.rules.iter().take(if value.is_none() { 1 } else { usize::MAX }) {
            self.thread.budget.spend(8)?;
            let outcome = match rule {
                Rule::Named(check) => check.run(&self.thread.budget, &value).map(|()| Value::Bool(true)),
                Rule::Custom { function, .. } => self.thread.call(function, Args::of(std::slice::from_ref(&value))),
            };
            match outcome {
                Ok(Value::Bool(true)) => {}
                Err(error) if error.is_limit() => return Err(error.at(validation.pos)),
                _ if self.violations.len() == MAX_VIOLATIONS => {}
                outcome => self.violations.push(violation(rule, outcome.err(), subject, validation.pos)),
            }
        }
        Ok(())
    }

    fn applies(&mut self, when: &Value, value: &Value, subject: Subject<'_>) -> Result<bool> {
        let mut arguments = vec![value.clone()];
        if matches!(when, Value::Function(function) if function.parameter_count() == 2) {
            let surroundings = [("parent", subject.parent), ("root", self.root)];
            arguments
                .push(Struct::new(surroundings.map(|(name, node)| (name.into(), Fragment::or_scalar(node)))).into());
        }
        let verdict = self.thread.call(when, Args::of(&arguments)).map_err(|error| error.raised_by("when"))?;
        verdict.expect_bool().map_err(|error| error.raised_by("the result of when"))
    }
}

fn violation(rule: &Rule, cause: Option<Error>, subject: Subject<'_>, rule_pos: Pos) -> Error {
    let description = match rule {
        Rule::Named(check) => check.describe(),
        Rule::Custom { description, .. } => description.to_string(),
    };
    let mut error =
        Error::of_kind(ErrorKind::DataValues, format!("data value '{}' must be: {description}", subject.path));
    if let Some(cause) = cause {
        let found = ["assert.fail: ", "fail: ", "check: "]
            .iter()
            .fold(&*cause.message, |text, prefix| text.strip_prefix(prefix).unwrap_or(text));
        error.message += &format!("; found: {found}");
        error.subject.clone_from(&cause.subject);
    }
    error.at(subject.pos).with_label(rule_pos, "by this rule")
}
