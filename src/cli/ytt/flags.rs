//! ytt's flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction};
use clap_complete::Shell;

use crate::cli::explain::View;
use crate::cli::limits::LimitArgs;

/// Render ytt templates, as the ytt command does
#[derive(clap::Parser)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true, mut_args = go_style)]
#[command(after_help = "Examples:
  overprint ytt -f config/ -v replicas=3
  overprint ytt -f base.yml -f overlay.yml --data-values-file prod.yml
  ln -s \"$(command -v overprint)\" ~/bin/ytt    # a drop-in for scripts")]
pub struct Args {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    /// Print the version of ytt that this matches
    #[arg(long)]
    pub(super) version: bool,
    #[command(flatten)]
    pub(super) template: Template,
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// The same as giving no command
    #[command(args_override_self = true, mut_args = go_style)]
    #[command(after_help = "Example:\n  overprint ytt template -f config/")]
    Template(Box<Template>),
    /// Print YAML files in one layout, with their comments
    #[command(args_override_self = true, mut_args = go_style)]
    #[command(after_help = "Example:\n  overprint ytt fmt -f template.yml")]
    Fmt {
        /// A file, a folder, an http(s) URL, or - for standard input
        #[arg(short, long, value_name = "PATH")]
        file: Vec<OsString>,
        /// Refuse unquoted scalars whose type a reader could mistake
        #[arg(short, long)]
        strict: bool,
        /// Has no effect
        #[arg(long)]
        debug: bool,
    },
    /// Print the version of ytt that this matches
    #[command(after_help = "Example:\n  overprint ytt version")]
    Version,
    /// Print a completion script for a link named ytt
    #[command(after_help = "Example:\n  source <(ytt completion bash)")]
    Completion { shell: Shell },
}

/// As in Go's flag parser, a switch may be written `--strict=false`, and a value may start with a dash.
pub(super) fn go_style(arg: Arg) -> Arg {
    match arg.get_action() {
        ArgAction::SetTrue => arg
            .action(ArgAction::Set)
            .value_parser(BoolishValueParser::new())
            .num_args(0..=1)
            .require_equals(true)
            .value_name("BOOL")
            .default_value("false")
            .default_missing_value("true")
            .hide_default_value(true)
            .hide_possible_values(true),
        ArgAction::Set | ArgAction::Append => arg.allow_hyphen_values(true),
        _ => arg,
    }
}

#[derive(clap::Args)]
pub(super) struct Template {
    /// A file, a folder, an http(s) URL, or - for standard input; NAME=PATH renames a file
    #[arg(short, long, value_name = "PATH")]
    pub file: Vec<OsString>,
    /// Change how files are treated; KEY is path, type, exclude, for-output or exclusive-for-output
    #[arg(long, value_name = "PATTERN:KEY=VALUE")]
    pub file_mark: Vec<String>,
    /// Take the files as {"files": [{"name": ..., "data": ...}]}
    #[arg(long, value_name = "JSON")]
    pub bulk_in: Option<String>,
    #[command(flatten)]
    pub symlinks: Symlinks,
    /// Allow comments that start with neither #@ nor #!
    #[arg(long)]
    pub ignore_unknown_comments: bool,
    /// Let a repeated key override the earlier one
    #[arg(long)]
    pub implicit_map_key_overrides: bool,
    /// Refuse unquoted scalars whose type a reader could mistake
    #[arg(short, long)]
    pub strict: bool,
    /// Print the files and data values to standard error first
    #[arg(long)]
    pub debug: bool,

    #[command(flatten, next_help_heading = "Data values (a prefix such as @lib: sends them to a library)")]
    pub values: ValueFlags,
    /// Skip validations, but not type checks
    #[arg(long)]
    pub dangerous_data_values_disable_validation: bool,

    /// yaml, json or pos; also openapi-v3, for --data-values-schema-inspect
    #[arg(short, long, value_name = "FORMAT", value_delimiter = ',', help_heading = "Output")]
    pub output: Vec<String>,
    /// Write one file per template into this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub output_files: Option<PathBuf>,
    /// The same, after deleting the folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub dangerous_emptied_output_directory: Option<PathBuf>,
    /// Print the output files, or the error, as JSON
    #[arg(long, help_heading = "Output")]
    pub bulk_out: bool,
    /// Print the paths of the input files instead
    #[arg(long, help_heading = "Output")]
    pub files_inspect: bool,
    /// Print the final data values instead
    #[arg(long, help_heading = "Output")]
    pub data_values_inspect: bool,
    /// Print the schema of the data values instead; needs -o openapi-v3
    #[arg(long, help_heading = "Output")]
    pub data_values_schema_inspect: bool,
    /// Print the documents with, beside each field, the file and line that last set it
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub view: View,

    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Default, clap::Args)]
pub(super) struct Symlinks {
    /// Follow symbolic links that lead below this path
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    pub allow_symlink_destination: Vec<PathBuf>,
    /// Follow all symbolic links
    #[arg(long)]
    pub dangerous_allow_all_symlink_destinations: bool,
}

/// In the order in which they apply.
#[derive(clap::Args)]
pub(super) struct ValueFlags {
    /// Plain YAML from a file, a folder, a URL or -
    #[arg(long, value_name = "PATH")]
    pub data_values_file: Vec<OsString>,
    /// Strings from the environment: PREFIX_a__b sets a.b
    #[arg(long, value_name = "PREFIX")]
    pub data_values_env: Vec<OsString>,
    /// The same, parsed as YAML
    #[arg(long, value_name = "PREFIX")]
    pub data_values_env_yaml: Vec<OsString>,
    /// A string
    #[arg(short = 'v', long, value_name = "KEY=VALUE")]
    pub data_value: Vec<OsString>,
    /// A value parsed as YAML
    #[arg(long, value_name = "KEY=YAML")]
    pub data_value_yaml: Vec<OsString>,
    /// The content of a file, a URL or -, as a string
    #[arg(long, value_name = "KEY=PATH")]
    pub data_value_file: Vec<OsString>,
}
