# Each object here has a fault of its own.
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata: {name: misspelt}
spec:
  ytt: "kind: Thing"
  additionalYttFiles: []
---
apiVersion: carto.run/v1alpha1
kind: ClusterImageTemplate
metadata: {name: no-path}
spec:
  lifecycle: once
  template: {kind: Thing}
---
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata: {name: no-terms}
spec:
  template: {kind: Thing}
  additional_ytt_files: [{namespace: platform, selector: {}}]
---
apiVersion: carto.run/v1alpha1
kind: ClusterConfigTemplate
metadata: {name: bad-path}
spec:
  configPath: .data[?(@.a=1)]
  template: {kind: Thing}
---
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata: {name: bad-layer}
spec:
  ytt:
  - "kind: Thing"
  - |
    #! The next line is broken.
    name: #@ "open
---
apiVersion: carto.run/v1alpha1
kind: ClusterSupplyChain
metadata: {name: wrong-kind}
spec:
  selector: {type: other}
  resources:
  - name: step
    templateRef: {kind: ClusterSourceTemplate, name: misspelt}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: unquoted
  namespace: platform
  labels: {overlay: yes}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: astray
  namespace: retail
  labels: {overlay: deploy}
data:
  overlay.yaml: "#@ pass"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: idle
  namespace: platform
  labels: {overlay: deploy}
data:
  overlay.yaml: |
    #@ load("@ytt:overlay", "overlay")
    #@overlay/match by=overlay.subset({"kind": "Deploymnet"}), expects="0+"
    ---
    spec: {}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: Misspelt
  labels: {team: a b}
data:
  lib/a.txt: ""
  b.txt: first
  b.txt: second
---
kind: Workload
metadata: {name: no-version}
spec: {}
---
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata: {name: quirk}
spec:
  ytt: |
    kind: Thing
    text: | #@ "never run"
      as written
