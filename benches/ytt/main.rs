//! Times the engine beside ytt, in turns, and checks that the outputs agree.
//!
//! `cargo bench --bench ytt -- FOLDER...` takes folders of cases in the layout of the conformance suites. A case
//! named `stamp-*` is timed as a warm stamp, and any other as a whole process. `$YTT` is the path of the peer.

mod commands;
mod process;
mod stamps;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub struct Case {
    name: String,
    folder: PathBuf,
    arguments: Vec<String>,
}

fn cases(parent: &Path) -> Result<Vec<Case>> {
    let mut found = Vec::new();
    for entry in parent.read_dir().with_context(|| format!("cannot list {}", parent.display()))? {
        let (name, folder) = entry.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))?;
        if let Ok(arguments) = std::fs::read_to_string(folder.join("args")) {
            found.push(Case { name, folder, arguments: arguments.lines().map(String::from).collect() });
        }
    }
    found.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(found)
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let ytt = std::env::var("YTT").context("set YTT to the path of ytt")?;
    let mut all_stamps = Vec::new();
    for folder in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        let (stamps, packages) =
            cases(Path::new(&folder))?.into_iter().partition::<Vec<_>, _>(|case| case.name.starts_with("stamp-"));
        println!("\n## {folder}\n");
        commands::compare(&packages, &ytt)?;
        all_stamps.extend(stamps);
    }
    // Last, because a child's peak memory is never reported as less than this process has used.
    println!("\n## Warm stamps\n");
    stamps::compare(&all_stamps, &ytt)
}
