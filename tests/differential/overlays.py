"""Overlays that follow the shape of their documents, so that most of them match."""

import re

from generator import Case, Data, Dice, flow, grammar, indented, loads, text

RULES = grammar(r"""
count ::= expects="0+" ¦ expects="0+" ¦ expects=[0, 1, "2+"] ¦ when=1 ¦ when="1+" ¦ when=[0, 2] ¦ missing_ok=True
  expects=lambda n: n < 9 ¦ when=lambda n: n > 1 ¦ when=0
matcher ::= overlay.all ¦ overlay.index(0) ¦ overlay.index(1) ¦ overlay.subset({"name": "a"}) ¦ overlay.subset(1)
  overlay.subset({"a": {}}) ¦ overlay.subset([]) ¦ overlay.subset({"b": None}) ¦ lambda i, l, r: type(l) == type(r)
  lambda i, l, r: i != 0 ¦ overlay.not_op(<matcher>) ¦ overlay.or_op(<matcher>, <matcher>)
  overlay.and_op(<matcher>, <matcher>)
via ::= lambda l, r: [l, r] ¦ lambda l, r: l ¦ lambda l, r: {"was": l} ¦ lambda l, r: type(l) + type(r) ¦ lambda l, r: None
action ::= remove ¦ replace ¦ replace ¦ replace via=<via> ¦ replace or_add=True ¦ replace or_add=True, via=<via> ¦ merge
  assert via=lambda l, r: (True, "fine") ¦ assert via=lambda l, r: None
place ::= insert before=True ¦ insert after=True ¦ insert after=True, via=<via> ¦ append
""")


def edit(dice: Dice, head: str, left: Data, match: str) -> list[str]:
    """One node of an overlay, for a node of the left side."""
    lines = [dice.expand(RULES, f"#@overlay/match {match}")] if match else []
    if dice.one_in(3):
        action = dice.expand(RULES, "<place>" if head[0] == "-" and dice.one_in(2) else "<action>")
        return [*lines, f"#@overlay/{action}", *node(dice, head, dice.data(1))]
    if dice.one_in(25):
        return [*lines, "#@overlay/assert", f"{head} {flow(left)}"]
    if dice.one_in(12):
        lines.append("#@overlay/match-child-defaults missing_ok=True")
    below = children(dice, left)
    if not below:
        return lines + node(dice, head, dice.data(1) if left is None else dice.scalar())
    return [*lines, head, *indented(below, 0 if head == "---" else 2)]


def node(dice: Dice, head: str, value: Data) -> list[str]:
    return [f"--- {flow(value)}"] if head == "---" else dice.node(head, value)


def children(dice: Dice, left: Data) -> list[str]:
    lines = []
    if isinstance(left, dict):
        for key in dice.sample(sorted(left), dice.randint(min(1, len(left)), len(left))):
            lines += edit(dice, f"{key}:", left[key], dice.choice([""] * 8 + ["<count>", "by=<matcher>, <count>"]))
        if dice.one_in(3):
            lines += edit(dice, "new:", dice.data(1), dice.choice(["missing_ok=True", "<count>"]))
    elif isinstance(left, list):
        for _ in range(dice.randint(1, 2)):
            place = dice.randrange(len(left) + 1)
            item = left[place] if place < len(left) else None
            if place == len(left):
                lines += dice.node("-", dice.data(1))
            elif isinstance(item, dict) and "name" in item and dice.one_in(2):
                name = flow(dice.choice([item["name"], "other"]))
                rest = edit(dice, "a:", item.get("a"), "")
                lines += ['#@overlay/match by="name", missing_ok=True', f"- name: {name}", *indented(rest)]
            else:
                lines += edit(dice, "-", item, dice.choice([f"by=overlay.index({place})", "by=<matcher>, <count>"]))
    return lines


def overlays(dice: Dice) -> Case:
    documents = [dice.mapping() | {"id": place} for place in range(dice.randint(1, 3))]
    files = {"a.yml": "".join(text(["---", *dice.block(document)]) for document in documents)}
    if dice.one_in(4):
        right = children(dice, documents[0])
        left = dice.choice([repr(documents[0]), "left()"])
        lines = ["#@ def left():", *dice.block(documents[0]), "#@ end", "---", "#@ def right():", *right, "#@ end"]
        again = dice.choice(["", "", ", {'id': 5}", ", right()"])
        return Case({"a.yml": loads("overlay") + text([*lines, f"--- #@ overlay.apply({left}, right(){again})"])})
    for name in ["b.yml", "c.yml"][: dice.choice([1, 1, 2])]:
        place = dice.randrange(len(documents))
        matches = [
            f"by=overlay.subset({{'id': {place}}}), <count>",
            f"by=overlay.index({place})",
            "by=<matcher>, <count>",
        ]
        lines = edit(dice, "---", documents[place], dice.choice(matches))
        # Where ytt appends a document is a matter of chance.
        files[name] = loads("overlay") + text(
            ["#@overlay/remove" if line == "#@overlay/append" else line for line in lines[:2]] + lines[2:]
        )
    is_written_out = not any(re.search(r"\S #@ |via=", content) for content in files.values())
    return Case(files, ["-o", "pos"] * (is_written_out and dice.one_in(3)))
