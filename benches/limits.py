#!/usr/bin/env python3
"""Measures the time and memory that runaway templates take before they are stopped.

usage: benches/limits.py OVERPRINT

Fails if one ends in anything but a plain error, or outside the promised bounds.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Limits(NamedTuple):
    name: str
    flags: str
    seconds: float
    mib: int


LIMITS = [
    Limits("overprint ytt", "", 10, 2048),
    Limits(
        "the controller",
        "--render-fuel 20000000 --render-memory-mib 24"
        " --render-depth 200 --render-output-mib 4",
        1,
        64,
    ),
]

MODULES = ["assert", "json", "overlay", "regexp", "sha256", "struct", "yaml"]
FRAGMENT = "#@ def fragment():\na: [1, 2]\nb: {c: d}\n#@ end\n"
DOUBLED = "x = [1]\nfor _ in range(80): x = [x, x]\n"


def code(text: str) -> str:
    """A template of these statements, whose value is the last line."""
    *statements, value = text.splitlines()
    loads = [f"load('@ytt:{module}', '{module}')" for module in MODULES]
    lines = "".join(f"#@ {line}\n" for line in loads + statements)
    return f"{FRAGMENT}{lines}---\nvalue: #@ {value}\n"


def endless(expression: str, before: str = "") -> str:
    return code(f"{before}\nwhile True: x = {expression}\n1")


RUNAWAYS = {
    "an empty loop": endless("1"),
    "calls": endless("f(1, b=2)", "def f(a, b): return a"),
    "closures": endless("f(1)", "def f(a): return lambda: a"),
    "caught errors": endless("assert.try_to(lambda: 1 // 0)"),
    "formatting": endless("'{} {}'.format(1.5, [1])"),
    "sorting": endless("sorted(y, key=str)", "y = list(range(10000))"),
    "fragments": endless("fragment()"),
    "overlays": endless("overlay.apply(fragment(), fragment())"),
    "structs": endless("struct.decode(struct.encode({'a': [{'b': 1}]}))"),
    "YAML": endless("yaml.decode(yaml.encode(fragment()))"),
    "JSON": endless("json.decode(json.encode(fragment()))"),
    "hashing": endless("sha256.sum(y)", "y = 'a' * 100000"),
    "new patterns": code("for n in range(10000000): regexp.match(str(n) + '+', '')\n1"),
    "a slow pattern": endless("regexp.replace('.*b|a', 'a' * 100000, '')"),
    "a huge pattern": code("regexp.match('((a{1000}){1000}){1000}', 'a')"),
    "recursion": code("def f(n): return f(n + 1)\nf(0)"),
    "a huge repeat": code("[0] * 2000000000"),
    "a huge range": code("list(range(2000000000))"),
    "a doubling string": code("x = 'a'\nwhile True: x += x\n1"),
    "a squared integer": code("x = 3\nwhile True: x = x * x\n1"),
    "a growing list": code("x = []\nwhile True: x.append([x])\n1"),
    "a growing dict": code("x = {}\nwhile True: x[len(x)] = {}\n1"),
    "a list in itself": code("x = []\nx.append(x)\nx"),
    "shared subtrees, placed": code(DOUBLED + "x"),
    "shared subtrees, printed": code(DOUBLED + "str(x)"),
    "shared subtrees, compared": code(DOUBLED + "x == x"),
    "endless items": "#@ for/end _ in range(2000000000):\n- a: 1\n",
    "endless documents": "#@ for/end _ in range(2000000000):\n---\na: 1\n",
    "aliases": "a0: &a0 [x]\n"
    + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
    "brackets in code": code("[" * 100_000 + "]" * 100_000),
    "brackets in YAML": "[" * 100_000 + "]" * 100_000,
}


def stop(command: list[str]) -> tuple[float, float, str]:
    """The seconds and the peak MiB of a command, and its fault if it hit no limit."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        message = errors.read().decode()
    is_plain = process.returncode == 1 and "limit" in message
    fault = "" if is_plain else f"exit {process.returncode}: {message[:300]}"
    return seconds, usage.ru_maxrss / 1024, fault


def main(overprint: str) -> int:
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "template.yaml")
        for limits in LIMITS:
            print(f"Under the limits of {limits.name}:")
            command = [overprint, "ytt", "-f", str(file), *limits.flags.split()]
            for name, template in RUNAWAYS.items():
                file.write_text(template)
                seconds, mib, fault = stop(command)
                print(f"  {name:26} {seconds:6.2f} s {mib:6.0f} MiB", flush=True)
                if seconds > limits.seconds or mib > limits.mib:
                    fault += f"over {limits.seconds} s or {limits.mib} MiB"
                if fault:
                    faults.append(f"{name}, under {limits.name}: {fault}")
    print(*faults, sep="\n", end="", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
