//! Each file in `cases/` is one run. A line `=== PATH` starts one of its input files, and what stands before the
//! first is a remark. The snapshot beside it has the output, or the error in both its forms, and any warnings.

use overprint_ytt::{File, Options, Program, Request};

fn files(case: &str) -> Vec<File> {
    let case = format!("\n{case}");
    let mut parts = case.strip_suffix('\n').unwrap().split("\n=== ").skip(1).peekable();
    assert!(parts.peek().is_some(), "the case has no files");
    let file = |part: &str| {
        let (path, content) = part.split_once('\n').unwrap();
        File::new(path, format!("{content}\n"))
    };
    parts.map(file).collect()
}

#[test]
fn each_case_gives_its_snapshot() {
    insta::glob!("..", "cases/**/*.case", |path| {
        let program = Program::new(files(&std::fs::read_to_string(path).unwrap()), Options::default());
        let mut result = crate::yaml(&program, &Request::default())
            .unwrap_or_else(|error| format!("{}\nshort: {}\n", error.terminal(false), error.short()));
        result.extend(program.warnings().iter().map(|warning| warning.terminal(false)));
        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::with_settings!({
            snapshot_path => path.parent().unwrap(),
            snapshot_suffix => "",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name, result) });
    });
}
