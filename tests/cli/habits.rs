//! What kubectl's users expect of every command.

use std::process::Command;

use crate::support::{folder_with, overprint};

const BINARY: &str = env!("CARGO_BIN_EXE_overprint");

#[test]
fn every_commands_help_has_an_example() {
    let help = overprint(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() > 5 && help.contains("\nExample"), "{help}");
    for command in commands {
        assert!(overprint(&[command, "--help"]).stdout.contains("\nExample"), "{command} has no example");
    }
}

#[test]
fn a_link_makes_it_a_kubectl_plugin() {
    let folder = folder_with(&[]);
    let link = folder.path().join("kubectl-overprint");
    std::os::unix::fs::symlink(BINARY, &link).unwrap();
    let help = String::from_utf8(Command::new(link).args(["render", "--help"]).output().unwrap().stdout).unwrap();
    assert!(help.contains("Usage: kubectl overprint render"), "{help}");
}

#[test]
fn no_color_outweighs_a_terminal() {
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = Command::new(BINARY);
        let output = command.args(["lint", "-f", "tests/data/faulty"]).env_clear().envs(variables.to_vec()).output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert!(!has_colour(&[]));
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(overprint(&["completion", shell]).stdout.contains("set-output"), "{shell}");
    }
}
