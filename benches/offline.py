#!/usr/bin/env python3
"""Times render, explain, lint and test, beside one ytt process per stamp.

usage: benches/offline.py OVERPRINT YTT CONFORMANCE

The templates are those of CONFORMANCE/catalog. CONFORMANCE/real/stamp-* holds them
with their contexts, as Cartographer would give them to ytt.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

WORKLOADS = 1000
ROUNDS = 7


def timed(command: list[str], stdin: str = "") -> tuple[float, str]:
    """The median time of a command that must succeed, and what it prints."""
    times = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryFile() as out:
            started = time.perf_counter()
            done = subprocess.run(
                command, input=stdin.encode(), stdout=out, stderr=out, check=False
            )
            times.append(time.perf_counter() - started)
            out.seek(0)
            printed = out.read().decode()
        if done.returncode:
            sys.exit(f"{command[:2]} ended with {done.returncode}:\n{printed[-2000:]}")
    return statistics.median(times), printed


def storable(argument: str) -> str:
    """No API server stores a parameter that is null."""
    is_params = argument.startswith("params=")
    return argument.replace(":null", ':""') if is_params else argument


def context_of(arguments: list[str]) -> dict[str, Any]:
    pairs = (argument.split("=", 1) for argument in arguments if "=" in argument)
    return {key: json.loads(value) for key, value in pairs}


def write_test(folder: Path, template: str, context: dict[str, Any], out: str) -> None:
    """A folder for `overprint test` that expects what ytt printed."""
    params = [{"name": k, "value": v} for k, v in context["params"].items()]
    inputs = {key: context[key] for key in ("sources", "images", "configs")}
    if context["deployment"]:
        inputs["deployment"] = context["deployment"]
    lifecycle = "immutable" if "generateName" in template else "mutable"
    ignored = ["labels", "ownerReferences", "namespace"]
    files = {
        "template.yaml": {
            "apiVersion": "carto.run/v1alpha1",
            "kind": "ClusterTemplate",
            "metadata": {"name": folder.name},
            "spec": {"ytt": template, "lifecycle": lifecycle},
        },
        "workload.yaml": context["workload"],
        "info.yaml": {
            "given": {
                "mockSupplyChain": {
                    "blueprintParams": params,
                    "blueprintInputs": inputs,
                }
            },
            "compareOptions": {"ignoreMetadataFields": ignored},
        },
    }
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    (folder / "expected.yaml").write_text(out)


def write_fleet(path: Path, workload: dict[str, Any], size: int) -> str:
    def named(number: int) -> dict[str, Any]:
        return workload | {"metadata": workload["metadata"] | {"name": f"app-{number}"}}

    path.write_text("\n---\n".join(json.dumps(named(n)) for n in range(size)))
    return str(path)


def main(overprint: str, ytt: str, conformance: Path, scratch: Path) -> None:
    peer_times, contexts = [], {}
    for case in sorted(conformance.glob("real/stamp-*")):
        arguments = list(map(storable, (case / "args").read_text().splitlines()))
        template = (case / "stdin").read_text()
        seconds, printed = timed([ytt, *arguments], template)
        peer_times.append(seconds)
        contexts[case.name] = context_of(arguments)
        write_test(
            scratch / "tests" / case.name, template, contexts[case.name], printed
        )
    per_stamp = statistics.mean(peer_times)
    print(f"one ytt process: {per_stamp * 1000:.1f} ms; medians of {ROUNDS}")

    def report(name: str, seconds: float, stamps: int, target: int) -> None:
        ratio = stamps * per_stamp / seconds
        figures = f"{stamps:6} stamps {seconds * 1000:8.1f} ms {ratio:6.1f}x"
        print(f"{name:26}{figures}  (target {target}x)")

    catalog = ["-f", str(conformance / "catalog")]
    workload = contexts["stamp-kpack-image"]["workload"]
    config = json.dumps(contexts["stamp-knative-config"]["config"])
    outputs = ["--placeholders", "--set-output", f"convention-provider.config={config}"]
    for size in (WORKLOADS, WORKLOADS * 10):
        fleet = write_fleet(scratch / "fleet.yaml", workload, size)
        seconds, printed = timed([overprint, "render", *catalog, fleet, *outputs])
        steps = {line for line in printed.splitlines() if line.startswith("# Workload")}
        report(f"render, {size} Workloads", seconds, len(steps), 20)

    one = write_fleet(scratch / "one.yaml", workload, 1)
    seconds, printed = timed([overprint, "explain", *catalog, one, *outputs])
    report("explain", seconds, printed.count("# Workload "), 1)
    templates = (conformance / "catalog/templates.yaml").read_text().count("\n  ytt:")
    report("lint", timed([overprint, "lint", *catalog, one])[0], templates, 1)
    seconds, printed = timed([overprint, "test", str(scratch / "tests")])
    report("test", seconds, printed.count("PASS: "), 1)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(folder))
