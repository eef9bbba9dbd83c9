//! Tests that need the conformance suites, in the folder that `CONFORMANCE` names.

mod catalog;
mod migration;

fn path(relative: &str) -> String {
    format!("{}/{relative}", std::env::var("CONFORMANCE").expect("`make conformance` sets CONFORMANCE"))
}
