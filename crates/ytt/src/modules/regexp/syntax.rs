//! Rewrites a pattern in Go's syntax as one that `regex-syntax` reads the same way.

use std::fmt::Write;

/// Go refuses larger counts.
const MAX_REPEAT: u32 = 1000;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

type Step<T> = Result<T, &'static str>;

#[derive(Default)]
pub(super) struct Translation {
    pub pattern: String,
    /// The name of each capturing group, or an empty one. Unlike the library, Go lets names repeat.
    pub groups: Vec<String>,
    /// Classes with much of Unicode in them. They are slow to build, and far slower if letter case is to be ignored.
    pub wide_classes: usize,
    pub ignores_case: bool,
}

pub(super) fn translate(pattern: &str) -> Step<Translation> {
    let mut reader = Reader { rest: pattern, out: Translation::default() };
    let (mut depth, mut follows_repeat) = (0_usize, false);
    while let Some(c) = reader.next() {
        let is_repeat = reader.repeat(c)?;
        if std::mem::replace(&mut follows_repeat, is_repeat) && is_repeat {
            return Err("invalid nested repetition operator");
        }
        match c {
            _ if is_repeat => {}
            '(' => depth += usize::from(reader.group()?),
            ')' => {
                depth = depth.checked_sub(1).ok_or("unexpected )")?;
                reader.emit(")");
            }
            '.' | '^' | '$' | '|' => reader.out.pattern.push(c),
            '[' => reader.class()?,
            '\\' => reader.escape()?,
            _ => reader.literal(c),
        }
    }
    if depth == 0 { Ok(reader.out) } else { Err("missing closing )") }
}

struct Reader<'a> {
    rest: &'a str,
    out: Translation,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn run(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let (run, rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        run
    }

    fn emit(&mut self, text: &str) {
        self.out.pattern.push_str(text);
    }

    fn literal(&mut self, c: char) {
        if c.is_ascii_punctuation() && !matches!(c, '<' | '>') {
            self.emit("\\");
        }
        self.out.pattern.push(c);
    }

    /// Copies the repetition that `c` starts, if it starts one. Any other `{` stands for itself.
    fn repeat(&mut self, c: char) -> Step<bool> {
        let start = self.rest;
        match c {
            '*' | '+' | '?' => {}
            '{' if self.counts()? => {}
            _ => {
                self.rest = start;
                return Ok(false);
            }
        }
        self.eat("?");
        self.out.pattern.push(c);
        self.emit(&start[..start.len() - self.rest.len()]);
        Ok(true)
    }

    fn counts(&mut self) -> Step<bool> {
        let min = self.run(|c| c.is_ascii_digit());
        let max = if self.eat(",") { self.run(|c| c.is_ascii_digit()) } else { "" };
        if min.is_empty() || [min, max].iter().any(|count| count.len() > 1 && count.starts_with('0')) || !self.eat("}")
        {
            return Ok(false);
        }
        let fits = |count: &str| count.is_empty() || count.parse().is_ok_and(|count: u32| count <= MAX_REPEAT);
        if fits(min) && fits(max) { Ok(true) } else { Err("invalid repeat count") }
    }

    /// Tells whether the parenthesis stays open, which it does not in `(?i)`.
    fn group(&mut self) -> Step<bool> {
        let name = if self.eat("?P<") || self.eat("?<") {
            let name = self.run(|c| c.is_ascii_alphanumeric() || c == '_');
            if name.is_empty() || !self.eat(">") {
                return Err("invalid named capture, or look-behind, which is not supported");
            }
            name
        } else if self.eat("?") {
            return self.flags();
        } else {
            ""
        };
        self.out.groups.push(name.into());
        self.emit("(");
        Ok(true)
    }

    fn flags(&mut self) -> Step<bool> {
        let is_flag = |c| matches!(c, 'i' | 'm' | 's' | 'U');
        let set = self.run(is_flag);
        let cleared = self.eat("-").then(|| self.run(is_flag));
        let Some(end @ (':' | ')')) = self.next().filter(|_| cleared != Some("")) else {
            return Err("invalid or unsupported Perl syntax, such as look-ahead");
        };
        self.out.ignores_case |= set.contains('i');
        // The library wants each flag at most once, and at least one. Its `u` is on already.
        let cleared: String = "imsU".chars().filter(|flag| cleared.unwrap_or_default().contains(*flag)).collect();
        let set: String = "imsU".chars().filter(|flag| set.contains(*flag) && !cleared.contains(*flag)).collect();
        let _ = write!(self.out.pattern, "(?u{set}{}{cleared}{end}", if cleared.is_empty() { "" } else { "-" });
        Ok(end == ':')
    }

    fn escape(&mut self) -> Step<()> {
        let assertions = [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")];
        if let Some((_, assertion)) = assertions.into_iter().find(|(letter, _)| self.eat(letter)) {
            self.emit(assertion);
        } else if self.eat("Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            quoted.chars().for_each(|c| self.literal(c));
            self.rest = rest;
        } else if !self.escaped_class()? {
            let c = self.escaped_char()?;
            self.literal(c);
        }
        Ok(())
    }

    fn escaped_class(&mut self) -> Step<bool> {
        let Some(letter) = self.rest.chars().next() else { return Ok(false) };
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9",
            's' => r"\t\n\f\r ",
            'w' => "0-9A-Za-z_",
            'p' => "",
            _ => return Ok(false),
        };
        self.next();
        let mut is_negated = letter.is_ascii_uppercase();
        let members = if members.is_empty() {
            let name = if self.eat("{") {
                is_negated ^= self.eat("^");
                let name = self.run(|c| c.is_ascii_alphabetic() || "_- ".contains(c));
                self.eat("}").then(|| name.to_owned())
            } else {
                self.next().filter(char::is_ascii_alphabetic).map(String::from)
            };
            self.out.wide_classes += 1;
            &format!(r"\p{{{}}}", name.ok_or("invalid character class range")?)
        } else {
            members
        };
        let _ = write!(self.out.pattern, "[{}{members}]", if is_negated { "^" } else { "" });
        Ok(true)
    }

    fn escaped_char(&mut self) -> Step<char> {
        let start = self.rest;
        let number = |digits: &str, radix| {
            digits.chars().all(|c| c.is_digit(radix)).then(|| u32::from_str_radix(digits, radix).ok())?
        };
        let code = match self.next().ok_or("trailing backslash at end of expression")? {
            first @ '0'..='7' => {
                let length = start.bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
                if first != '0' && length == 1 {
                    return Err("back-references are not supported");
                }
                self.rest = &start[length..];
                number(&start[..length], 8)
            }
            'x' if self.eat("{") => number(self.run(|c| c.is_ascii_hexdigit()), 16).filter(|_| self.eat("}")),
            'x' => self.rest.split_at_checked(2).and_then(|(digits, rest)| {
                self.rest = rest;
                number(digits, 16)
            }),
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => Some(c.into()),
            c => "abtnvfr".find(c).filter(|_| c != 'b').map(|place| 7 + place as u32),
        };
        code.and_then(char::from_u32).ok_or("invalid escape sequence")
    }

    fn class(&mut self) -> Step<()> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.emit(opening);
        // A `]` that comes first is a member.
        self.member()?;
        while !self.eat("]") {
            self.member()?;
        }
        self.emit("]");
        Ok(())
    }

    fn member(&mut self) -> Step<()> {
        let start = self.rest;
        self.out.wide_classes += usize::from([r"\D", r"\S", r"\W", "[:^"].iter().any(|rest| start.starts_with(rest)));
        if self.eat("[:") {
            self.eat("^");
            let name = self.run(|c| c.is_ascii_alphabetic());
            if self.eat(":]") {
                self.emit(&start[..start.len() - self.rest.len()]);
                return if POSIX_CLASSES.contains(&name) { Ok(()) } else { Err("invalid character class range") };
            }
        } else if self.eat("\\") && self.escaped_class()? {
            return Ok(());
        }
        self.rest = start;
        self.class_char()?;
        if !self.rest.starts_with("-]") && self.eat("-") {
            self.emit("-");
            let last = self.class_char()?;
            self.out.wide_classes += usize::from(!last.is_ascii());
        }
        Ok(())
    }

    fn class_char(&mut self) -> Step<char> {
        let c = if self.eat("\\") { self.escaped_char()? } else { self.next().ok_or("missing closing ]")? };
        self.literal(c);
        Ok(c)
    }
}
