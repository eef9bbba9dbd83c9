#!/usr/bin/env python3
"""Times `overprint diff` over 1,000 Workloads of three steps, beside one ytt process per stamp.

usage: hack/cluster run benches/diff.py OVERPRINT YTT
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

WORKLOADS = 1000
ROUNDS = 5
PATIENCE_SECONDS = 300
TEMPLATES = "clustersourcetemplates,clusterimagetemplates,clustertemplates"


def run(*command: str, stdin: str = "", code: int = 0) -> str:
    done = subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=False
    )
    if done.returncode != code:
        sys.exit(f"{command[:3]} ended with {done.returncode}:\n{done.stdout}")
    return done.stdout


def kubectl(arguments: str, stdin: str = "") -> str:
    return run("kubectl", *arguments.split(), stdin=stdin)


def listed(what: str) -> list[Any]:
    items: list[Any] = json.loads(kubectl(f"get {what} -o json"))["items"]
    return items


def overlay(policy: str) -> str:
    layer = (
        "#@ load('@ytt:overlay', 'overlay')\n#@overlay/match by=overlay.all\n---\n"
        f"data:\n  #@overlay/match missing_ok=True\n  policy: {policy}\n"
    )
    metadata = {"namespace": "default", "name": "policy", "labels": {"overlay": "app"}}
    manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
    return json.dumps({**manifest, "data": {"policy.yaml": layer}})


def workload(number: int) -> str:
    git = {"url": f"https://example.com/app-{number}.git", "ref": {"branch": "main"}}
    spec = {"source": {"git": git}, "env": [{"name": "EDITION", "value": "0"}]}
    metadata = {"name": f"app-{number}", "labels": {"chain": "fleet"}}
    manifest = {"apiVersion": "carto.run/v1alpha1", "kind": "Workload"}
    return json.dumps({**manifest, "metadata": metadata, "spec": spec})


def is_ready(owner: Any) -> bool:
    conditions = owner.get("status", {}).get("conditions", [])
    return any(c["type"] == "Ready" and c["status"] == "True" for c in conditions)


def stamp_the_fleet(overprint: str) -> None:
    run("hack/install")
    kubectl("apply -f benches/fleet/platform.yaml")
    kubectl("create serviceaccount stamper")
    subject = "--serviceaccount=default:stamper"
    kubectl(f"create rolebinding stamper --clusterrole=cluster-admin {subject}")
    kubectl("create -f -", overlay("old") + "".join(map(workload, range(WORKLOADS))))
    with subprocess.Popen([overprint, "controller", "--log-level=error"]) as controller:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not all(map(is_ready, listed("workloads"))):
                if controller.poll() is not None or time.monotonic() > deadline:
                    sys.exit("the Workloads did not become ready")
                time.sleep(5)
        finally:
            controller.terminate()


def time_ytt(ytt: str) -> float:
    """Renders each step of each Workload as Cartographer does."""
    templates = [template["spec"]["ytt"] for template in listed(TEMPLATES)]
    inputs = ["--data-value-yaml", 'source={"url": "a", "revision": "b"}']
    inputs += ["--data-value", "image=c"]
    contexts = [f"workload={json.dumps(owner)}" for owner in listed("workloads")]
    started = time.perf_counter()
    for context in contexts:
        for template in templates:
            run(ytt, "-f", "-", "--data-value-yaml", context, *inputs, stdin=template)
    return time.perf_counter() - started


def server_seconds() -> float:
    """The CPU time that the API server and etcd have used."""
    ticks = 0
    for program in ("kube-apiserver", "etcd"):
        pid = Path(os.environ["CLUSTER_DIR"], f"{program}.pid").read_text().strip()
        ticks += sum(map(int, Path("/proc", pid, "stat").read_text().split()[13:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def time_diff(
    overprint: str, policy: str, dry_run: str, changing: int
) -> tuple[float, float]:
    """Wall time, and the server's CPU time."""
    command = [overprint, "diff", "-f", "-", f"--dry-run={dry_run}"]
    times, server_before = [], server_seconds()
    for _ in range(ROUNDS):
        started = time.perf_counter()
        report = run(*command, stdin=overlay(policy), code=int(changing > 0))
        times.append(time.perf_counter() - started)
        if changing and f"{changing} objects changed" not in report:
            sys.exit(f"unexpected report:\n{report}")
    return statistics.median(times), (server_seconds() - server_before) / ROUNDS


def main(overprint: str, ytt: str) -> None:
    stamp_the_fleet(overprint)
    rows = {
        "nothing changes": time_diff(overprint, "old", "server", 0),
        "all change, --dry-run=client": time_diff(
            overprint, "new", "client", WORKLOADS
        ),
        "all change": time_diff(overprint, "new", "server", WORKLOADS),
    }
    peer = time_ytt(ytt)
    print(f"{WORKLOADS} Workloads; median of {ROUNDS}; target: 20x")
    print(f"{'one ytt process per stamp':36} {peer:6.2f} s")
    for name, (seconds, server) in rows.items():
        speed = f"{seconds:6.2f} s {peer / seconds:6.1f}x"
        print(f"diff, {name:30} {speed}, {server:.2f} s of the server's CPU")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
