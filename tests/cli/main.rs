//! Runs the binary as users do, with no cluster.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod crds;
mod explain;
mod habits;
mod lint;
mod manual;
mod render;
mod replace;
mod replace_against_kustomize;
mod support;
mod test;
mod ytt;
