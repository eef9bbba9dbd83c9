//! How many matches a node of an overlay wants.

use std::borrow::Cow;

use overprint_starlark::{Args, Error, ErrorKind, Result, Thread, Value};

#[derive(Clone, Default)]
pub(super) struct Count {
    expects: Option<Value>,
    missing_ok: Option<bool>,
    when: Option<Value>,
}

impl Count {
    pub fn new(expects: Option<&Value>, missing_ok: Option<&Value>, when: Option<&Value>) -> Result<Self> {
        Ok(Self {
            expects: expects.cloned(),
            missing_ok: missing_ok.map(Value::expect_bool).transpose()?,
            when: when.cloned(),
        })
    }

    fn settings(&self) -> usize {
        usize::from(self.expects.is_some()) + usize::from(self.missing_ok.is_some()) + usize::from(self.when.is_some())
    }

    #[inline]
    pub fn overriding<'a>(&'a self, inherited: &'a Self) -> Cow<'a, Self> {
        match (self.settings(), inherited.settings()) {
            (0, _) => Cow::Borrowed(inherited),
            (_, 0) => Cow::Borrowed(self),
            _ => Cow::Owned(Self {
                expects: self.expects.as_ref().or(inherited.expects.as_ref()).cloned(),
                missing_ok: self.missing_ok.or(inherited.missing_ok),
                when: self.when.as_ref().or(inherited.when.as_ref()).cloned(),
            }),
        }
    }

    #[inline]
    pub fn inheriting<'a>(&'a self, inherited: &'a Self) -> Result<Cow<'a, Self>> {
        let count = self.overriding(inherited);
        if count.settings() <= 1 {
            return Ok(count);
        }
        let error = Error::of_kind(ErrorKind::Overlay, "only one of expects, missing_ok and when may be given");
        Err(if self.settings() > 1 {
            error
        } else {
            error.with_help("one is inherited from @overlay/match-child-defaults above")
        })
    }

    /// Whether another count is passed over, rather than an error.
    pub fn skips(&self) -> bool {
        self.when.is_some()
    }

    #[inline]
    pub fn admits(&self, thread: &mut Thread, found: usize) -> Result<bool> {
        match self.expects.as_ref().or(self.when.as_ref()) {
            Some(options @ Value::List(_)) => {
                for option in options.to_vec(&thread.budget)? {
                    if satisfies(thread, &option, found)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Some(wanted) => satisfies(thread, wanted, found),
            None => Ok(found == 1 || (found == 0 && self.missing_ok == Some(true))),
        }
    }

    pub fn describe(&self) -> String {
        match (&self.expects, self.missing_ok) {
            (Some(Value::Str(at_least)), _) => at_least.to_string(),
            (Some(function), _) if function.is_callable() => "a number that `expects` accepts".into(),
            (Some(wanted), _) => wanted.excerpt(),
            (None, Some(true)) => "0 or 1".into(),
            (None, _) => "1".into(),
        }
    }
}

fn satisfies(thread: &mut Thread, wanted: &Value, found: usize) -> Result<bool> {
    let invalid = || {
        Error::of_kind(
            ErrorKind::Overlay,
            "a count must be an int, a string like \"1+\", a list of those, or a function",
        )
        .with_subject(wanted.excerpt())
    };
    match wanted {
        Value::Int(exactly) => Ok(*exactly == found as i64),
        Value::Str(text) => {
            let at_least = text.as_str().and_then(|text| text.strip_suffix('+')?.parse::<i64>().ok());
            Ok(found as i64 >= at_least.ok_or_else(invalid)?)
        }
        _ if wanted.is_callable() => thread.call(wanted, Args::of(&[found.into()]))?.expect_bool(),
        _ => Err(invalid()),
    }
}
