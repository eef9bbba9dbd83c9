//! The results of the tests, for people and for CI.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;

use super::case::Passed;
use super::info::Test;
use crate::cli::terminal::{GREEN, RED, YELLOW, paint};

pub(super) struct Verdict {
    pub test: Test,
    pub result: Result<Passed, String>,
    pub duration: Duration,
}

/// On standard error and in this layout, as scripts written for cartotest expect it.
pub(super) fn print(verdicts: &[Verdict], verbose: bool, has_focus: bool, has_passed: bool) -> io::Result<()> {
    let mut out = anstream::stderr().lock();
    for Verdict { test, result, .. } in verdicts {
        match result {
            Ok(Passed::AsExpected) => writeln!(out, "{} {}", paint(GREEN, "PASS:"), test.folder.display())?,
            Ok(Passed::Updated(path)) => writeln!(out, "{} {}", paint(YELLOW, "UPDATED:"), path.display())?,
            Err(_) => {}
        }
    }
    for Verdict { test, result, .. } in verdicts {
        let Err(problem) = result else { continue };
        writeln!(out, "{} {}", paint(RED, "FAIL:"), test.folder.display())?;
        if let (true, Ok(info)) = (verbose, &test.info) {
            writeln!(out, "Name: {}\nDescription: {}", info.metadata.name, info.metadata.description)?;
        }
        for line in format!("Error: {problem}").lines() {
            match line.chars().next() {
                Some('-') => writeln!(out, "{}", paint(RED, line))?,
                Some('+') => writeln!(out, "{}", paint(GREEN, line))?,
                _ => writeln!(out, "{line}")?,
            }
        }
    }
    if has_focus {
        writeln!(out, "Only the tests with `focus: true` were run, which counts as a failure.")?;
    }
    writeln!(out, "{}", if has_passed { paint(GREEN, "PASS") } else { paint(RED, "FAIL") })
}

pub(super) fn write_junit(path: &Path, verdicts: &[Verdict]) -> anyhow::Result<()> {
    let (tests, failures) = (verdicts.len(), verdicts.iter().filter(|verdict| verdict.result.is_err()).count());
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    writeln!(xml, r#"<testsuite name="overprint" tests="{tests}" failures="{failures}">"#)?;
    for Verdict { test, result, duration } in verdicts {
        let (name, seconds) = (escape(&test.folder.display().to_string()), duration.as_secs_f64());
        write!(xml, r#"  <testcase classname="overprint" name="{name}" time="{seconds:.3}">"#)?;
        if let Err(problem) = result {
            let summary = escape(problem.lines().next().unwrap_or_default());
            write!(xml, r#"<failure message="{summary}">{}</failure>"#, escape(problem))?;
        }
        writeln!(xml, "</testcase>")?;
    }
    std::fs::write(path, xml + "</testsuite>\n").with_context(|| format!("cannot write {}", path.display()))
}

/// XML cannot hold most control characters at all, even escaped.
fn escape(text: &str) -> String {
    let is_forbidden = |character| matches!(character, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(is_forbidden, "\u{fffd}")
}
