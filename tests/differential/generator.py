"""What all generators share: a case, seeded choices, and grammars."""

import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field

Data = None | bool | int | float | str | list["Data"] | dict[str, "Data"]
Grammar = dict[str, list[str]]

KEYS = ["a", "b", "c", "name", "kind", "items"]
SCALARS: list[Data] = [0, 1, 2, 7, 1.5, True, False, "", "x", "web", "a b", "1"]


@dataclass
class Case:
    files: dict[str, str]
    flags: list[str] = field(default_factory=list)
    # Each document is one expression's result or error.
    is_batch: bool = False


def loads(modules: str) -> str:
    return "".join(f'#@ load("@ytt:{name}", "{name}")\n' for name in modules.split())


def indented(lines: list[str], by: int = 2) -> list[str]:
    return [" " * by + line for line in lines]


def text(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines)


def flow(value: Data) -> str:
    return json.dumps(value)


def grammar(source: str) -> Grammar:
    """Reads `name ::= one ¦ another`, which may go on over indented lines."""
    rules = re.findall(r"^(\w+) ::= (.*(?:\n .*)*)", source, re.MULTILINE)
    return {name: [choice.strip() for choice in re.split(r"¦|\n", body)] for name, body in rules}


class Dice(random.Random):
    def one_in(self, chances: int) -> bool:
        return self.randrange(chances) == 0

    def some(self, make: Callable[[], str], least: int, most: int) -> list[str]:
        return [make() for _ in range(self.randint(least, most))]

    def some_keys(self, least: int = 1, most: int = 3) -> list[str]:
        return self.sample(KEYS, self.randint(least, most))

    def expand(self, rules: Grammar, pattern: str, depth: int = 3) -> str:
        """Replaces each `<name>`. Deep down, it prefers a rule's first choice, which must lead to an end."""

        def choose(found: re.Match[str]) -> str:
            if found[1] not in rules:
                return found[0]
            choices = rules[found[1]]
            is_recursive = any("<" + found[1] + ">" in choice for choice in choices)
            stops = is_recursive and self.randrange(4) > depth
            return self.expand(rules, choices[0] if stops else self.choice(choices), depth - 1)

        return re.sub(r"<(\w+)>", choose, pattern)

    def scalar(self) -> Data:
        return self.choice(SCALARS)

    def data(self, depth: int = 2) -> Data:
        kind = self.randrange(10 if depth > 0 else 5)
        if kind < 5:
            return None if self.one_in(10) else self.scalar()
        if kind < 7:
            return [self.data(depth - 1) for _ in range(self.randint(0, 3))]
        if kind < 8:
            return [{"name": name, "a": self.data(depth - 1)} for name in self.some_keys()]
        return self.mapping(depth - 1, least=0)

    def mapping(self, depth: int = 2, least: int = 1) -> dict[str, Data]:
        return {key: self.data(depth) for key in self.some_keys(least)}

    def node(self, head: str, value: Data) -> list[str]:
        """A key or a dash with its value: in block style, in flow style or computed."""
        if self.one_in(8):
            return [f"{head} #@ {value!r}"]
        if not value or not isinstance(value, list | dict) or self.one_in(6):
            return [f"{head} {flow(value)}"]
        return [head, *indented(self.block(value))]

    def block(self, value: list[Data] | dict[str, Data]) -> list[str]:
        pairs = [(f"{k}:", v) for k, v in value.items()] if isinstance(value, dict) else [("-", v) for v in value]
        return [line for head, child in pairs for line in self.node(head, child)]
