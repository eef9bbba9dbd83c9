//! `overprint ytt` beside ytt, as whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::Case;
use crate::process::{Cost, median, run};

const ROUNDS: usize = 15;
/// The peer gets no further turn on a case once it has had this long.
const PEER_ALLOWANCE: Duration = Duration::from_secs(3);

pub fn compare(cases: &[Case], ytt: &str) -> Result<()> {
    // Both run as installed copies. A file that a linker has just written is cached in larger pieces, and each
    // counts in full towards the memory of a process that touches it.
    let folder = tempfile::tempdir()?;
    let programs = ["peer", "overprint"].map(|name| folder.path().join(name));
    for (program, copy) in [ytt, env!("CARGO_BIN_EXE_overprint")].iter().zip(&programs) {
        std::fs::copy(program, copy).with_context(|| format!("cannot copy {program}"))?;
    }
    println!("| Case | ytt CPU | Overprint CPU | Faster | ytt memory | Overprint memory |\n|---|--:|--:|--:|--:|--:|");
    let mut logarithms = 0.0;
    for case in cases {
        let [peer, ours] = measure(case, &programs).with_context(|| case.name.clone())?;
        let cpu = |costs: &[Cost]| median(costs.iter().map(|cost| cost.cpu)).as_secs_f64() * 1e3;
        let memory = |costs: &[Cost]| median(costs.iter().map(|cost| cost.peak_bytes)) as f64 / f64::from(1 << 20);
        let (name, speed_up) = (&case.name, cpu(&peer) / cpu(&ours));
        print!("| {name} | {:.1} ms | {:.1} ms | {speed_up:.1}x ", cpu(&peer), cpu(&ours));
        println!("| {:.1} MiB | {:.1} MiB |", memory(&peer), memory(&ours));
        logarithms += speed_up.ln();
    }
    println!("\nGeometric mean: {:.1}x", (logarithms / cases.len() as f64).exp());
    Ok(())
}

fn measure(case: &Case, [ytt, overprint]: &[PathBuf; 2]) -> Result<[Vec<Cost>; 2]> {
    let turn = |program: &Path, prefix: &[&str]| {
        let mut command = Command::new(program);
        command.args(prefix).args(&case.arguments).current_dir(&case.folder).stdin(Stdio::null());
        let mut digest = Sha256::new();
        run(&mut command, &mut digest).map(|cost| (cost, digest.finalize()))
    };
    let (mut peer, mut ours) = (Vec::<Cost>::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (cost, output) = turn(overprint, &["ytt"])?;
        ours.push(cost);
        if peer.iter().map(|cost| cost.wall).sum::<Duration>() < PEER_ALLOWANCE {
            let (cost, expected) = turn(ytt, &[])?;
            ensure!(output == expected, "the outputs differ");
            peer.push(cost);
        }
    }
    Ok([peer, ours])
}
