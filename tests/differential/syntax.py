"""Scalars, and YAML in every style."""

import json

from generator import Case, Dice, grammar, indented, text

SCALARS = grammar(r"""
digit ::= 0 ¦ 1 ¦ 7 ¦ 8 ¦ 9 ¦ 00 ¦ 12 ¦ 59 ¦ 60 ¦ _ ¦ 9223372036854775808 ¦ 123456
digits ::= <digit> ¦ <digit><digit>
sign ::= ¦ ¦ - ¦ +
word ::= y ¦ N ¦ yes ¦ No ¦ ON ¦ off ¦ oN ¦ True ¦ FALSE ¦ null ¦ Null ¦ nULL ¦ ~ ¦ .inf ¦ .Inf ¦ .NAN ¦ .nan ¦ inf ¦ NaN ¦ =
number ::= <digits> ¦ <digits>.<digits> ¦ .<digits> ¦ <digits>. ¦ <digits>e<sign><digit> ¦ <digit>.<digit>E<sign><digit>
  0x<digits> ¦ 0XfF ¦ 0o<digits> ¦ 0O7 ¦ 0b<digits> ¦ 0B1 ¦ 0b-1 ¦ 0x1p2 ¦ <digits>:<digit> ¦ <digit>:<digit>:<digit>.<digit>
  <digit>.<digit>.<digit> ¦ <digits>Mi
day ::= 2024-02-29 ¦ 2023-02-29 ¦ 2024-1-2 ¦ 2024-13-01 ¦ 24-01-01 ¦ 0000-01-01
time ::= 10:20:30 ¦ 1:2:3 ¦ 24:00:00 ¦ 10:20:60 ¦ 10:20:30.5 ¦ 10:20:30,5 ¦ 10:20
zone ::= ¦ Z ¦ z ¦ +01:00 ¦ -1 ¦ +24:00 ¦ +25:00 ¦ +0100
plain ::= <sign><number> ¦ <sign><number> ¦ <sign><word> ¦ <word> ¦ <day> ¦ <day>T<time><zone> ¦ <day>t<time><zone>
  <day> <time><zone> ¦ a b ¦ a:b ¦ a#b ¦ -x ¦ ?x ¦ :x ¦ é ¦ http://h/p?q=1 ¦ $(a.b)$ ¦ a'b" ¦ x-- ¦ a - b
escape ::= \n ¦ \t ¦ \\ ¦ \" ¦ \0 ¦ \e ¦ \x41 ¦ \xe9 ¦ \u00e9 ¦ \U0001F600 ¦ \N ¦ \_ ¦ \L ¦ \r ¦ ' ¦ # ¦ a ¦ \x20
tag ::= !!str ¦ !!str ¦ !!int ¦ !!float ¦ !!bool ¦ !!null ¦ !x ¦ ! ¦ !!timestamp ¦ !!map ¦ !<tag:yaml.org,2002:str>
""")

PIECES = [
    *"ab1 \n\n:-#'\"\\,[]{}&*!|>%@`?=~.<\t\r\x00\x1b\x7f\x85\xa0é\u2028\u2029\ufeff\ufffd😀",
    "  ",
    "---",
    "...",
    ": ",
    " #",
]


def string(dice: Dice) -> str:
    if dice.one_in(3):
        return dice.expand(SCALARS, "<plain>")
    return "".join(dice.some(lambda: dice.choice(PIECES), 0, 5)) + ("word " * 30 + "x" if dice.one_in(12) else "")


def scalars(dice: Dice) -> Case:
    def computed() -> str:
        return '"' + "".join(f"\\x{byte:02x}" for byte in string(dice).encode()) + '"'

    forms = ["- #@ %s", "- k: #@ [%s]", "- #@ {%s + 'k' * 0: [1]}"]
    lines = dice.some(lambda: dice.choice(forms) % computed(), 8, 8)
    if dice.one_in(4):
        return Case({"t.yml": text([*lines, f"--- #@ {computed()}"])}, dice.choice([[], ["-o", "json"]]))
    lines += dice.some(lambda: dice.expand(SCALARS, dice.choice(["- <plain>", "- <plain>: 1", '- "<plain>"'])), 12, 12)
    return Case({"t.yml": text(lines)})


class Writer:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.anchors: list[str] = []
        self.map_anchors: list[str] = []

    def scalar(self) -> str:
        forms = ["<plain>", "<plain>", "x", "'<plain>'", "'a''b'", '"<escape><escape>"', "''", "~"]
        if self.dice.one_in(25):
            forms = ["<tag> <plain>", "<tag> '1'", "<tag> 1", "!!binary aGk=", "!!binary /w==", "<tag> "]
        if self.anchors and self.dice.one_in(4):
            return f"*{self.dice.choice(self.anchors)} "
        return self.dice.expand(SCALARS, self.dice.choice(forms))

    def flow(self, depth: int) -> str:
        dice = self.dice
        if depth == 0 or dice.one_in(2):
            return (
                dice.choice(["x", "1", "a b", "a:b", "-1", "'q'", '"q"', "~"]) if dice.randrange(4) else self.scalar()
            )
        comma = dice.choice([", ", ",", " , ", ",\n", ", #! c\n"])
        end = dice.choice(["", "", " ", "\n", ","])
        if dice.one_in(2):
            items = dice.some(lambda: dice.choice(["", "", "", "k: "]) + self.flow(depth - 1), 1, 3)
            return f"[{comma.join(items)}{end}]"
        forms = ["%s: %s", "%s: %s", '"%s":%s', "? %s : %s", "%s%.0s", "%s: %.0s"]
        return (
            "{" + comma.join(dice.choice(forms) % (key, self.flow(depth - 1)) for key in dice.some_keys()) + end + "}"
        )

    def value(self, head: str, depth: int) -> list[str]:
        dice = self.dice
        anchor = f"n{dice.randrange(9)}" if dice.one_in(6) else ""
        head += f" &{anchor}" if anchor else ""
        comment = dice.choice(["", "", "", " ", " # c", "\t#! c"])
        kind = dice.randrange(10 if depth else 6)
        if kind < 3:
            lines = [
                head + dice.choice([" ", " ", "   ", "\t"][: 3 if head[0] in "-?:" else 4]) + self.scalar() + comment
            ]
        elif kind == 3:
            first, *rest = self.flow(2).split("\n")
            lines = [f"{head} {first}", *indented(rest, dice.choice([0, 1, 2, 2, 2]))]
        elif kind == 4:
            body = dice.some(lambda: dice.choice(["a", "b c ", "", "", " d", "# e", "\tf", "k: v", "- g", " "]), 0, 4)
            style = dice.choice("|>") + dice.choice(["", "", "-", "+", "2", "1-", "+2"])
            lines = [f"{head} {style}{comment}", *indented(["t"] * dice.randrange(2) + body)]
        elif kind == 5:
            quote = dice.choice(["", "'", '"'])
            body = dice.some(lambda: dice.choice(["a", "b  ", "", "  c", "d\\", "- e", "\tf"]), 1, 3)
            lines = [f"{head} {quote}s", *indented([*body, "z" + quote], dice.choice([1, 2, 2, 0 if quote else 2]))]
        else:
            children = self.collection(depth - 1, is_map=kind < 8)
            if head == "-" and dice.randrange(3):
                lines = [f"- {children[0]}", *indented(children[1:])]
            else:
                flush = kind >= 8 and head[0] not in "-?:" and dice.one_in(2)
                lines = [head + comment, *indented(children, 0 if flush else dice.choice([1, 2, 2, 4]))]
        if anchor:
            self.anchors.append(anchor)
            self.map_anchors = [name for name in self.map_anchors if name != anchor] + [anchor] * (kind in (6, 7))
        return lines + dice.choice([[], [], [], [], [""], ["# c"]])

    def collection(self, depth: int, is_map: bool) -> list[str]:
        dice, lines = self.dice, []
        for key in dice.some_keys():
            if not is_map:
                lines += self.value("-", depth)
            elif self.map_anchors and dice.one_in(3):
                lines.append(f"<<: *{dice.choice(self.map_anchors)}")
            elif dice.one_in(15):
                lines += [f"? {key}", *self.value(":", depth)]
            else:
                lines += self.value(
                    dice.choice([key] * 6 + [json.dumps(key), f"{key} ", dice.expand(SCALARS, "<plain>")]) + ":", depth
                )
        return lines


def styles(dice: Dice) -> Case:
    lines = dice.choice([[], [], ["---"], ["%YAML 1.1", "---"], ["# c", ""]])
    for place in range(dice.choice([1, 1, 2])):
        lines += dice.choice([["---"], ["--- # c"], ["...", "---"], ["---", "---"]]) if place else []
        lines += Writer(dice).collection(2, is_map=not dice.one_in(4))
    source = text(lines).removesuffix("\n" if dice.one_in(6) else "").replace("\n", "\r\n" if dice.one_in(8) else "\n")
    return Case({"t.yml": source})
