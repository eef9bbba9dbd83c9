//! Reads the controller's probes and metrics.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

use super::eventually;

/// A port on loopback that is free now.
pub fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

/// Waits for a GET to be answered with 200, and returns the response.
#[track_caller]
pub fn expect_http(address: SocketAddr, path: &str) -> String {
    let get = || -> io::Result<String> {
        let mut stream = TcpStream::connect(address)?;
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        Ok(response)
    };
    eventually(|| match get() {
        Ok(response) if response.starts_with("HTTP/1.1 200") => Ok(response),
        other => Err(format!("GET {path}: {other:?}")),
    })
}
