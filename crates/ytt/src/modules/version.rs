//! `@ytt:version`.

use overprint_starlark::{Args, Builtin, Error, Result, Thread, Value};
use semver::Version;

use super::{Module, only_string};
use crate::YTT_VERSION;

pub(super) static VERSION: Module =
    Module { name: "version", functions: &[Builtin::new("version.require_at_least", require_at_least)], values: &[] };

fn require_at_least(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let required = only_string(args)?.to_str_lossy();
    thread.budget.spend(32 + required.len())?;
    let parse = |text: &str| {
        Version::parse(text).map_err(|_| Error::new("the version must be written as X.Y.Z").with_subject(text))
    };
    if parse(YTT_VERSION)?.cmp_precedence(&parse(&required)?).is_lt() {
        return Err(Error::new(format!(
            "ytt version {YTT_VERSION} does not meet the minimum required version {required}"
        )));
    }
    Ok(Value::None)
}
