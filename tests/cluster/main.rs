//! Tests against a real API server, one module per behaviour. `support` says how to write one.

// Clippy allows these inside `#[test]` functions, but does not know that helpers are tests too.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

pub mod support;

mod admission;
mod chart;
mod commands;
mod conformance;
mod controller;
mod examples;
mod faults;
mod takeover;
mod tenancy;
mod tokens;
