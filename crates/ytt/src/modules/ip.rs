//! `@ytt:ip`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use overprint_starlark::{Args, Builtin, Error, Result, Thread, Value};

use super::record::{Record, getter};
use super::{Module, only_string};

const COST: usize = 400;

pub(super) static IP: Module = Module {
    name: "ip",
    functions: &[Builtin::new("ip.parse_addr", parse_addr), Builtin::new("ip.parse_cidr", parse_cidr)],
    values: &[],
};

static IS_IPV4: Builtin = Builtin::new("ip.addr.is_ipv4", getter);
static IS_IPV6: Builtin = Builtin::new("ip.addr.is_ipv6", getter);
static ADDR_STRING: Builtin = Builtin::new("ip.addr.string", getter);
static NET_ADDR: Builtin = Builtin::new("ip.net.addr", getter);
static NET_STRING: Builtin = Builtin::new("ip.net.string", getter);

fn parse_addr(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = only_string(args)?;
    thread.budget.spend(COST + text.len())?;
    let text = text.to_str_lossy();
    text.parse().map(address).map_err(|_| Error::new("invalid IP address").with_subject(text))
}

fn parse_cidr(thread: &mut Thread, _: &Value, args: Args<'_>) -> Result<Value> {
    let text = only_string(args)?;
    thread.budget.spend(3 * COST + text.len())?;
    let text = text.to_str_lossy();
    let (host, first, prefix) = network(&text).ok_or_else(|| Error::new("invalid CIDR address").with_subject(text))?;
    let written = Value::from(format!("{first}/{prefix}"));
    let fields = [("addr", address(first).bind(&NET_ADDR)), ("string", written.bind(&NET_STRING))];
    Ok(Value::tuple(vec![address(host), Record::value("@ytt:ip.net", fields)]))
}

/// The address as written, the first of its network, and the length of their prefix.
fn network(text: &str) -> Option<(IpAddr, IpAddr, u32)> {
    let (host, prefix) = text.split_once('/').filter(|(_, prefix)| !prefix.starts_with('+'))?;
    let (host, prefix) = (host.parse().ok()?, prefix.parse().ok()?);
    let host_bits = width(host).checked_sub(prefix)?;
    let mask = u128::MAX.checked_shl(host_bits).unwrap_or(0);
    let first = match host {
        IpAddr::V4(host) => Ipv4Addr::from_bits(host.to_bits() & mask as u32).into(),
        IpAddr::V6(host) => Ipv6Addr::from_bits(host.to_bits() & mask).to_canonical(),
    };
    Some((host, first, width(first) - host_bits))
}

fn width(address: IpAddr) -> u32 {
    if address.is_ipv4() { Ipv4Addr::BITS } else { Ipv6Addr::BITS }
}

fn address(address: IpAddr) -> Value {
    let address = address.to_canonical();
    let fields = [
        ("is_ipv4", Value::from(address.is_ipv4()).bind(&IS_IPV4)),
        ("is_ipv6", Value::from(address.is_ipv6()).bind(&IS_IPV6)),
        ("string", Value::from(address.to_string()).bind(&ADDR_STRING)),
    ];
    Record::value("@ytt:ip.addr", fields)
}
