//! Overprint stamps Kubernetes objects from layered supply-chain templates.

pub mod admission;
pub mod api;
pub mod cli;
pub mod controller;
pub mod live;
pub mod offline;
pub mod stamp;
