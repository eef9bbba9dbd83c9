//! `@ytt:url`.

mod escape;
mod parts;

use std::collections::BTreeMap;

use bstr::ByteSlice;
use overprint_starlark::{Args, Budget, Builtin, Error, Result, Thread, Value};
use overprint_yaml::Node;

use self::escape::{SEGMENT, decode, decode_query, encode, encode_query};
use self::parts::{Url, User};
use super::record::{Record, getter};
use super::{Module, only_string};
use crate::convert::{to_node, to_plain};

pub(super) static URL: Module = Module {
    name: "url",
    functions: &[
        Builtin::new("url.parse", parse),
        Builtin::new("url.path_segment_decode", |thread, _, args| decode(paid(thread, args)?).map(Value::from)),
        Builtin::new("url.path_segment_encode", |thread, _, args| Ok(encode(paid(thread, args)?, &SEGMENT).into())),
        Builtin::new("url.query_param_value_decode", |thread, _, args| {
            decode_query(paid(thread, args)?).map(Value::from)
        }),
        Builtin::new("url.query_param_value_encode", |thread, _, args| Ok(encode_query(paid(thread, args)?).into())),
        Builtin::new("url.query_params_decode", decode_params),
        Builtin::new("url.query_params_encode", encode_params),
    ],
    values: &[],
};

static STRING: Builtin = Builtin::new("url.value.string", getter);
static HOSTNAME: Builtin = Builtin::new("url.value.hostname", getter);
static USER_STRING: Builtin = Builtin::new("url.user.string", getter);
/// Its receiver is the text of the URL without its user, and the host name.
static WITHOUT_USER: Builtin = Builtin::new("url.value.without_user", |thread, anonymous, args| {
    args.required::<0>()?;
    thread.budget.spend(64)?;
    let parts = anonymous.to_vec(&thread.budget)?;
    Ok(url_value(Value::None, parts[0].clone(), parts[0].clone(), parts[1].clone()))
});

fn pay(budget: &Budget, length: usize) -> Result<()> {
    budget.check_memory(12 * length)?;
    budget.spend(32 + 6 * length)
}

fn paid<'a>(thread: &Thread, args: Args<'a>) -> Result<&'a [u8]> {
    let text = only_string(args)?;
    pay(&thread.budget, text.len()).map(|()| text.as_bytes())
}

fn parse(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = only_string(args)?;
    pay(&thread.budget, 64 + 3 * text.len())?;
    let mut url = Url::parse(text).map_err(|error| error.with_subject(text.to_str_lossy()))?;
    let written = url.written().into();
    let user = url.user.take().map_or(Value::None, user_value);
    Ok(url_value(user, written, url.written().into(), url.hostname().into()))
}

fn url_value(user: Value, written: Value, anonymous: Value, hostname: Value) -> Value {
    let fields = [
        ("user", user),
        ("without_user", Value::tuple(vec![anonymous, hostname.clone()]).bind(&WITHOUT_USER)),
        ("string", written.bind(&STRING)),
        ("hostname", hostname.bind(&HOSTNAME)),
    ];
    Record::value("@ytt:url.value", fields)
}

fn user_value(user: User) -> Value {
    let written = Value::from(user.written()).bind(&USER_STRING);
    let password = user.password.map_or(Value::None, Value::from);
    Record::value("@ytt:url.user", [("name", user.name.into()), ("password", password), ("string", written)])
}

fn decode_params(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = paid(thread, args)?;
    let pairs = || text.split(|byte| matches!(byte, b'&' | b';')).filter(|pair| !pair.is_empty());
    thread.budget.allocate(pairs().count() * 1024)?;
    let mut params = BTreeMap::<Vec<u8>, Vec<Node>>::new();
    for pair in pairs() {
        let (name, value) = pair.split_once_str("=").unwrap_or((pair, b""));
        params.entry(decode_query(name)?).or_default().push(Node::Str(decode_query(value)?.into()));
    }
    let params = params.into_iter().map(|(name, values)| (Node::Str(name.into()), Node::seq(values)));
    to_plain(&thread.budget, &Node::map(params))
}

fn encode_params(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let [params] = args.required()?;
    let params = to_node(&thread.budget, params)?;
    let wrong = |expected: &str, node: &Node| Error::new(format!("expected {expected}, but was {}", node.type_name()));
    let mut entries: Vec<_> = params.as_map().ok_or_else(|| wrong("a map", &params))?.iter().collect();
    thread.budget.spend(32 * entries.len())?;
    entries.sort_by_key(|entry| entry.key.as_text());
    let mut out = String::new();
    for entry in entries {
        let name = entry.key.as_text().ok_or_else(|| wrong("each key to be a string", &entry.key))?;
        let values = &entry.item.value;
        for item in values.as_seq().ok_or_else(|| wrong("each value to be an array", values))?.iter() {
            let value = item.value.as_text().ok_or_else(|| wrong("each item to be a string", &item.value))?;
            pay(&thread.budget, name.len() + value.len())?;
            thread.budget.check_memory(3 * out.len())?;
            out.extend([if out.is_empty() { "" } else { "&" }, &encode_query(name), "=", &encode_query(value)]);
        }
    }
    Ok(out.into())
}
