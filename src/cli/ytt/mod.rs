//! `overprint ytt`, which is also what a link named `ytt` runs.

mod bulk;
mod explain;
mod flags;
mod inputs;
mod marks;
mod output;
mod positions;
mod values;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::bail;
use clap::{CommandFactory, Parser};
use overprint_yaml::{Item, Node};
use overprint_ytt::{Diagnostic, ErrorKind, File, FileKind, Limits, Options, Program, Rendering, Request, YTT_VERSION};

pub use flags::Args;

use self::flags::{Command, Symlinks, Template};
use self::inputs::Reader;
use self::output::Format;
use super::terminal;

/// Parses on its own, because scripts expect ytt's exit code for a bad flag.
pub fn main(name: &'static str, arguments: impl Iterator<Item = OsString>) -> anyhow::Result<ExitCode> {
    match Args::try_parse_from([name.into()].into_iter().chain(arguments)) {
        Ok(args) => run(args),
        Err(error) => {
            error.print()?;
            Ok(if error.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let outcome = match args.command {
        _ if args.version => version(),
        Some(Command::Version) => version(),
        Some(Command::Completion { shell }) => super::completion::print(shell, Args::command(), "ytt"),
        Some(Command::Fmt { file, strict, .. }) => fmt(&file, strict),
        Some(Command::Template(flags)) => template(&flags),
        None => template(&args.template),
    };
    match outcome.map_err(anyhow::Error::downcast::<Diagnostic>) {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(Ok(diagnostic)) => {
            write!(anstream::stderr(), "{}", diagnostic.terminal(true))?;
            if matches!(diagnostic.kind(), ErrorKind::OutOfFuel | ErrorKind::LimitExceeded) {
                terminal::note("the --render-* flags raise the limits; see --help");
            }
            Ok(ExitCode::FAILURE)
        }
        Err(Err(other)) => Err(other),
    }
}

fn version() -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "ytt version {YTT_VERSION}")?)
}

fn fmt(paths: &[OsString], strict: bool) -> anyhow::Result<()> {
    let files = Reader::new(&Symlinks::default()).inputs(paths)?;
    let formatted = overprint_ytt::format(&Program::new(files, Options { strict, ..Options::default() }))?;
    Ok(io::stdout().write_all(formatted.as_bytes())?)
}

/// What a run has to show.
enum Outcome {
    Rendered(Rendering),
    /// The answer to one of the `--...-inspect` flags.
    Inspected(Node),
}

fn template(flags: &Template) -> anyhow::Result<()> {
    let format = Format::chosen(flags)?;
    let mut reader = Reader::new(&flags.symlinks);
    let files = match &flags.bulk_in {
        Some(json) => bulk::files(json)?,
        None => reader.inputs(&flags.file)?,
    };
    let mut files = marks::apply(files, &flags.file_mark)?;
    let values = values::gather(&flags.values, &mut reader, &mut files)?;
    let options = Options {
        ignore_unknown_comments: flags.ignore_unknown_comments,
        implicit_map_key_overrides: flags.implicit_map_key_overrides,
        strict: flags.strict,
        skip_validation: flags.dangerous_data_values_disable_validation,
        ..Options::default()
    };
    let program = Program::new(files, options);
    let request = Request { values, limits: flags.limits.over(Limits::CLI), print: Some(print), ..Request::default() };
    warn_of_upper_case_extensions(&program);
    if flags.debug {
        debug(&program, &request);
    }
    if flags.explain || flags.view.field.is_some() || flags.view.matches {
        return explain::print(&program, request, &flags.view);
    }
    let outcome = evaluate(flags, &program, &request);
    match (&outcome, flags.dangerous_emptied_output_directory.as_ref().or(flags.output_files.as_ref())) {
        _ if flags.bulk_out => bulk::print(&program, &outcome)?,
        (Err(diagnostic), _) => bail!(diagnostic.clone()),
        (Ok(Outcome::Rendered(rendering)), Some(folder)) => {
            let empty_first = flags.dangerous_emptied_output_directory.is_some();
            output::write_folder(&output::files(&program, rendering), folder, empty_first)?;
        }
        (Ok(Outcome::Inspected(_)), Some(_)) => {}
        (Ok(Outcome::Rendered(rendering)), None) => {
            format.print(&program, rendering.documents())?;
            if !rendering.texts.is_empty() {
                terminal::warning("text templates are not printed; use --output-files to get their output");
            }
        }
        (Ok(Outcome::Inspected(node)), None) => {
            let document = Item::from(node.clone());
            let is_empty = node.is_null() || (node.is_collection() && node.children().next().is_none());
            format.print(&program, [&document].into_iter().filter(|_| !is_empty))?;
        }
    }
    // The process is about to end, and freeing a large tree node by node takes as long as printing it.
    std::mem::forget((outcome, program));
    Ok(())
}

fn evaluate(flags: &Template, program: &Program, request: &Request) -> Result<Outcome, Diagnostic> {
    if flags.files_inspect {
        Ok(Outcome::Inspected(Node::seq(program.root_files().map(|file| file.path.as_str()))))
    } else if flags.data_values_schema_inspect {
        program.openapi(request).map(Outcome::Inspected)
    } else if flags.data_values_inspect {
        program.data_values(request).map(Outcome::Inspected)
    } else {
        program.render(request).map(Outcome::Rendered)
    }
}

/// ytt passes over `app.YAML` in silence.
fn warn_of_upper_case_extensions(program: &Program) {
    let is_passed_over = |file: &&File| {
        FileKind::of(&file.path) == FileKind::Data
            && file.kind == FileKind::Data
            && FileKind::of(&file.path.to_lowercase()).is_yaml()
    };
    for file in program.root_files().filter(is_passed_over) {
        let path = terminal::one_line(&file.path);
        terminal::warning(format_args!("'{path}' is not rendered, because its extension is not in lower case"));
    }
}

fn print(line: &[u8]) {
    // With standard error closed there is nobody to tell.
    let _ = io::stderr().write_all(&[line, b"\n"].concat());
}

fn debug(program: &Program, request: &Request) {
    for (_, file) in program.files().filter(|(_, file)| !file.path.is_empty()) {
        terminal::note(format_args!("file {}: {:?}", terminal::one_line(&file.path), file.kind));
    }
    if let Ok(values) = program.data_values(request) {
        terminal::note(format_args!("data values:\n{}", overprint_yaml::to_yaml(&values)));
    }
}
