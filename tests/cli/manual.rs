//! The examples in the docs do what the docs say.

use similar::{ChangeTag, TextDiff};

use crate::support::{ROOT, folder_with, overprint_in, read};

/// A page's fenced blocks, each as its language and its text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

#[test]
fn each_recipe_of_the_cookbook_changes_what_it_shows() {
    let page = read("docs/cookbook.md");
    let blocks = blocks(&page);
    let files: Vec<_> = blocks.iter().filter_map(|(_, text)| text.strip_prefix("# ")?.split_once('\n')).collect();
    let folder = folder_with(&files);
    let run = |command: &str| {
        let run = overprint_in(&folder, &command.split(' ').collect::<Vec<_>>(), "");
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{command}: {}", run.stdout);
        run.stdout
    };
    let base = run("render -f base.yaml");
    let changes: Vec<_> = blocks.iter().filter(|(language, _)| *language == "diff").collect();
    assert_eq!(changes.len(), files.len() - 1);
    for ((name, _), (_, expected)) in files[1..].iter().zip(changes) {
        let changed = run(&format!("render -f base.yaml -f {name}"));
        let difference = TextDiff::from_lines(&base, &changed);
        let lines = difference.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
        assert_eq!(lines.map(|line| format!("{}{line}", line.tag())).collect::<String>(), *expected, "{name}");
        run(&format!("lint --strict -f base.yaml -f {name}"));
    }
    for (command, expected) in blocks.iter().filter_map(|(_, text)| text.strip_prefix("$ overprint ")?.split_once('\n'))
    {
        assert_eq!(run(command), expected, "{command}");
    }
}

#[test]
fn the_transcripts_in_the_cli_manual_print_what_it_shows() {
    let page = read("docs/cli.md");
    let transcripts: Vec<_> =
        blocks(&page).iter().filter_map(|(_, text)| text.strip_prefix("$ overprint ")?.split_once('\n')).collect();
    assert!(transcripts.len() > 2);
    for (command, expected) in transcripts {
        let run = overprint_in(format!("{ROOT}/tests/data/repo"), &command.split(' ').collect::<Vec<_>>(), "");
        assert_eq!(run.stdout + &run.stderr, expected, "{command}");
    }
}

#[test]
fn the_examples_of_the_reference_fit_the_crds_and_the_admission_rules() {
    for page in ["docs/layers.md", "docs/reference.md"].map(read) {
        for (_, example) in blocks(&page).into_iter().filter(|(language, _)| *language == "yaml") {
            let run = overprint_in(ROOT, &["lint", "-f", "-"], example);
            let is_fault = |line: &&str| line.starts_with("<stdin>") && !line.ends_with("[reference]");
            assert!(run.stderr.is_empty() && run.stdout.lines().find(is_fault).is_none(), "{run}");
        }
    }
}

#[test]
fn every_reason_is_in_the_reference() {
    let (reasons, page) = (read("src/api/reason.rs"), read("docs/reference-conditions.md"));
    for reason in reasons.split('"').skip(1).step_by(2) {
        assert!(page.contains(&format!("`{reason}`")), "{reason}");
    }
}
