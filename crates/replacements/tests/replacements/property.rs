//! An embedded edit reads back as the value written, and changes nothing else.
//!
//! Documents are written here in random styles, and read back by other parsers than the engine's own reader.

use fastrand::Rng;
use overprint_yaml::Node;
use serde_json::{Value, json};

use crate::{apply_to, node, set};

/// The string that a replacement overwrites. No other string holds it.
const OLD: &str = "OLD";

const PIECES: [&str; 40] = [
    "a", "word", " ", "  ", "\"", "'", "'''", "\"\"\"", "\\", "\\n", "\n", "\r\n", "\t", "#", " #", ": ", ":", "- ",
    ",", "{", "}", "[", "]", "&", "*", "!", "|", ">", "=", "---", "é", "😀", "\u{0}", "\u{7f}", "\u{85}", "\u{2028}",
    "\u{feff}", "true", "1.10", "null",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Json,
    Yaml,
    Toml,
}

struct Generator {
    rng: Rng,
    newline: &'static str,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn text(&mut self) -> String {
        (0..self.rng.usize(..5)).map(|_| self.pick(&PIECES)).collect()
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.rng.usize(..if depth == 0 { 4 } else { 6 }) {
            0 => self.rng.i32(..).into(),
            1 => self.rng.bool().into(),
            2 => self.pick(&["web", "two words", "line\nbreak\n"]).into(),
            3 => self.text().into(),
            4 => (0..self.rng.usize(..4)).map(|_| self.value(depth - 1)).collect(),
            _ => self.map(depth - 1),
        }
    }

    fn map(&mut self, depth: usize) -> Value {
        (0..self.rng.usize(..4)).map(|_| (format!("k{}", self.rng.u8(..10)), self.value(depth))).collect()
    }

    /// A map with `leaf` somewhere in it, and the path to that.
    fn around(&mut self, leaf: Value) -> (Value, Vec<String>) {
        let (mut value, mut path) = (leaf, Vec::new());
        for level in (0..self.rng.usize(1..4)).rev() {
            if level > 0 && self.rng.bool() {
                let mut items: Vec<_> = (0..self.rng.usize(..3)).map(|_| self.value(1)).collect();
                let index = self.rng.usize(..=items.len());
                items.insert(index, value);
                value = items.into();
                path.insert(0, index.to_string());
            } else {
                let (mut map, key) = (self.map(2), format!("k{}", self.rng.u8(..10)));
                map[&key] = value;
                value = map;
                path.insert(0, key);
            }
        }
        (value, path)
    }

    fn write(&mut self, format: Format, value: &Value) -> String {
        self.newline = self.pick(&["\n", "\n", "\r\n"]);
        let text = match format {
            Format::Json => self.flow(format, value, 0),
            Format::Yaml => self.pick(&["", "---\n", "# top\n"]).to_owned() + &self.block(value, 0),
            Format::Toml => self.table(value, ""),
        };
        text.replace('\n', self.newline)
    }

    fn comment(&mut self) -> &'static str {
        self.pick(&["\n", "\n", "  # note: 'x'\n", "\n\n", "\n# own line\n"])
    }

    fn flow(&mut self, format: Format, value: &Value, indent: usize) -> String {
        let (open, entries, close): (_, Vec<String>, _) = match value {
            Value::Array(items) => ("[", items.iter().map(|item| self.flow(format, item, indent + 2)).collect(), "]"),
            Value::Object(map) => {
                let entries = map.iter().map(|(key, item)| {
                    let item = self.flow(format, item, indent + 2);
                    match format {
                        Format::Json => format!("\"{key}\":{}{item}", self.pick(&["", " ", "  "])),
                        Format::Yaml => format!("{key}: {item}"),
                        Format::Toml => format!("{key} = {item}"),
                    }
                });
                ("{", entries.collect(), "}")
            }
            Value::String(text) => return self.string(format, text),
            scalar => return scalar.to_string(),
        };
        let line = format!("\n{}", " ".repeat(indent + 2));
        let gap = self.pick(&["", " ", if format == Format::Toml && open == "{" { " " } else { &line }]);
        format!("{open}{gap}{}{gap}{close}", entries.join(&format!(",{gap}")))
    }

    fn string(&mut self, format: Format, text: &str) -> String {
        let is_printable = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        match (format, self.rng.usize(..3)) {
            (Format::Yaml, 0) if [OLD, "web", "two words"].contains(&text) => text.to_owned(),
            (Format::Yaml, 1) if is_printable => format!("'{}'", text.replace('\'', "''")),
            (Format::Toml, 1) if is_printable && !text.contains('\'') => format!("'{text}'"),
            _ => {
                let escape =
                    |c: char| if c < '\u{7f}' || c == '😀' { c.into() } else { format!("\\u{:04x}", u32::from(c)) };
                json!(text).to_string().chars().map(escape).collect()
            }
        }
    }

    fn block(&mut self, value: &Value, indent: usize) -> String {
        let entries: Vec<_> = match value {
            Value::Object(map) => map.iter().map(|(key, item)| (format!("{key}:"), item)).collect(),
            _ => value.as_array().unwrap().iter().map(|item| ("-".to_owned(), item)).collect(),
        };
        let mut text = String::new();
        for (lead, item) in entries {
            let inner = indent + self.pick(&[2, 4]);
            let is_filled =
                item.as_array().is_some_and(|l| !l.is_empty()) || item.as_object().is_some_and(|m| !m.is_empty());
            let lines = item.as_str().and_then(|text| text.strip_suffix('\n')).filter(|lines| {
                lines.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
                    && lines.trim() == *lines
                    && !lines.is_empty()
            });
            text += &(" ".repeat(indent) + &lead);
            text += &match lines {
                Some(lines) => {
                    format!(" |{}\n", format!("\n{lines}").replace('\n', &format!("\n{}", " ".repeat(inner))))
                }
                None if is_filled && self.rng.usize(..4) > 0 => {
                    let inner = if item.is_array() && lead != "-" && self.rng.bool() { indent } else { inner };
                    self.comment().to_owned() + &self.block(item, inner)
                }
                None => format!(" {}{}", self.flow(Format::Yaml, item, inner), self.comment()),
            };
        }
        text
    }

    fn table(&mut self, table: &Value, prefix: &str) -> String {
        let (mut entries, mut sections) = (String::new(), String::new());
        for (key, item) in table.as_object().unwrap() {
            let name = format!("{prefix}{key}");
            match (item, self.rng.usize(..3)) {
                (Value::Object(_), 0) => {
                    sections += &format!("[{name}]{}{}", self.comment(), self.table(item, &format!("{name}.")))
                }
                (Value::Object(map), 1) if !map.is_empty() => {
                    for (inner, item) in map {
                        entries += &format!("{key}.{inner} = {}{}", self.flow(Format::Toml, item, 0), self.comment());
                    }
                }
                (Value::Array(items), 0 | 1) if !items.is_empty() && items.iter().all(Value::is_object) => {
                    for item in items {
                        sections += &format!("[[{name}]]\n{}", self.table(item, &format!("{name}.")));
                    }
                }
                _ => entries += &format!("{key} = {}{}", self.flow(Format::Toml, item, 0), self.comment()),
            }
        }
        entries + &sections
    }
}

fn read(format: Format, text: &str) -> Value {
    match format {
        Format::Json => serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in {text:?}")),
        Format::Yaml => yaml_serde::from_str(text).unwrap_or_else(|error| panic!("{error} in {text:?}")),
        Format::Toml => toml_data(toml_edit::Document::parse(text).unwrap().as_item()),
    }
}

fn toml_data(item: &toml_edit::Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key.to_owned(), toml_data(item))).collect();
    }
    let scalar =
        item.as_str().map(Value::from).or(item.as_integer().map(Value::from)).or(item.as_bool().map(Value::from));
    scalar.unwrap_or_else(|| (0..).map_while(|index: usize| item.get(index)).map(toml_data).collect())
}

struct Level {
    format: Format,
    data: Value,
    pointer: String,
}

/// Buries `leaf` in up to three nested documents, writes a value at `suffix` below it, and checks the data.
/// Gives the text before and after.
fn edit(
    generator: &mut Generator,
    leaf: Value,
    suffix: &str,
    value: &Value,
    expected_leaf: &Value,
) -> (String, String) {
    let (mut levels, mut path, mut inner) = (Vec::new(), suffix.to_owned(), leaf);
    for _ in 0..generator.pick(&[1, 1, 2, 3]) {
        let format = generator.pick(&[Format::Json, Format::Yaml, Format::Toml]);
        let (data, keys) = generator.around(inner);
        inner = generator.write(format, &data).into();
        path = format!(".{}{path}", keys.join("."));
        levels.push(Level { format, data, pointer: format!("/{}", keys.join("/")) });
    }
    let before = inner.as_str().unwrap();
    let node = serde_json::from_value(value.clone()).unwrap();
    let edited = set(Node::map([("text", before)]), &format!("text{path}"), node, "create: true");
    let edited = edited.unwrap_or_else(|error| panic!("{error}\nwriting {value} in {before:?}"));
    let after = edited.get("text").unwrap().as_str().unwrap();

    let mut found = Value::from(after);
    for Level { format, mut data, pointer } in levels.into_iter().rev() {
        let mut actual = read(format, found.as_str().unwrap());
        found = actual.pointer_mut(&pointer).unwrap().take();
        data.pointer_mut(&pointer).unwrap().take();
        assert_eq!(actual, data, "other data changed from {before:?} to {after:?}");
    }
    assert_eq!(found, *expected_leaf, "from {before:?} to {after:?}");
    (before.to_owned(), after.to_owned())
}

fn generators() -> impl Iterator<Item = Generator> {
    let cases = std::env::var("PROPERTY_CASES").map_or(1000, |cases| cases.parse().unwrap());
    (0..cases).map(|seed| Generator { rng: Rng::with_seed(seed), newline: "\n" })
}

#[test]
fn an_overwritten_string_reads_back_and_no_byte_around_it_changes() {
    for mut generator in generators() {
        let value = generator.text().into();
        let (before, after) = edit(&mut generator, OLD.into(), "", &value, &value);
        // A string around a nested document may need other quotes to hold the value.
        let without_quoting = |text: &str| text.replace(['"', '\'', '\\'], "");
        let (prefix, suffix) = before.split_once(OLD).unwrap();
        let quoting = ['"', '\'', '\\'];
        let is_exact =
            after.starts_with(prefix.trim_end_matches(quoting)) && after.ends_with(suffix.trim_start_matches(quoting));
        let is_requoted = || {
            before.contains('\'')
                && without_quoting(&after).starts_with(&without_quoting(prefix))
                && without_quoting(&after).ends_with(&without_quoting(suffix))
        };
        assert!(is_exact || is_requoted(), "from {before:?} to {after:?}");
    }
}

#[test]
fn an_added_entry_reads_back_and_changes_no_other_data() {
    for mut generator in generators() {
        let (value, map) = (generator.value(2), generator.map(1));
        let mut expected = map.clone();
        expected["added"] = value.clone();
        edit(&mut generator, map, ".added", &value, &expected);
    }
}

#[test]
fn an_appended_item_reads_back_and_changes_no_other_data() {
    for mut generator in generators() {
        let items: Vec<_> = (0..generator.rng.usize(..3)).map(|_| generator.map(1)).collect();
        let value = generator.map(2);
        let expected = items.iter().chain([&value]).cloned().collect();
        edit(&mut generator, items.into(), ".-", &value, &expected);
    }
}

#[test]
fn a_replaced_collection_reads_back_and_changes_no_other_data() {
    for mut generator in generators() {
        let (old, value) = (json!({"kept": generator.map(2)}), generator.value(2));
        edit(&mut generator, old, ".kept", &value, &json!({"kept": value}));
    }
}

#[test]
fn damaged_text_is_edited_correctly_or_refused() {
    const DAMAGE: [&str; 12] =
        ["&a ", "*a", "!t ", "? ", "|+\n", ">2\n", "\r", "...\n", "%YAML 1.2\n", "/*", "//", "<<: "];
    for mut generator in generators() {
        let format = generator.pick(&[Format::Json, Format::Yaml, Format::Yaml, Format::Toml]);
        let leaf = generator.value(1);
        let (data, keys) = generator.around(leaf);
        let mut text = generator.write(format, &data);
        for _ in 0..generator.rng.usize(1..4) {
            let start = text.floor_char_boundary(generator.rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + generator.pick(&[0, 0, 1, 5]));
            let pieces = generator.pick(&[&PIECES[..], &DAMAGE, &[""]]);
            text.replace_range(start..end, generator.pick(pieces));
        }
        let path = format!("text.{}{}", keys.join("."), generator.pick(&["", "", ".added"]));
        let value: Node = serde_json::from_value(generator.map(1)).unwrap();
        let Ok(edited) = set(Node::map([("text", text.as_str())]), &path, value.clone(), "create: true") else {
            continue;
        };
        let copy = format!("{{source: {{fieldPath: {path}}}, targets: [{{select: {{}}, fieldPaths: [text]}}]}}");
        let read_back = apply_to(vec![edited.into()], &node(&copy).into());
        assert_eq!(read_back, Ok(vec![Node::map([("text", value)])]), "in {text:?}");
    }
}
