//! TOML in ytt's layout: keys sorted, values before tables, and nested tables indented.

use std::io::Write;

use overprint_starlark::{Budget, Error, Result};
use overprint_yaml::{Map, Node, deeper};

pub(super) fn document(budget: &Budget, map: &Map, indent: usize) -> Result<Vec<u8>> {
    let mut writer = Writer { budget, out: Vec::new(), indent, path: Vec::new() };
    writer.table(map)?;
    Ok(writer.out)
}

struct Writer<'a> {
    budget: &'a Budget,
    out: Vec<u8>,
    indent: usize,
    path: Vec<&'a [u8]>,
}

type Entries<'a> = Vec<(&'a [u8], &'a Node)>;

impl<'a> Writer<'a> {
    /// The entries that are values, and then those that are tables or arrays of tables.
    fn sorted(&self, map: &'a Map) -> Result<(Entries<'a>, Entries<'a>)> {
        self.budget.spend(48 + 48 * map.len())?;
        let mut entries = Entries::new();
        for entry in map.iter() {
            let refusal = || Error::new(format!("expected each key to be a string, but was {}", entry.key.type_name()));
            entries.push((entry.key.as_text().ok_or_else(refusal)?, &entry.item.value));
        }
        entries.sort_by_key(|(key, _)| *key);
        Ok(entries.into_iter().partition(|(_, value)| match value {
            Node::Seq(items) => items.is_empty() || items.iter().any(|item| item.value.as_map().is_none()),
            value => value.as_map().is_none(),
        }))
    }

    fn table(&mut self, map: &'a Map) -> Result<()> {
        let (values, tables) = self.sorted(map)?;
        for (key, value) in values.into_iter().filter(|(_, value)| !value.is_null()) {
            self.start_line(self.path.len())?;
            self.entry(key, value)?;
            self.out.push(b'\n');
        }
        for (key, value) in tables {
            self.path.push(key);
            match value.as_map() {
                Some(map) => self.section(map, ("[", "]\n"), self.path.len() == 1)?,
                None => {
                    let mut maps = value.children().filter_map(|item| item.value.as_map());
                    maps.try_for_each(|map| self.section(map, ("[[", "]]\n"), true))?;
                }
            }
            self.path.pop();
        }
        Ok(())
    }

    fn section(&mut self, map: &'a Map, (open, close): (&str, &str), is_set_apart: bool) -> Result<()> {
        if is_set_apart && !self.out.is_empty() {
            self.out.push(b'\n');
        }
        self.start_line(self.path.len() - 1)?;
        for place in 0..self.path.len() {
            self.out.extend(if place == 0 { open } else { "." }.bytes());
            self.key(self.path[place])?;
        }
        self.out.extend(close.bytes());
        deeper(|| self.table(map))
    }

    fn start_line(&mut self, depth: usize) -> Result<()> {
        self.pay(depth)?;
        self.out.resize(self.out.len() + depth * self.indent, b' ');
        Ok(())
    }

    /// Headers repeat their path and floats have no exponent, so the text can be far longer than the node.
    fn pay(&self, length: usize) -> Result<()> {
        self.budget.check_output(self.out.len())?;
        self.budget.check_memory(3 * self.out.len() + 6 * length)?;
        self.budget.spend(8 + 2 * length)
    }

    fn entry(&mut self, key: &[u8], value: &'a Node) -> Result<()> {
        self.key(key)?;
        self.out.extend(b" = ");
        self.value(value)
    }

    fn key(&mut self, key: &[u8]) -> Result<()> {
        if key.is_empty() || !key.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)) {
            return self.string(key);
        }
        self.pay(key.len()).map(|()| self.out.extend(key))
    }

    fn value(&mut self, value: &'a Node) -> Result<()> {
        self.pay(if matches!(value, Node::Float(_)) { 64 } else { 4 })?;
        let _ = match value {
            Node::Null => return Err(Error::new("an array cannot hold None in TOML")),
            Node::Bool(flag) => write!(self.out, "{flag}"),
            Node::Int(number) => write!(self.out, "{number}"),
            Node::UInt(number) => write!(self.out, "{number}"),
            Node::Float(number) if number.is_nan() => write!(self.out, "nan"),
            Node::Float(number) if number.is_infinite() => write!(self.out, "{number:+}"),
            Node::Float(number) => write!(self.out, "{number}{}", if number.fract() == 0.0 { ".0" } else { "" }),
            Node::Str(text) => return self.string(text),
            Node::Map(map) => return deeper(|| self.inline_table(map)),
            Node::Seq(items) => {
                self.out.push(b'[');
                for (place, item) in items.iter().enumerate() {
                    self.out.extend(if place > 0 { ", " } else { "" }.bytes());
                    deeper(|| self.value(&item.value))?;
                }
                write!(self.out, "]")
            }
        };
        Ok(())
    }

    fn inline_table(&mut self, map: &'a Map) -> Result<()> {
        let (values, tables) = self.sorted(map)?;
        let count = values.len() + tables.len();
        self.out.push(b'{');
        for (place, (key, value)) in values.into_iter().chain(tables).enumerate() {
            if !value.is_null() {
                self.entry(key, value)?;
                // As in ytt, a comma stays behind if the last entry is None.
                self.out.extend(if place + 1 < count { ", " } else { "" }.bytes());
            }
        }
        self.out.push(b'}');
        Ok(())
    }

    fn string(&mut self, text: &[u8]) -> Result<()> {
        self.pay(text.len())?;
        self.out.push(b'"');
        for &byte in text {
            match b"\"\\\x08\t\n\x0c\r".iter().position(|known| *known == byte) {
                Some(place) => self.out.extend([b'\\', br#""\btnfr"#[place]]),
                None if byte.is_ascii_control() => drop(write!(self.out, "\\u{byte:04x}")),
                None => self.out.push(byte),
            }
        }
        self.out.push(b'"');
        Ok(())
    }
}
