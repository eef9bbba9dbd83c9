//! `@ytt:base64`, `@ytt:md5` and `@ytt:sha256`.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{DecodeError, Engine, alphabet};
use overprint_starlark::{Args, Builtin, Error, Result, Thread, Value};
use overprint_yaml::Text;
use sha2::Digest;

use super::{Module, flag, only_string};

pub(super) static BASE64: Module = Module {
    name: "base64",
    functions: &[
        Builtin::new("base64.decode", decode),
        Builtin::new("base64.encode", |thread, _, args| {
            base64_arguments(thread, args).map(|(text, engine)| engine.encode(text).into())
        }),
    ],
    values: &[],
};

pub(super) static MD5: Module =
    Module { name: "md5", functions: &[Builtin::new("md5.sum", sum::<md5::Md5>)], values: &[] };

pub(super) static SHA256: Module =
    Module { name: "sha256", functions: &[Builtin::new("sha256.sum", sum::<sha2::Sha256>)], values: &[] };

fn base64_arguments<'a>(thread: &Thread, args: Args<'a>) -> Result<(&'a Text, GeneralPurpose)> {
    let [text] = args.required()?;
    let [url, raw, strict] = args.keywords(["url", "raw", "strict"])?;
    let (text, is_raw) = (text.expect_str()?, flag(raw, false)?);
    thread.budget.allocate(1024 + 4 * text.len())?;
    let config = GeneralPurposeConfig::new()
        .with_encode_padding(!is_raw)
        .with_decode_padding_mode(if is_raw {
            DecodePaddingMode::RequireNone
        } else {
            DecodePaddingMode::RequireCanonical
        })
        .with_decode_allow_trailing_bits(!flag(strict, false)?);
    Ok((text, GeneralPurpose::new(if flag(url, false)? { &alphabet::URL_SAFE } else { &alphabet::STANDARD }, config)))
}

fn decode(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let (text, engine) = base64_arguments(thread, args)?;
    let joined: Vec<u8> = text.iter().copied().filter(|byte| !matches!(byte, b'\n' | b'\r')).collect();
    engine.decode(&joined).map(Value::from).map_err(|error| {
        let offset = match error {
            DecodeError::InvalidByte(offset, _) | DecodeError::InvalidLastSymbol(offset, _) => offset,
            DecodeError::InvalidLength(_) | DecodeError::InvalidPadding => joined.len() / 4 * 4,
        };
        Error::new(format!("illegal base64 data at input byte {offset}"))
    })
}

fn sum<D: Digest>(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = only_string(args)?;
    thread.budget.spend(64 + text.len())?;
    let hex = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    Ok(D::digest(text).iter().flat_map(|byte| [hex(byte >> 4), hex(byte & 0xf)]).collect::<Vec<u8>>().into())
}
