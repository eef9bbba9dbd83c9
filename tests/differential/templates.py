"""YAML and text templates: code around nodes, functions, splices and loads."""

from generator import Case, Dice, grammar, indented, loads, text

CODE = grammar(r"""
condition ::= True ¦ False ¦ i % 2 ¦ data.values.flag ¦ not data.values.list ¦ "a" in fields(i)
sequence ::= range(2) ¦ [] ¦ [5] ¦ data.values.list
value ::= i ¦ i ¦ "s{}".format(i) ¦ None ¦ [i, {"k": None}] ¦ {} ¦ i, 2 ¦ fields(i) ¦ items(i) ¦ nothing() ¦ data.values
  data.values.map ¦ data.values.list ¦ yaml.encode(documents()) ¦ json.encode(fields(i)) ¦ fields(1)["b"] ¦ items(2)[0]
  dict(fields(i), z=1) ¦ list(items(i)) ¦ [len(x) for x in (fields(0), items(0), documents())] ¦ documents()[0]
  greeting("w") ¦ data.read("note.md") ¦ data.list() ¦ [type(x) for x in items(i)] ¦ {fields(0)["a"]: (1, 2)} ¦ 1.0 * i
map ::= fields(i) ¦ {"z": i} ¦ {} ¦ data.values.map ¦ dict(**fields(2))
list ::= items(i) ¦ [i, [i]] ¦ [] ¦ data.values.list ¦ (1, 2)
stream ::= documents() ¦ [{"a": i}, None, [1]] ¦ [] ¦ [fields(i)]
space ::= ¦ ¦ ␣ ¦ ⏎ ¦ ␣⏎␣
trim ::= ¦ ¦ -
prose ::= word ¦ <space>(@<trim>= str(i) <trim>@)<space> ¦ <prose><space><prose> ¦ a ) @ ( b
  <space>(@<trim> if <condition>: <trim>@)<prose>(@ else: @)<prose>(@<trim> end <trim>@)<space>
  (@ for i in <sequence>: <trim>@)<space><prose><space>(@<trim> end @) ¦ (@ i += 1 @) ¦ (@= "é" @)
""")

HELPERS = """#@ def fields(i):
a: #@ i
b:
  c: [1]
#@ end
---
#@ def items(i):
- #@ i
- k: #@ [i]
#@ end
#@ def documents():
---
d: 1
--- 2
#@ end
---
#@ def nothing():
#@ if/end False:
- 1
#@ end
"""
PRELUDE = loads("data json template yaml") + (
    '#@ load("h.lib.yml", "fields", "items", "documents", "nothing")\n#@ load("h.lib.txt", "greeting")\n#@ i = 1\n'
)


def prose(dice: Dice) -> str:
    return dice.expand(CODE, "<prose><space><prose>").replace("␣", " ").replace("⏎", "\n")


def node(dice: Dice, head: str, depth: int) -> list[str]:
    kind = dice.randrange(12 if depth else 7)
    if kind < 2:
        return dice.node(head, dice.data(1))
    if kind < 5:
        return [dice.expand(CODE, f"{head} #@ <value>")]
    if kind == 5:
        splices = {"-": "- #@ template.replace(<list>)", "---": "--- #@ template.replace(<stream>)"}
        return [dice.expand(CODE, splices.get(head, "_: #@ template.replace(<map>)"))]
    if kind == 6:
        head = head if head[0] == "-" else f"{head[:-1]}(@= str(i) @):"
        return ["#@yaml/text-templated-strings", f"{head} |", *indented(("x" + prose(dice)).split("\n"))]
    children = siblings(
        dice, [f"{key}:" for key in dice.some_keys()] if kind < 10 else ["-"] * dice.randint(1, 3), depth - 1
    )
    if head == "-" and not children[0].lstrip().startswith("#") and dice.one_in(2):
        return [f"- {children[0]}", *indented(children[1:])]
    return [head, *indented(children, 0 if head == "---" or (kind >= 10 and head != "-" and dice.one_in(2)) else 2)]


def siblings(dice: Dice, heads: list[str], depth: int) -> list[str]:
    lines = []
    for head in heads:
        own = node(dice, head, depth)
        if head[0] != "-" and dice.one_in(3):
            own = ["#@yaml/map-key-override", *own]
        loop = "<sequence>" if head[0] == "-" or own[0].endswith("override") else "[3]"
        frames = [
            ["#@ if <condition>:", *own, "#@ end"],
            ["#@ if/end <condition>:", *own],
            [
                "#@ if <condition>:",
                *own,
                "#@ elif <condition>:",
                "#@ i += 1",
                "#@ else:",
                *node(dice, head, 0),
                "#@ end",
            ],
            [f"#@ for i in {loop}:", *own, "#@ end"],
            [f"#@ for/end i in {loop}:", *own],
            [f"#@ for i in {loop}:", "#@ if i == 1: continue", *own, "#@ if <condition>: break", "#@ end"],
            ["#@ def f(i):", *own, "#@ end", f"{head} #@ f(4)" if head != "---" else "--- #@ template.replace(f(4))"],
            ["#! remark", "#@ i = (i +", "#@   1)", "", *own],
            ["#@unknown/note i, k=2", *own],
        ]
        lines += own if dice.one_in(2) else [dice.expand(CODE, line) for line in dice.choice(frames)]
    return lines


def templates(dice: Dice) -> Case:
    files = {
        "h.lib.yml": HELPERS,
        "h.lib.txt": "(@ def greeting(name): -@)\nhello (@= name @)\n(@- end @)",
        "note.md": "note\n",
        "t.yml": PRELUDE + text(siblings(dice, ["---"] * dice.randint(1, 2), 3)),
    }
    flags = ["--data-value-yaml=flag=true", "--data-value-yaml=list=[1, 2]", "--data-value-yaml=map={m: {o: [1]}}"]
    if dice.one_in(5):
        start = '(@ load("@ytt:data", "data")\ni = 1\ndef fields(i): return {} @)'
        return Case({"t.txt": start + prose(dice)}, [*flags, "--bulk-out"])
    return Case(files, flags + dice.choice([[], ["--implicit-map-key-overrides"]]) + dice.choice([[], [], ["-ojson"]]))
