//! Values as text.

use std::io::Write;
use std::rc::Rc;

use overprint_yaml::{deeper, write_exponential};
use unicode_general_category::{GeneralCategory, get_general_category};

use crate::{Budget, Limits, Result, Value};

const EXCERPT_LENGTH: usize = 120;

impl Value {
    /// Appends what `str` gives.
    #[inline]
    pub fn write_str(&self, budget: &Budget, out: &mut Vec<u8>) -> Result<()> {
        let Self::Str(text) = self else { return self.write_repr(budget, out) };
        budget.scan(text.len())?;
        budget.check_memory(3 * (out.len() + text.len()))?;
        out.extend_from_slice(text);
        Ok(())
    }

    /// Appends what `repr` gives.
    pub fn write_repr(&self, budget: &Budget, out: &mut Vec<u8>) -> Result<()> {
        Printer { budget, out, open: Vec::new() }.value(self)
    }

    /// The start of what `repr` gives, for messages.
    pub fn excerpt(&self) -> String {
        let mut out = Vec::new();
        let outcome = match self {
            Self::Str(text) => {
                write_quoted(&mut out, &text[..text.len().min(EXCERPT_LENGTH)]);
                Ok(())
            }
            _ => self.write_repr(&Budget::new(Limits { fuel: 2000, ..Limits::CONTROLLER }), &mut out),
        };
        let text = String::from_utf8_lossy(&out);
        if outcome.is_ok() && text.len() <= EXCERPT_LENGTH {
            return text.into_owned();
        }
        format!("{}...", &text[..text.floor_char_boundary(EXCERPT_LENGTH)])
    }
}

struct Printer<'a> {
    budget: &'a Budget,
    out: &'a mut Vec<u8>,
    /// The containers being printed, by address.
    open: Vec<*const ()>,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        self.budget.spend(6)?;
        let out = &mut *self.out;
        let _ = match value {
            Value::None => out.write_all(b"None"),
            Value::Bool(flag) => out.write_all(if *flag { b"True" } else { b"False" }),
            Value::Int(number) => out.write_all(itoa::Buffer::new().format(*number).as_bytes()),
            Value::BigInt(_) => out.write_all(value.digits(self.budget, 10)?.as_bytes()),
            Value::Float(number) => return self.budget.spend(64).map(|()| write_float(out, *number, b's')),
            Value::Str(text) => {
                self.budget.spend(2 * text.len())?;
                self.budget.check_memory(3 * out.len() + 4 * text.len())?;
                write_quoted(out, text);
                Ok(())
            }
            Value::List(list) => return self.sequence(Rc::as_ptr(list).cast(), "[", list.borrow().iter(), "]"),
            Value::Tuple(items) => {
                let close = if items.len() == 1 { ",)" } else { ")" };
                return self.sequence(std::ptr::null(), "(", items.iter(), close);
            }
            Value::Set(set) => {
                return self.sequence(std::ptr::null(), "set([", set.borrow().iter().map(|pair| pair.0), "])");
            }
            Value::Dict(dict) => {
                return self.container(
                    Rc::as_ptr(dict).cast(),
                    ["{", "}"],
                    dict.borrow().iter(),
                    |printer, (key, value)| {
                        printer.value(key)?;
                        printer.out.extend_from_slice(b": ");
                        printer.value(value)
                    },
                );
            }
            Value::Range(range) if range.step != 1 => {
                write!(out, "range({}, {}, {})", range.start, range.stop, range.step)
            }
            Value::Range(range) if range.start != 0 => write!(out, "range({}, {})", range.start, range.stop),
            Value::Range(range) => write!(out, "range({})", range.stop),
            Value::Struct(_) => out.write_all(b"struct(...)"),
            Value::Function(function) => write!(out, "<function {}>", function.name()),
            Value::Builtin(builtin) => write!(out, "<built-in function {}>", builtin.name),
            Value::Method(method) => match &method.receiver {
                Value::Object(_) => write!(out, "<built-in function {}>", method.builtin.name),
                receiver => write!(out, "<built-in method {} of {} value>", method.builtin.name, receiver.type_name()),
            },
            Value::Object(object) => {
                let description = object.describe();
                self.budget.spend(32 + description.len())?;
                out.write_all(description.as_bytes())
            }
        };
        self.budget.check_output(self.out.len())
    }

    fn sequence<'v>(
        &mut self,
        address: *const (),
        open: &str,
        items: impl Iterator<Item = &'v Value>,
        close: &str,
    ) -> Result<()> {
        self.container(address, [open, close], items, Self::value)
    }

    /// `address` is null for a container that cannot hold itself directly.
    fn container<T>(
        &mut self,
        address: *const (),
        [open, close]: [&str; 2],
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.budget.check_depth(self.open.len())?;
        self.budget.spend(self.open.len() / 4)?;
        self.out.extend_from_slice(open.as_bytes());
        if !address.is_null() && self.open.contains(&address) {
            self.out.extend_from_slice(b"...");
        } else {
            self.open.push(address);
            for (place, item) in items.enumerate() {
                self.out.extend_from_slice(if place > 0 { b", " } else { b"" });
                deeper(|| write(self, item))?;
            }
            self.open.pop();
        }
        self.out.extend_from_slice(close.as_bytes());
        Ok(())
    }
}

/// Formats as `%e`, `%f`, `%g` or `%s` does. Only `%g` keeps every digit.
pub(crate) fn write_float(out: &mut Vec<u8>, number: f64, conversion: u8) {
    if !number.is_finite() {
        let text = if number.is_nan() {
            "NaN"
        } else if number > 0.0 {
            "+Inf"
        } else {
            "-Inf"
        };
        return out.extend_from_slice(text.as_bytes());
    }
    let start = out.len();
    match conversion.to_ascii_lowercase() {
        b'e' => write_exponential(out, &format!("{number:.6e}"), 2),
        b'f' => out.extend_from_slice(format!("{number:.6}").as_bytes()),
        b'g' => overprint_yaml::write_shortest(out, number, -4..6, 2),
        _ => {
            let rounded = format!("{number:.5e}").parse().unwrap_or(number);
            overprint_yaml::write_shortest(out, rounded, -4..6, 2);
        }
    }
    if conversion.is_ascii_uppercase() {
        out[start..].make_ascii_uppercase();
    }
}

fn write_quoted(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match (c, u32::from(c)) {
                ('"' | '\\', _) => out.write_all(&[b'\\', c as u8]),
                _ if is_printable(c) => out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes()),
                (_, code @ 0x07..=0x0d) => out.write_all(&[b'\\', b"abtnvfr"[code as usize - 0x07]]),
                (_, code @ ..0x80) => write!(out, "\\x{code:02x}"),
                (_, code @ ..0x10000) => write!(out, "\\u{code:04x}"),
                (_, code) => write!(out, "\\U{code:08x}"),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(out, "\\x{byte:02x}");
        }
    }
    out.push(b'"');
}

fn is_printable(c: char) -> bool {
    use GeneralCategory::*;
    matches!(c, ' '..='~')
        || !matches!(
            get_general_category(c),
            Control
                | Format
                | Surrogate
                | PrivateUse
                | Unassigned
                | SpaceSeparator
                | LineSeparator
                | ParagraphSeparator
        )
}
