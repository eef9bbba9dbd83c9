//! The arguments of a call, and the checks that builtins make on them.

use overprint_yaml::Text;

use crate::{Error, Result, Value};

#[derive(Clone, Copy, Default)]
pub struct Args<'a> {
    pub positional: &'a [Value],
    pub named: &'a [(Text, Value)],
}

impl<'a> Args<'a> {
    pub fn of(positional: &'a [Value]) -> Self {
        Self { positional, named: &[] }
    }

    /// Exactly `N` arguments, none of them named.
    #[inline]
    pub fn exactly<const N: usize>(self) -> Result<&'a [Value; N]> {
        self.keywords([])?;
        self.required()
    }

    /// Exactly `N` positional arguments, whatever named ones there are.
    #[inline]
    pub fn required<const N: usize>(self) -> Result<&'a [Value; N]> {
        self.positional.try_into().map_err(|_| self.wrong_count(N, N))
    }

    /// `N` arguments and then up to `M` more, none of them named.
    #[inline]
    pub fn with_optional<const N: usize, const M: usize>(self) -> Result<(&'a [Value; N], [Option<&'a Value>; M])> {
        self.keywords([])?;
        match self.positional.split_first_chunk() {
            Some((required, rest)) if rest.len() <= M => Ok((required, std::array::from_fn(|place| rest.get(place)))),
            _ => Err(self.wrong_count(N, N + M)),
        }
    }

    /// The named arguments, in the order of `names`. Any other name is refused.
    #[inline]
    pub fn keywords<const N: usize>(self, names: [&str; N]) -> Result<[Option<&'a Value>; N]> {
        let mut found = [None; N];
        for (name, value) in self.named {
            let place = names.iter().position(|known| name == *known).ok_or_else(|| unknown_keyword(name, &names))?;
            found[place] = Some(value);
        }
        Ok(found)
    }

    /// Parameters that may each be given by position or by name.
    pub fn parameters<const N: usize>(self, names: [&str; N]) -> Result<[Option<&'a Value>; N]> {
        let mut found = self.keywords(names)?;
        if self.positional.len() > N {
            return Err(self.wrong_count(0, N));
        }
        for ((value, slot), name) in self.positional.iter().zip(&mut found).zip(names) {
            if slot.replace(value).is_some() {
                return Err(Error::new(format!("got multiple values for keyword argument \"{name}\"")));
            }
        }
        Ok(found)
    }

    #[cold]
    fn wrong_count(self, min: usize, max: usize) -> Error {
        let given = self.positional.len();
        Error::new(match () {
            () if min == max => format!("got {given} arguments, want {min}"),
            () if given < min => format!("got {given} arguments, want at least {min}"),
            () => format!("got {given} arguments, want at most {max}"),
        })
    }
}

#[cold]
fn unknown_keyword(name: &Text, known: &[&str]) -> Error {
    let error = Error::new(format!("unexpected keyword argument \"{name}\"")).suggesting(&name.to_str_lossy(), known);
    if known.is_empty() || !error.help.is_empty() {
        return error;
    }
    error.with_help(format!("it takes {}", known.join(", ")))
}
