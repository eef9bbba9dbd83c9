//! `overprint ytt` as scripts use it. Model-written; output that ytt also gives was compared with ytt 0.52.0.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Run, folder_with, overprint_in};

const SCHEMA: &str = "#@data/values-schema\n---\nname: shop\nreplicas: 1\n";
const APP: &str = "#@ load('@ytt:data', 'data')\n#@ if data.values.replicas > 1:\n--- #@ data.values\n#@ end\n";

fn ytt(folder: &TempDir, arguments: &str) -> Run {
    overprint_in(folder, &["ytt"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), "")
}

#[track_caller]
fn assert_prints(run: Run, expected: &str) {
    assert_eq!((run.code, &*run.stdout), (0, expected), "{}", run.stderr);
}

#[track_caller]
fn assert_refused(run: Run, cause: &str) {
    assert_eq!((run.code, &*run.stdout), (1, ""), "{}", run.stderr);
    assert!(run.stderr.contains(cause), "{}", run.stderr);
}

#[test]
fn a_link_named_ytt_is_ytt() {
    let folder = folder_with(&[("app.yml", "sum: #@ 1 + 1\n")]);
    let link = folder.path().join("ytt");
    symlink(env!("CARGO_BIN_EXE_overprint"), &link).unwrap();
    let run = |arguments: &[&str]| {
        let output = Command::new(&link).args(arguments).current_dir(&folder).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    assert_eq!(run(&["-fapp.yml"]), (0, "sum: 2\n".into()));
    assert_eq!(run(&["template", "--file=app.yml", "--strict=false", "-o", "json"]), (0, r#"{"sum":2}"#.into()));
    assert_eq!(run(&["version"]), (0, "ytt version 0.52.0\n".into()));
    assert_eq!(run(&[]), (0, String::new()));
    assert_eq!(run(&["--no-such-flag"]).0, 1);
    assert_eq!(run(&["stray"]).0, 1);
}

#[test]
fn files_as_users_save_them_render_as_clean_ones() {
    let savings: [fn(&str) -> String; 5] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.trim_end().into(),
        |text| format!("---\n{text}---\n"),
    ];
    for save in savings {
        let (schema, app, values) = (save(SCHEMA), save(APP), save("name: магазин\nreplicas: 3\n"));
        let folder = folder_with(&[("in/schema.yml", &schema), ("in/app.yml", &app), ("values.yml", &values)]);
        assert_prints(ytt(&folder, "-f in --data-values-file values.yml"), "name: магазин\nreplicas: 3\n");
    }
}

#[test]
fn a_values_file_pasted_from_a_page_is_refused_with_the_cause() {
    let folder =
        folder_with(&[("fenced.yml", "```yaml\nname: a\n```\n"), ("spaced.yml", "replicas: 2\nname:\u{a0}a\n")]);
    assert_refused(ytt(&folder, "--data-values-file fenced.yml"), "Markdown fence");
    assert_refused(ytt(&folder, "--data-values-file spaced.yml"), "non-breaking space");
}

#[test]
fn a_file_that_is_passed_over_for_its_extension_is_named() {
    let run = ytt(&folder_with(&[("app.YAML", "a: 1\n")]), "-f app.YAML");
    assert!(run.stderr.contains("'app.YAML' is not rendered"), "{run}");
    assert_prints(run, "");
}

#[test]
fn an_error_in_a_flag_points_at_the_flag() {
    let folder = folder_with(&[("schema.yml", SCHEMA)]);
    insta::assert_snapshot!(ytt(&folder, "-f schema.yml -v replicas=3"));
}

#[test]
fn symlinks_are_followed_only_where_allowed() {
    let folder = folder_with(&[("outside/a.yml", "a: 1\n"), ("in/b.yml", "b: 1\n")]);
    symlink("../outside/a.yml", folder.path().join("in/a.yml")).unwrap();
    assert_refused(ytt(&folder, "-f in"), "--allow-symlink-destination");
    assert_refused(ytt(&folder, "-f in --allow-symlink-destination in"), "is a symlink");
    assert_prints(ytt(&folder, "-f in --allow-symlink-destination outside"), "a: 1\n---\nb: 1\n");
    assert_prints(ytt(&folder, "-f in --dangerous-allow-all-symlink-destinations"), "a: 1\n---\nb: 1\n");
}

#[test]
fn an_output_folder_gets_one_file_per_template() {
    let folder =
        folder_with(&[("in/sub/a.yml", "a: #@ 1\n"), ("in/b.txt", "(@= 'b' @)"), ("in/none.yml", ""), ("out/old", "")]);
    assert_prints(ytt(&folder, "-f in --output-files ./out"), "creating: out/b.txt\ncreating: out/sub/a.yml\n");
    assert_eq!(fs::read_to_string(folder.path().join("out/sub/a.yml")).unwrap(), "a: 1\n");
    assert!(folder.path().join("out/old").exists());
    assert_eq!(ytt(&folder, "-f in --dangerous-emptied-output-directory out").code, 0);
    assert!(!folder.path().join("out/old").exists());
}

#[test]
fn nothing_is_overwritten_or_emptied_by_mistake() {
    let folder = folder_with(&[
        ("one/a.yml", "a: 1\n"),
        ("two/a.yml", "a: 2\n"),
        ("bad.yml", "a: #@ fail('no')\n"),
        ("out/old", ""),
    ]);
    assert_refused(
        ytt(&folder, "-f one -f two --dangerous-emptied-output-directory out"),
        "both be written to 'a.yml'",
    );
    assert_refused(ytt(&folder, "-f bad.yml --dangerous-emptied-output-directory out"), "fail: no");
    assert_refused(ytt(&folder, "-f one --dangerous-emptied-output-directory out/.."), "working directory");
    assert_refused(ytt(&folder, "-f ../a.yml=one/a.yml --output-files out"), "outside");
    assert!(folder.path().join("out/old").exists());
}

#[test]
fn json_refuses_what_it_cannot_hold() {
    assert_refused(ytt(&folder_with(&[("a.yml", "a: 1\n---\nb: .inf\n")]), "-f a.yml -o json"), "a.yml:3");
}

#[test]
fn a_file_can_come_from_a_url() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    let serving = std::thread::spawn(move || {
        for (reply, stream) in ["200 OK", "404 Not Found"].into_iter().zip(server.incoming()) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            write!(stream, "HTTP/1.1 {reply}\r\nContent-Length: 8\r\nConnection: close\r\n\r\na: #@ 1\n").unwrap();
        }
    });
    let fetch = |path: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_overprint"));
        command.args(["ytt", "-f", &format!("http://{address}/{path}")]).env_clear().output().unwrap()
    };
    assert_eq!(fetch("app.yml").stdout, b"a: 1\n");
    let missing = String::from_utf8(fetch("gone.yml?token=hunter2").stderr).unwrap();
    assert!(missing.contains("gone.yml") && missing.contains("404") && !missing.contains("hunter2"), "{missing}");
    serving.join().unwrap();
}

#[test]
fn the_limits_can_be_set() {
    let folder = folder_with(&[("a.yml", "count: #@ len([n for n in range(100000)])\n")]);
    assert_prints(ytt(&folder, "-f a.yml"), "count: 100000\n");
    assert_refused(ytt(&folder, "-f a.yml --render-fuel 1000"), "limit of 1000 steps");
    assert_refused(ytt(&folder, "-f a.yml --render-memory-mib 1"), "limit of 1 MiB");
}
