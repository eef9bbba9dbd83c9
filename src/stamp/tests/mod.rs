//! Whole passes over owners, against a store in memory. The tests in `tests/cluster` use a real API server.

mod choosing;
mod context;
mod finishing;
mod health;
mod layers;
mod orphans;
mod runnables;
mod runs;
mod steps;
mod world;
