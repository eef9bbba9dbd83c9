//! Running a program and measuring it.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// Streams the output into `sink`, so that this process stays small.
pub fn run(command: &mut Command, sink: &mut impl io::Write) -> Result<Cost> {
    let start = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .with_context(|| format!("cannot run {command:?}"))?;
    io::copy(&mut child.stdout.take().context("no output")?, sink)?;
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{:?} failed: {}", command.get_program(), ended.status);
    Ok(Cost { wall: start.elapsed(), cpu: ended.rusage.utime + ended.rusage.stime, peak_bytes: ended.rusage.maxrss })
}

pub fn median<T: Ord + Copy + Default>(samples: impl IntoIterator<Item = T>) -> T {
    let mut samples = Vec::from_iter(samples);
    samples.sort_unstable();
    samples.get(samples.len() / 2).copied().unwrap_or_default()
}
