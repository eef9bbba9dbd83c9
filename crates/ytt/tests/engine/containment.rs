//! Whatever a template does, it ends in a plain error, on a thread with the usual stack, and leaves nothing behind.

use overprint_yaml::meter;
use overprint_ytt::{ErrorKind, File, Limits, Options, Program, Request};

const LOADS: &str = "load('@ytt:yaml', 'yaml'); load('@ytt:json', 'json'); load('@ytt:assert', 'assert'); \
    load('@ytt:overlay', 'overlay'); load('@ytt:struct', 'struct'); \
    load('@ytt:regexp', 'regexp'); load('@ytt:toml', 'toml'); load('@ytt:url', 'url')";
const DOUBLED_LIST: &str = "x = [1]\nfor _ in range(80): x = [x, x]";
const DEEP_LIST: &str = "x = []\nfor _ in range(100000): x = [x]";

fn controller() -> Request {
    Request { limits: Limits::CONTROLLER, ..Request::default() }
}

/// Starlark, as the lines of a template whose last line is its value.
fn template(code: &str) -> String {
    let (statements, value) = code.rsplit_once('\n').unwrap_or(("", code));
    let lines: String = [LOADS].into_iter().chain(statements.lines()).map(|line| format!("#@ {line}\n")).collect();
    format!("{lines}value: #@ {value}\n")
}

#[track_caller]
fn assert_stopped(template: &str, cause: &str) {
    let program = crate::program(template);
    // A syntax error stays with the program, and so does compiled code.
    let _ = program.check();
    let before = meter::live_bytes();
    let error = crate::yaml(&program, &controller()).expect_err(template);
    assert!(error.short().contains(cause), "{error}\n{template:.300}");
    assert!(error.location().is_some(), "{error}");
    assert!(error.terminal(false).len() < 10_000, "{error}");
    assert_eq!(meter::live_bytes(), before, "the render leaked");
}

#[test]
fn endless_work_runs_out_of_fuel() {
    for code in [
        "while True: x = 1\n1",
        "max(range(2000000000))",
        "[1 for a in range(100000) for b in range(100000) if False]",
        "x = 3\nfor _ in range(100): x = x * x\n1",
        "x = (1,)\nfor _ in range(80): x = (x, x)\n{x: 1}",
        &format!("{DOUBLED_LIST}\nx == x"),
        "def spin():\nwhile True: x = 1\nend\nassert.try_to(spin)",
    ] {
        assert_stopped(&template(code), "more work than its limit");
    }
}

#[test]
fn greed_runs_out_of_memory() {
    for code in [
        "'a' * 2000000000",
        "[0] * 2000000000",
        "list(range(2000000000))",
        "sorted(range(2000000000))",
        "zip(range(2000000000))",
        "x = 'a'\nfor _ in range(100): x += x\n1",
        "x = [1]\nfor _ in range(100): x.extend(x)\n1",
        "('a' * 100000).replace('a', 'b' * 100000)",
        "('a' * 100000).join([''] * 100000)",
        "x = []\nwhile True: x.append([x])\n1",
        &format!("def wide(n): return wide(n + 1) if n else ({})\nwide(1)", "n, ".repeat(20_000)),
    ] {
        assert_stopped(&template(code), "more memory than its limit");
    }
}

#[test]
fn regular_expressions_are_bounded_in_size_and_work() {
    for pattern in ["'((a{1000}){1000}){1000}'", "'a' * 1000000", "'(a?)' * 2000", r"r'\pL' * 4000"] {
        assert_stopped(&template(&format!("regexp.match({pattern}, 'a')")), "larger than its limit");
    }
    // The first reads to the end of the text for each match.
    for code in ["regexp.replace('.*b|a', 'a' * 100000, '')", "regexp.match('a[ab]{900}c', 'ab' * 100000)"] {
        assert_stopped(&template(code), "more work than its limit");
    }
}

#[test]
fn a_pattern_costs_the_same_whether_or_not_it_is_cached() {
    let program = crate::program(&template(r"regexp.replace(r'(\w+)-\pL', 'web-a', '$1')"));
    let [cold, warm] = [(); 2].map(|()| program.render(&controller()).unwrap().fuel_spent);
    assert_eq!(cold, warm);
}

#[test]
fn modules_cannot_multiply_their_input() {
    for code in [
        "regexp.replace('.+', 'a' * 10000, '$0' * 10000)",
        "toml.encode({'a' * 100000: [{}] * 10000})",
        "toml.decode('a = [' + '{},' * 500000 + ']')",
        "url.query_params_encode({'a' * 100000: [''] * 10000})",
        "url.query_params_decode('a&' * 500000)",
    ] {
        assert_stopped(&template(code), "than its limit");
    }
}

#[test]
fn shared_subtrees_cannot_explode_when_printed() {
    for use_of_it in ["x", "str(x)", "yaml.encode(x)", "json.encode(x)", "struct.encode(x)", "overlay.subset(x)"] {
        assert_stopped(&template(&format!("{DOUBLED_LIST}\n{use_of_it}")), "limit");
    }
    let doubled_fragment = "#@ def twice(inner):\na: #@ inner\nb: #@ inner\n#@ end\n#@ x = 1\n\
        #@ for _ in range(80): x = twice(x)\n---\nvalue: #@ x\n";
    assert_stopped(doubled_fragment, "output is larger");
    let many_copies = "#@ text = 'a' * 1000000\n#@ for/end _ in range(1000):\n- #@ text\n";
    assert_stopped(many_copies, "output is larger");
}

#[test]
fn aliases_cannot_explode() {
    let doubled = |first: &str, levels: usize| {
        let lines = (1..levels).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
        format!("a0: &a0 {first}\n{}", lines.collect::<String>())
    };
    assert_stopped(&doubled("[x]", 40), "aliases expand");
    assert_stopped(&doubled("{repeated: 1, repeated: 2}", 17), "output is larger");
    assert_stopped(&format!("#@yaml/text-templated-strings\n---\n{}", doubled("['(@ @)']", 17)), "aliases copy");
    let wide: String = (0..1000).map(|key| format!("  k{key}: 1\n")).collect();
    assert_stopped(&format!("- &wide\n{wide}{}", "- <<: *wide\n".repeat(1000)), "`<<` copies");
}

#[test]
fn endless_depth_is_refused() {
    for code in [
        "def f(n): return f(n + 1)\nf(0)",
        "x = []\nx.append(x)\nx",
        "x = {}\nx['x'] = x\nx == x",
        "f = len\nfor _ in range(50000): f = struct.bind(f, 1)\nf()",
        &format!("{DEEP_LIST}\nx"),
        &format!("{DEEP_LIST}\nstr(x)"),
        "yaml.decode('[' * 500 + ']' * 500)",
    ] {
        assert_stopped(&template(code), "deeper than the limit");
    }
    for (open, close) in
        [("[", "]"), ("(", ")"), ("-", ""), ("not ", ""), ("lambda: ", ""), ("", "[0]"), ("1 if 1 else ", "")]
    {
        assert_stopped(
            &template(&format!("{}x{}", open.repeat(100_000), close.repeat(100_000))),
            "deeper than the limit",
        );
    }
    assert_stopped(&"#@ if True:\n".repeat(100_000), "deeper than the limit");
    assert_stopped(&"- ".repeat(100_000), "deeper than the limit");
}

#[test]
fn a_long_flat_expression_is_not_deep() {
    let sum = template(&vec!["1"; 50_000].join(" + "));
    assert_eq!(crate::yaml(&crate::program(&sum), &controller()).unwrap(), "value: 50000\n");
}

#[test]
fn garbage_does_not_count_as_memory() {
    let churn = template("for n in range(1000): x = str(n) * 50000\nlen(x)");
    assert_eq!(crate::yaml(&crate::program(&churn), &controller()).unwrap(), "value: 150000\n");
}

#[test]
fn cycles_are_freed_when_a_render_ends() {
    let cycles = "def outer():\nbig = 'a' * 1000\ndef inner(): return [inner, big]\nreturn inner\nend\n\
        x = {'f': outer()}\nx['x'] = [x]\nx['x'].append(x['x'])\nfail('enough')";
    assert_stopped(&template(cycles), "enough");
}

#[test]
fn modules_that_load_each_other_are_named() {
    let files =
        vec![File::new("a.star", "load('b.star', 'b')\na = 1"), File::new("b.star", "load('a.star', 'a')\nb = 1")];
    let error = Program::new(files, Options::default()).render(&controller()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Evaluation);
    assert!(error.short().contains("a.star -> b.star -> a.star"), "{error}");
}
