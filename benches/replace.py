#!/usr/bin/env python3
"""Times `overprint replace` on 1,000 and 10,000 objects, and `kustomize build` on the same 1,000.

usage: replace.py OVERPRINT
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
REPLACEMENTS = 100

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-{n}
  labels: {{team: team-{team}}}
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: web
        image: example.com/web:0
        env:
        - {{name: MODE, value: dev}}
      - name: log
        image: example.com/log:0
"""
CONFIG_MAP = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: app-{n}
  labels: {{team: team-{team}}}
data:
  app.json: '{{"db":{{"host":"localhost","pool":4}},"team":"team-{team}"}}'
"""
SETTINGS = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {host: db.example.com, replicas: "3", tag: 1.4.2}
"""


def objects(count: int) -> str:
    kinds = (DEPLOYMENT, CONFIG_MAP)
    apps = (kinds[n % 2].format(n=n // 2, team=n // 2 % 20) for n in range(count - 1))
    return "---\n".join([SETTINGS, *apps])


def replacement(number: int) -> dict[str, object]:
    """One of five kinds in turn. Four reach a twentieth of their kind, so the writes grow with the objects."""
    group = number // 5
    team = {"labelSelector": f"team=team-{group}"}
    deployments = {"kind": "Deployment", **team}
    web = "spec.template.spec.containers.[name=web]"
    kinds: list[tuple[str, dict[str, str], str, dict[str, object]]] = [
        ("tag", deployments, f"{web}.image", {"delimiter": ":", "index": 1}),
        ("host", deployments, f"{web}.env.[name=DB].value", {"create": True}),
        ("host", {"kind": "ConfigMap", **team}, r"data.app\.json.db.host", {}),
        ("replicas", {"kind": "Deploy.*", **team}, "spec.replicas", {}),
        ("host", {"name": f"app-{group}"}, "metadata.annotations.db", {"create": True}),
    ]
    key, select, path, options = kinds[number % 5]
    return {
        "source": {"kind": "ConfigMap", "name": "settings", "fieldPath": f"data.{key}"},
        "targets": [{"select": select, "fieldPaths": [path], "options": options}],
    }


def write_inputs(folder: Path, count: int) -> None:
    folder.mkdir()
    (folder / "objects.yaml").write_text(objects(count))
    kustomization = {
        "resources": ["objects.yaml"],
        "sortOptions": {"order": "fifo"},
        "replacements": [replacement(number) for number in range(REPLACEMENTS)],
    }
    (folder / "kustomization.yaml").write_text(json.dumps(kustomization))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str], folder: Path) -> tuple[float, float, bytes]:
    """Returns the wall time, the CPU time and the output."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - wall, cpu_seconds() - cpu, done.stdout


def in_kustomizes_style(manifests: bytes, folder: Path) -> bytes:
    folder.mkdir()
    (folder / "objects.yaml").write_bytes(manifests)
    plain = {"resources": ["objects.yaml"], "sortOptions": {"order": "fifo"}}
    (folder / "kustomization.yaml").write_text(json.dumps(plain))
    return run(["kustomize", "build"], folder)[2]


def main(overprint: Path) -> int:
    replace = [str(overprint), "replace", "-f", "objects.yaml"]
    replace += ["-r", "kustomization.yaml"]
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        write_inputs(small, 1_000)
        write_inputs(large, 10_000)
        jobs = {
            "kustomize build, 1,000 objects": (["kustomize", "build"], small),
            "overprint replace, 1,000 objects": (replace, small),
            "overprint replace, 10,000 objects": (replace, large),
        }
        rounds = [[run(*job) for job in jobs.values()] for _ in range(ROUNDS)]
        theirs, ours, _ = (output for _, _, output in rounds[0])
        if in_kustomizes_style(ours, Path(scratch, "check")) != theirs:
            print("the outputs differ", file=sys.stderr)
            return 1

    print(f"{REPLACEMENTS} replacements; median of {ROUNDS}; the outputs agree")
    walls = []
    for name, runs in zip(jobs, zip(*rounds)):
        wall, cpu = (statistics.median(float(r[i]) for r in runs) for i in (0, 1))
        walls.append(wall)
        print(f"{name:34} {wall * 1000:8.1f} ms wall {cpu * 1000:8.1f} ms CPU")
    print(f"beside kustomize: {walls[0] / walls[1]:.0f}x (target: 10x)")
    print(f"ten times the objects: {walls[2] / walls[1]:.1f}x the time (limit: 12x)")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
