"""Data values from files and flags, schemas with validations, and private libraries."""

from dataclasses import dataclass

from generator import Case, Data, Dice, flow, grammar, indented, loads, text
from overlays import children

RULES = grammar(r"""
number ::= min=0 ¦ max=7 ¦ min=-1.5, max=100 ¦ one_of=[0, 1, 2, 7, 1.5] ¦ max=9, min=0, one_of=(0, 1, 2, 7) ¦ min=1 ¦ <general>
sized ::= min_len=0 ¦ max_len=5 ¦ max_len=9, min_len=0 ¦ min_len=1 ¦ <general>
string ::= <sized> ¦ one_of=["", "x", "web"] ¦ min="" ¦ max="z", max_len=4
map ::= <sized> ¦ <sized> ¦ one_not_null=True ¦ one_not_null=["a", "b"]
general ::= not_null=True ¦ not_null=False ¦ ("fine", lambda v: True) ¦ ("typed", lambda v: type(v) != "dict" or fail("no"))
  ("set", assert.not_null()) ¦ ("never", lambda v: False), when=lambda v: False
  max_len=9, when=lambda v, c: type(v) == "string" and len(c.root) > 0 and c.parent != None
note ::= desc "Some text" ¦ desc "" ¦ title "A title" ¦ deprecated "old" ¦ deprecated "" ¦ desc "two\nlines"
""")
SHOW = loads("data") + "---\nvalues: #@ data.values\n"


@dataclass
class Type:
    kind: str
    fields: dict[str, "Type"]
    is_nullable: bool


def declared(dice: Dice, depth: int, kind: str = "") -> Type:
    kind = kind or dice.choice(["string", "string", "int", "float", "bool", "any"] + ["map", "map", "array"] * depth)
    keys = {"map": dice.some_keys(0 if dice.one_in(8) else 1), "array": ["item"]}.get(kind, [])
    return Type(kind, {key: declared(dice, depth - 1) for key in keys}, dice.one_in(5))


def instance(dice: Dice, of: Type) -> Data:
    if of.kind == "any" or dice.one_in(60):
        return dice.data(1)
    if of.is_nullable and dice.one_in(4):
        return None
    if of.kind == "map":
        keys = dice.sample(sorted(of.fields), dice.randint(0, len(of.fields)))
        return {key: instance(dice, of.fields[key]) for key in keys}
    if of.kind == "array":
        return [instance(dice, of.fields["item"]) for _ in range(dice.randint(0, 2))]
    return example(dice, of.kind, float=[1.5, 2])


def example(dice: Dice, kind: str, **instead: list[Data]) -> Data:
    examples: dict[str, list[Data]] = {
        "string": ["", "x", "web"],
        "int": [0, 1, 7],
        "float": [1.5],
        "bool": [True, False],
    }
    return dice.choice((examples | instead)[kind])


def declaration(dice: Dice, head: str, of: Type) -> list[str]:
    rule = {"int": "number", "float": "number", "string": "string", "array": "sized", "map": "map"}.get(
        of.kind, "general"
    )
    notes = ["nullable"] * (of.is_nullable and head != "---") + ["type any=True"] * (of.kind == "any")
    notes += [dice.expand(RULES, "<note>")] * dice.one_in(4) + [
        dice.expand(RULES, f"validation <{rule}>")
    ] * dice.one_in(4)
    notes = [note for note in notes if head != "---" or not note.startswith("deprecated") or dice.one_in(9)]
    notes += [f"default {instance(dice, of)!r}"] * (head != "-" and dice.one_in(6))
    notes += [f"examples ({dice.choice(['', 'Like so'])!r}, {instance(dice, of)!r})"] * dice.one_in(8)
    lines = [f"#@schema/{note}" for note in dice.sample(notes, len(notes))]
    if not of.fields:
        value = dice.data(1) if of.kind == "any" else {} if of.kind == "map" else example(dice, of.kind)
        return lines + ([f"--- {flow(value)}"] if head == "---" else dice.node(head, value))
    below = [
        line
        for key, field in of.fields.items()
        for line in declaration(dice, "-" if of.kind == "array" else f"{key}:", field)
    ]
    return [*lines, head, *indented(below, 0 if head == "---" else 2)]


def schema_file(dice: Dice, root: Type) -> str:
    lines = ["#@data/values-schema", *declaration(dice, "---", root)]
    if dice.one_in(5):
        action = dice.choice([[], ["#@overlay/replace or_add=True"]])
        key = dice.choice(["added:", "a:"]) if action else "added:"
        lines += ["#@data/values-schema", "---", "#@overlay/match missing_ok=True", *action]
        lines += declaration(dice, key, declared(dice, 1))
    return loads("assert overlay") + text(lines)


def values_file(dice: Dice, value: Data, notes: str = "#@data/values") -> str:
    return text([notes, "---", *dice.block(value)]) if value and isinstance(value, dict) else ""


def settings(dice: Dice, value: Data, library: str = "") -> list[str]:
    """A flag that sets one part of a value."""
    path: list[str] = []
    while isinstance(value, dict) and value and not (path and dice.one_in(3)):
        path.append(dice.choice(sorted(value)))
        value = value[path[-1]]
    key = library + ".".join(path)
    return [f"-v{key}={value}" if isinstance(value, str) else f"--data-value-yaml={key}={flow(value)}"] if path else []


def schemas(dice: Dice) -> Case:
    root = declared(dice, 3, "map")
    files = {"schema.yml": schema_file(dice, root)}
    if dice.one_in(3):
        return Case(files, ["--data-values-schema-inspect", "-o", "openapi-v3"])
    files |= {f"values{place}.yml": values_file(dice, instance(dice, root)) for place in range(dice.randint(0, 2))}
    files |= {"t.yml": SHOW, "plain.data": flow(instance(dice, root))}
    flags = settings(dice, instance(dice, root)) * dice.one_in(2) + ["--data-values-file=plain.data"] * dice.one_in(3)
    return Case(files, flags + ["--data-values-inspect"] * dice.one_in(5))


def alike(dice: Dice, value: Data) -> Data:
    """Part of a value, with other leaves."""
    if isinstance(value, dict):
        return {key: alike(dice, child) for key, child in value.items() if dice.randrange(3)}
    return [dice.data(1)] if isinstance(value, list) else dice.data(1 if dice.one_in(5) else 0)


def data_values(dice: Dice) -> Case:
    base = dice.mapping()
    first = values_file(dice, base, "#@data/values" + dice.choice(["", "", "\n#@assert/validate min_len=1"]))
    files = {"t.yml": SHOW, "a.yml": first, "plain.data": flow(alike(dice, base)) + "\n---\n" + flow(dice.mapping(0))}
    if dice.one_in(2):
        files["b.yml"] = loads("overlay") + text(["#@data/values", "---", *children(dice, base)])
    flags = settings(dice, alike(dice, base)) + settings(dice, dice.mapping()) * dice.one_in(3)
    flags += ["--data-values-file=plain.data"] * dice.one_in(3) + ["--data-value-file=f.g=plain.data"] * dice.one_in(8)
    return Case(files, dice.sample(flags, len(flags)) + ["--data-values-inspect"] * dice.one_in(5))


def libraries(dice: Dice) -> Case:
    root, base, has_schema = declared(dice, 2, "map"), dice.mapping(), dice.one_in(2)

    def given() -> Data:
        return instance(dice, root) if has_schema else alike(dice, base)

    files = {
        "_ytt_lib/lib/values.yml": schema_file(dice, root) if has_schema else values_file(dice, base),
        "_ytt_lib/lib/t.yml": SHOW + loads("library template") + '--- #@ template.replace(library.get("in").eval())\n',
        "_ytt_lib/lib/f.star": 'load("@ytt:data", "data")\ndef read(): return data.values\n',
        "_ytt_lib/lib/_ytt_lib/in/t.yml": SHOW,
    }
    instance_of = 'library.get("lib", alias="one")'
    lines = []
    for place in range(dice.randint(0, 2)):
        value = given()
        forms = [repr(value), f"struct.encode({value!r})", f"{value!r}, plain=True"]
        if value and isinstance(value, dict):
            lines += [f"#@ def given{place}():", *dice.block(value), "#@ end", "---"]
            forms.append(f"given{place}()")
        instance_of += f".with_data_values({dice.choice(forms)})"
    if has_schema and dice.one_in(5):
        lines += [
            "#@ def more():",
            "#@overlay/match missing_ok=True",
            *declaration(dice, "more:", declared(dice, 1)),
            "#@ end",
        ]
        instance_of += ".with_data_values_schema(more())"
    uses = ["template.replace(lib.eval())", "lib.data_values()", 'lib.export("read")()', "[d for d in lib.eval()]"]
    lines += [f"#@ lib = {instance_of}", *(f"--- #@ {use}" for use in dice.sample(uses, 2))]
    lines += ['--- #@ template.replace(library.get("lib").eval())'] * dice.one_in(3)
    files["t.yml"] = loads("assert library overlay struct template") + text(lines)
    for place in range(dice.randint(0, 2)):
        notes = f'#@library/ref "{dice.choice(["@lib", "@~one", "@lib~one", "@lib@in"])}"\n#@data/values'
        files[f"ref{place}.yml"] = values_file(dice, given(), notes + dice.choice(["", " after_library_module=True"]))
    return Case(files, settings(dice, given(), dice.choice(["@lib:", "@~one:", "@lib@in:"])) * dice.one_in(3))
