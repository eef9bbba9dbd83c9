#!/usr/bin/env python3
"""Writes the benchmark's own cases, all model-written, in the layout of the conformance suites.

usage: inputs.py FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

Files = dict[str, str]

OVERLAY = '#@ load("@ytt:overlay", "overlay")\n'
DATA = '#@ load("@ytt:data", "data")\n'
LIBRARY = '#@ load("@ytt:library", "library")\n#@ load("@ytt:template", "template")\n'

DEPLOYMENT = """\
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
  labels: {labels}
spec:
  replicas: {replicas}
  template:
    spec:
      containers:
      - name: main
        image: example.com/app:1.2.3
        args: [serve, --port=8080]
"""

HELPERS = """\
load("@ytt:data", "data")

def labels(component):
  found = {"app.kubernetes.io/name": data.values.name, "app.kubernetes.io/component": component}
  found.update(data.values.labels)
  return found
end
"""

FRAGMENTS = """\
#@ load("@ytt:template","template")
#@ load("@ytt:data","data")
#@ def env(n):
#@ for i in range(6):
- name: #@ "V_{}".format(i)
  value: #@ str(n*i)
#@ end
#@ end
---
#@ def labels(n):
app: #@ "app-%d" % n
team: #@ data.values.team
#@ end
---
#@ def step(n, kind):
task: #@ kind + "-" + str(n)
config:
  platform: linux
  labels:
    _: #@ template.replace(labels(n))
    kind: #@ kind
  params: #@ env(n)
  #@ if/end n % 2:
  privileged: true
#@ end
---
jobs:
#@ for n in range(800):
- name: #@ "job-%d" % n
  plan:
  #@ for/end k in data.values.kinds:
  - #@ step(n, k)
#@ end
"""

# Next to no YAML, which leaves one interpreter against the other.
CODE_ALONE = {
    "loops": """\
def main():
  is_prime = [True] * 200000
  for n in range(2, 450):
    if is_prime[n]:
      for multiple in range(n * n, 200000, n):
        is_prime[multiple] = False
      end
    end
  end
  return len([flag for flag in is_prime if flag])
end
""",
    "calls": """\
def main(n=27):
  return n if n < 2 else main(n - 1) + main(n - 2)
end
""",
    "strings": """\
def main():
  uses = {}
  for n in range(30000):
    name = "{team}-{}/{}".format(n % 5000, "Some_Thing", team="web")
    for word in name.lower().replace("_", "-").split("-"):
      uses[word] = uses.get(word, 0) + 1
    end
  end
  return sorted(uses, key=uses.get)[-3:]
end
""",
    "structs": """\
load("@ytt:struct", "struct")

def main():
  total = 0
  for n in range(30000):
    task = struct.make(name="task-" + str(n), size=n, tags=["a", "b"])
    spec = struct.encode({"metadata": {"name": task.name}, "ports": [1, 2]})
    total += task.size + len(spec.metadata.name) + len(struct.decode(spec))
  end
  return total
end
""",
}

PIPELINE = """\
load("@ytt:json", "json")
load("@ytt:sha256", "sha256")

def slug(text):
  return "-".join([word.lower() for word in text.replace("_", " ").split() if word.isalnum()])[:63]
end

def merged(base, extra):
  result = dict(base)
  for key, value in extra.items():
    both = key in result and type(value) == "dict" and type(result[key]) == "dict"
    result[key] = merged(result[key], value) if both else value
  end
  return result
end

def fibonacci(n):
  return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
end

def job(number):
  name = slug("Build_Service {} of Team {}".format(number, number % 17))
  defaults = {"env": {"CI": "true", "REGION": "eu"}, "limits": {"cpu": 1, "memory": "1Gi"}}
  spec = merged(defaults, {"env": {"JOB": name}, "limits": {"cpu": number % 4 + 1}})
  total = 0
  for step in range(200):
    if step % 3 == 0 or step % 5 == 0:
      total += step * number % 7
    end
  end
  needs = sorted(["job-%d" % other for other in range(max(0, number - 8), number)], key=lambda text: text[::-1])
  digest = sha256.sum(json.encode(spec))[:12]
  return {"name": name, "needs": needs, "spec": spec, "digest": digest, "cost": total + fibonacci(number % 10)}
end
"""

STAMP = """\
#@ load("@ytt:data", "data")
#@ workload = data.values.workload
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: #@ workload.metadata.name + "-settings"
  labels: #@ workload.metadata.labels
data:
  image: #@ data.values.image
  #@ for/end variable in workload.spec.env:
  #@yaml/text-templated-strings
  (@= variable.name.lower() @): #@ variable.value
"""


def deployments(count: int) -> str:
    return "".join(
        DEPLOYMENT.format(name=f"app-{n}", labels="{tier: web}", replicas=1)
        for n in range(count)
    )


def one_overlay(count: int) -> Files:
    overlay = '#@overlay/match by=overlay.subset({"kind": "Deployment"}), expects="1+"\n---\nspec:\n  replicas: 3\n'
    return {"apps.yml": deployments(count), "overlay.yml": OVERLAY + overlay}


def overlays_by_name(count: int) -> Files:
    matchers = (
        json.dumps({"kind": "Deployment", "metadata": {"name": f"app-{n}"}})
        for n in range(count)
    )
    overlays = (
        f"#@overlay/match by=overlay.subset({matcher})\n---\nspec:\n  replicas: 3\n"
        for matcher in matchers
    )
    return {"apps.yml": deployments(count), "overlays.yml": OVERLAY + "".join(overlays)}


def schema(sections: int) -> str:
    def field(number: int) -> str:
        forms = (
            '#@schema/validation min_len=1\n  text{0}: "value"',
            "#@schema/validation min=0, max=100\n  count{0}: 1",
            '#@schema/nullable\n  optional{0}:\n    host: ""\n    port: 443',
            '#@schema/default [{{"name": "a"}}]\n  list{0}:\n  - name: ""\n    weight: 1.5',
        )
        return f'  #@schema/desc "Setting {number}."\n  {forms[number % 4].format(number)}\n'

    body = "".join(
        f"section{n}:\n" + "".join(map(field, range(20))) for n in range(sections)
    )
    return f'#@data/values-schema\n---\nname: ""\n#@schema/type any=True\nlabels: {{}}\n{body}'


def large_schema() -> Files:
    values = "".join(
        f"section{n}:\n  count1: {n % 100}\n  optional2: {{host: h{n}}}\n"
        for n in range(300)
    )
    return {
        "schema.yml": schema(300),
        "values.yml": f"#@data/values\n---\n{values}",
        "out.yml": DATA + "--- #@ data.values\n",
    }


def custom_resource_definition(name: str) -> str:
    field = "      field{0}:\n        description: Field {0} is one of many, as in any generated schema.\n"
    fields = "".join(field.format(n) + "        type: string\n" for n in range(450))
    return f"kind: CustomResourceDefinition\nmetadata:\n  name: {name}\nspec:\n  schema:\n    properties:\n{fields}"


def library_tree(folder: str, depth: int) -> Files:
    """A package that uses four libraries, each of which does the same, down to a depth."""
    children = [f"part{n}" for n in range(4 if depth else 0)]
    app = DEPLOYMENT.format(
        name='#@ data.values.name + "-" + str(n)',
        labels='#@ labels("web")',
        replicas="#@ n",
    )
    passed = '{{"name": data.values.name + "{0}"}}'
    uses = f'--- #@ template.replace(library.get("{{0}}").with_data_values({passed}).eval())\n'
    overlay = '#@overlay/match by=overlay.subset({"kind": "Deployment"}), expects="1+"\n---\nmetadata:\n'
    files = {
        "schema.yml": schema(2),
        "helpers.star": HELPERS,
        "crd.yml": custom_resource_definition(folder or "root"),
        "apps.yml": f'{DATA}#@ load("helpers.star", "labels")\n#@ for/end n in range(5):\n{app}',
        "overlay.yml": f"{OVERLAY}{overlay}  #@overlay/match missing_ok=True\n  namespace: level-{depth}\n",
        "parts.yml": DATA + LIBRARY + "".join(map(uses.format, children)),
    }
    tree = {folder + name: content for name, content in files.items()}
    for child in children:
        tree |= library_tree(f"{folder}_ytt_lib/{child}/", depth - 1)
    return tree


def pipeline() -> Files:
    jobs = '#@ load("pipeline.star", "job")\njobs:\n#@ for/end n in range(3000):\n- #@ job(n)\n'
    return {"pipeline.star": PIPELINE, "pipeline.yml": jobs}


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def main(root: Path) -> None:
    packages = {
        "library-tree": library_tree("", 3),
        "large-schema": large_schema(),
        "starlark-pipeline": pipeline(),
        "fragment-pipeline": {
            "pipeline.yml": FRAGMENTS,
            "values.yml": "#@data/values\n---\nteam: web\nkinds: [build, test, ship]\n",
        },
    }
    result = '#@ load("code.star", "main")\nresult: #@ main()\n'
    for name, code in CODE_ALONE.items():
        packages[f"starlark-{name}"] = {"code.star": code, "result.yml": result}
    for count in (500, 5000):
        packages |= {
            f"one-overlay-{count}": one_overlay(count),
            f"overlays-by-name-{count}": overlays_by_name(count),
        }
    for name, files in packages.items():
        shutil.rmtree(root / name, ignore_errors=True)
        write(
            root / name,
            {"args": "-f\nin\n"}
            | {f"in/{path}": content for path, content in files.items()},
        )

    metadata = {"name": "shop", "namespace": "retail", "labels": {"team": "web"}}
    spec = {"env": [{"name": f"SETTING_{n}", "value": str(n)} for n in range(10)]}
    context = {
        "workload": {
            "apiVersion": "carto.run/v1alpha1",
            "kind": "Workload",
            "metadata": metadata,
            "spec": spec,
        },
        "images": {"built": {"name": "built", "image": "example.com/shop:1"}},
    }
    flags = "".join(
        f"--data-value-yaml\n{key}={json.dumps(value)}\n"
        for key, value in context.items()
    )
    write(root / "stamp-settings", {"args": f"-f\n-\n{flags}", "stdin": STAMP})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
