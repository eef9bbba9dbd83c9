//! URLs as Go reads and writes them. Libraries that follow the WHATWG standard normalise far more.

use std::net::Ipv6Addr;

use bstr::ByteSlice;
use overprint_starlark::{Error, Result};
use percent_encoding::AsciiSet;

use super::escape::{FRAGMENT, HOST, PATH, USER, decode, encode, has_only};

#[derive(Default)]
pub(super) struct Url<'a> {
    scheme: Vec<u8>,
    pub user: Option<User>,
    /// Decoded, with its port.
    host: Vec<u8>,
    /// Whether a scheme is followed by `//`.
    has_slashes: bool,
    /// As it is written out. In `mailto:x`, it is the `x`.
    path: Vec<u8>,
    query: Option<&'a [u8]>,
    fragment: Vec<u8>,
}

pub(super) struct User {
    pub name: Vec<u8>,
    pub password: Option<Vec<u8>>,
}

fn split<'a>(text: &'a [u8], mark: &str) -> (&'a [u8], Option<&'a [u8]>) {
    text.split_once_str(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

impl<'a> Url<'a> {
    pub fn parse(text: &'a [u8]) -> Result<Self> {
        let (text, fragment) = split(text, "#");
        if text.iter().any(u8::is_ascii_control) {
            return Err(Error::new("invalid control character in URL"));
        }
        let (mut rest, query) = split(text, "?");
        let fragment = respell(fragment.unwrap_or_default(), &FRAGMENT)?;
        let mut url = Self { query, fragment, ..Self::default() };
        if let (scheme, Some(after)) = split(rest, ":")
            && scheme.first().is_some_and(u8::is_ascii_alphabetic)
            && scheme.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
        {
            (url.scheme, rest) = (scheme.to_ascii_lowercase(), after);
            if !rest.starts_with(b"/") {
                return Ok(Self { path: rest.into(), ..url });
            }
        } else if starts_like_a_scheme(rest) {
            return Err(Error::new("the scheme is missing, or is not a name"));
        }
        if let Some(after) = rest.strip_prefix(b"//").filter(|after| !url.scheme.is_empty() || !after.starts_with(b"/"))
        {
            let authority;
            (authority, rest) = after.split_at(after.find_byte(b'/').unwrap_or(after.len()));
            let (user, host) =
                authority.rsplit_once_str("@").map_or((None, authority), |(user, host)| (Some(user), host));
            url.has_slashes = !url.scheme.is_empty();
            url.host = parse_host(host)?;
            url.user = user.map(User::parse).transpose()?;
        }
        url.path = if rest == b"*" { rest.into() } else { respell(rest, &PATH)? };
        if url.scheme.is_empty() && starts_like_a_scheme(&url.path) {
            url.path.splice(..0, *b"./");
        }
        Ok(url)
    }

    pub fn hostname(&self) -> &[u8] {
        let port = self.host.rsplit_once_str(":").filter(|(_, port)| port.iter().all(u8::is_ascii_digit));
        let name = port.map_or(&self.host[..], |(name, _)| name);
        name.strip_prefix(b"[").and_then(|name| name.strip_suffix(b"]")).unwrap_or(name)
    }

    pub fn written(&self) -> Vec<u8> {
        let mut out = self.scheme.clone();
        out.extend((!self.scheme.is_empty()).then_some(b':'));
        if !self.host.is_empty() || self.user.is_some() || (self.has_slashes && !self.path.is_empty()) {
            let user = self.user.as_ref().map(|user| user.written() + "@").unwrap_or_default();
            out.extend(format!("//{user}{}", encode(&self.host, &HOST)).bytes());
        }
        out.extend(&self.path);
        for (mark, part) in [(b'?', self.query), (b'#', Some(&self.fragment[..]).filter(|part| !part.is_empty()))] {
            if let Some(part) = part {
                out.push(mark);
                out.extend(part);
            }
        }
        out
    }
}

impl User {
    fn parse(text: &[u8]) -> Result<Self> {
        if !has_only(text, b":!$&'()*+,;=%@") {
            return Err(Error::new("invalid character in the user name or password")
                .with_help("encode it with `url.path_segment_encode`"));
        }
        let (name, password) = split(text, ":");
        Ok(Self { name: decode(name)?, password: password.map(decode).transpose()? })
    }

    pub fn written(&self) -> String {
        [&self.name].into_iter().chain(&self.password).map(|part| encode(part, &USER)).collect::<Vec<_>>().join(":")
    }
}

fn starts_like_a_scheme(path: &[u8]) -> bool {
    split(path, "/").0.contains(&b':')
}

/// Keeps a path or a fragment as written, unless something in it has to be escaped.
fn respell(text: &[u8], part: &'static AsciiSet) -> Result<Vec<u8>> {
    let decoded = decode(text)?;
    Ok(if has_only(text, b"!$&'()*+,;=:@[]%/?") { text.into() } else { encode(&decoded, part).into() })
}

fn parse_host(text: &[u8]) -> Result<Vec<u8>> {
    let (name, port) = match text.strip_prefix(b"[") {
        Some(bracketed) => {
            let (literal, port) = bracketed.rsplit_once_str("]").ok_or_else(|| Error::new("missing ']' in host"))?;
            let (address, zone) = split(literal, "%25");
            if zone == Some(b"") || address.to_str_lossy().parse::<Ipv6Addr>().is_err() {
                return Err(Error::new("invalid IPv6 address in host"));
            }
            (address, port)
        }
        None => text.split_at(text.rfind_byte(b':').unwrap_or(text.len())),
    };
    if !port.is_empty() && !port.strip_prefix(b":").is_some_and(|digits| digits.iter().all(u8::is_ascii_digit)) {
        return Err(Error::new("invalid port after host"));
    }
    let is_allowed = |byte: &u8| !byte.is_ascii() || has_only(&[*byte], b"!$&'()*+,;=:[]<>\"%");
    let escapes_ascii = name.split_str("%").skip(1).any(|code| code < b"8".as_slice() && !code.starts_with(b"25"));
    if escapes_ascii || name.contains(&b'[') || !text.iter().all(is_allowed) {
        return Err(Error::new("invalid character in host name"));
    }
    decode(text)
}
