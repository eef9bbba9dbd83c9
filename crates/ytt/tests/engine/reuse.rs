//! The shortcuts that make rendering quick never change a result.

use overprint_yaml::{FileId, Node, parse};
use overprint_ytt::{File, Options, Program, Request};

fn context(yaml: &str) -> Request {
    Request { context: Some(parse(yaml.as_bytes(), FileId(0)).unwrap().remove(0).value), ..Request::default() }
}

#[test]
fn one_program_renders_each_context_alone_on_any_thread() {
    let base = "#@ data.values.seen.append(data.values.name)\nconstant: {list: [1]}\nseen: #@ data.values.seen\n";
    let overlay = "#@ load('@ytt:overlay', 'overlay')\n#@overlay/match by=overlay.all\n---\nconstant:\n  list:\n  - #@ data.values.name\n";
    let files = vec![File::new("base.yml", base), File::new("overlay.yml", overlay)];
    let program = Program::new(files, Options { predeclare_data: true, ..Options::default() });
    std::thread::scope(|threads| {
        for name in ["a", "b", "c", "d"] {
            let (program, request) = (&program, context(&format!("{{name: {name}, seen: []}}")));
            let expected = format!("constant:\n  list:\n  - 1\n  - {name}\nseen:\n- {name}\n");
            threads.spawn(move || (0..50).for_each(|_| assert_eq!(crate::yaml(program, &request).unwrap(), expected)));
        }
    });
}

#[test]
fn the_context_is_accepted_beside_a_schema_that_supplies_defaults() {
    let schema = "#@data/values-schema\n---\ntier: gold\nparams:\n  replicas: 1\n";
    let files = vec![File::new("schema.yml", schema), File::new("out.yml", "--- #@ data.values\n")];
    let program = Program::new(files, Options { predeclare_data: true, ..Options::default() });
    let output = crate::yaml(&program, &context("{params: {extra: x}, workload: w}")).unwrap();
    assert_eq!(output, "tier: gold\nparams:\n  extra: x\n  replicas: 1\nworkload: w\n");
}

/// A traced render tries every candidate, so it checks the index that an untraced one uses.
#[test]
fn the_index_finds_what_trying_every_document_finds() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut succeeded = 0;
    for _ in 0..300 {
        let mut source = String::from("#@ load('@ytt:overlay', 'overlay')\n");
        let field = |random: &mut fastrand::Rng| {
            format!("\"{}\": {}", random.choice(["name", "kind"]).unwrap(), random.u8(..12))
        };
        for _ in 0..20 {
            source += &format!("--- {{name: {}, kind: {}}}\n", random.u8(..12), random.u8(..12));
        }
        for _ in 0..20 {
            let operation = [
                "merge",
                "merge",
                "remove",
                "replace or_add=True",
                "insert before=True",
                "insert after=True",
                "append",
            ];
            let (operation, pattern, change) =
                (random.choice(operation).unwrap(), field(&mut random), field(&mut random));
            source += &format!(
                "#@overlay/match by=overlay.subset({{{pattern}}}), expects='0+'\n#@overlay/{operation}\n---\n"
            );
            source += &format!("#@overlay/match missing_ok=True\n{change}\n");
        }
        let program = crate::program(&source);
        let [indexed, scanned] =
            [false, true].map(|trace| crate::yaml(&program, &Request { trace, ..Request::default() }).ok());
        assert_eq!(indexed, scanned, "{source}");
        succeeded += usize::from(indexed.is_some());
    }
    assert_eq!(succeeded, 300);
}

#[test]
fn work_grows_in_proportion_to_overlays_by_name() {
    let fuel = |count: usize| {
        let source = format!(
            "#@ load('@ytt:overlay', 'overlay')\n#@ for n in range({count}):\n---\nname: #@ n\nvalue: old\n\
             #@overlay/match by=overlay.subset({{'name': n}})\n---\nvalue: new\n#@ end\n"
        );
        let rendering = crate::program(&source).render(&Request::default()).unwrap();
        assert!(rendering.documents().all(|document| document.value.get("value") == Some(&Node::from("new"))));
        rendering.fuel_spent
    };
    assert!(fuel(5000) <= 11 * fuel(500));
}
