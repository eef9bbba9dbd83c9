#!/usr/bin/env python3
"""Runs seeded, model-written inputs through ytt and `overprint ytt`, and compares what they print.

Where ytt succeeds, the output must be the same. Where it fails, Overprint must fail too, unless the failure is one
of those in LENIENCIES. Any other outcome is printed with its input, and makes the exit code 1.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from expressions import expressions, modules, statements
from generator import Case, Dice
from known import difference, leniency
from overlays import overlays
from programs import programs
from syntax import scalars, styles
from templates import templates
from values import data_values, libraries, schemas

GENERATORS = [expressions, modules, statements, programs, scalars, styles]
GENERATORS += [templates, overlays, data_values, schemas, libraries]
UNEXPLAINED = "UNEXPLAINED"


def execute(command: list[str], case: Case, folder: str) -> tuple[str | None, str]:
    """The output, or None after a failure, and the messages."""
    done = subprocess.run([*command, "-f", ".", *case.flags], cwd=folder, capture_output=True, timeout=120, check=False)
    output, messages = (stream.decode(errors="backslashreplace") for stream in (done.stdout, done.stderr))
    return (output if done.returncode == 0 else None), f"exit {done.returncode}: {messages}"


def verdict(source: str, theirs: str | None, their_error: str, ours: str | None, our_error: str) -> str:
    if not our_error.startswith(("exit 0", "exit 1:")):
        return f"{UNEXPLAINED}: crash"
    if theirs == ours:
        return "both refuse" if theirs is None else "identical"
    if theirs is None:
        return leniency(source, their_error) or f"{UNEXPLAINED}: only ytt refuses"
    return difference(source, our_error) or f"{UNEXPLAINED}: {'only we refuse' if ours is None else 'output'}"


def results(batch: str) -> list[tuple[str | None, str]]:
    """Splits the output of a batch of expressions."""
    documents = re.split(r"^---\n", batch, flags=re.MULTILINE)
    return [(None, f"exit 1: {text}") if text.startswith("error") else (text, "exit 0") for text in documents]


def compare(seed: int, ytt: str, overprint: str) -> tuple[str, list[str], str]:
    """The verdict on one input, those on its expressions if it is a batch, and a report on what is unexplained."""
    case = GENERATORS[seed % len(GENERATORS)](Dice(seed))
    with tempfile.TemporaryDirectory() as folder:
        for name, content in case.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content.encode())
        theirs, ours = execute([ytt], case, folder), execute([overprint, "ytt"], case, folder)
    source = "".join(f"=== {name}\n{content}" for name, content in case.files.items()) + " ".join(case.flags)
    pairs = [(source, theirs, ours)]
    is_split = case.is_batch and theirs[0] is not None and ours[0] is not None
    if is_split:
        lines = re.findall(r"^--- #@ .*", source, re.MULTILINE)
        pairs = list(zip(lines, results(theirs[0] or ""), results(ours[0] or ""), strict=True))
    verdicts = [verdict(source, *theirs, *ours) for source, theirs, ours in pairs]
    report = "".join(
        f"#### seed {seed}: {found}\n{source}\n## ytt\n{theirs[0] or theirs[1]}\n## ours\n{ours[0] or ours[1]}\n"
        for found, (source, theirs, ours) in zip(verdicts, pairs, strict=True)
        if found.startswith(UNEXPLAINED)
    )
    if not is_split:
        return verdicts[0], [], report
    return min(set(verdicts) - {"identical", "both refuse"}, default="identical"), verdicts, report


def absolute(path: str) -> str:
    """Each case runs in a folder of its own."""
    return str(Path(path).absolute())


def main() -> int:
    names = [generator.__name__ for generator in GENERATORS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ytt", type=absolute, help="the reference, version 0.52.0")
    parser.add_argument("overprint", type=absolute)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20_000, help="how many seeds")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="skip the seeds of other generators")
    parser.add_argument("--jobs", type=int, default=4)
    options = parser.parse_args()
    seeds = [
        seed for seed in range(options.start, options.start + options.count) if names[seed % len(names)] in options.only
    ]
    counts: dict[str, Counter[str]] = {
        name: Counter() for name in [*options.only, "expressions in batches", "all inputs"]
    }
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(lambda seed: compare(seed, options.ytt, options.overprint), seeds)
        for seed, (whole, parts, report) in zip(seeds, outcomes, strict=True):
            counts[names[seed % len(names)]][whole] += 1
            counts["all inputs"][whole] += 1
            counts["expressions in batches"].update(parts)
            print(report, end="", flush=True)
    for name, verdicts in counts.items():
        print(
            f"{name} ({verdicts.total()})", *(f"{count:8} {found}" for found, count in verdicts.most_common()), sep="\n"
        )
    return int(any(found.startswith(UNEXPLAINED) for found in counts["all inputs"]))


if __name__ == "__main__":
    sys.exit(main())
