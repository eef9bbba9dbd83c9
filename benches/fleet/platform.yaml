# Three chained steps. Each stamps a ConfigMap, whose outputs are there at once, so only the controller is timed.
apiVersion: carto.run/v1alpha1
kind: ClusterSourceTemplate
metadata: {name: source}
spec:
  urlPath: .data.url
  revisionPath: .data.revision
  ytt: |
    #@ load("@ytt:data", "data")
    #@ workload = data.values.workload
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: #@ workload.metadata.name + "-source"
    data:
      url: #@ workload.spec.source.git.url
      revision: #@ workload.spec.source.git.ref.branch
---
apiVersion: carto.run/v1alpha1
kind: ClusterImageTemplate
metadata: {name: image}
spec:
  imagePath: .data.image
  ytt: |
    #@ load("@ytt:data", "data")
    #@ load("@ytt:sha256", "sha256")
    #@ name, source = data.values.workload.metadata.name, data.values.source
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: #@ name + "-image"
    data:
      image: #@ "registry.example.com/{}@sha256:{}".format(name, sha256.sum(source.url + source.revision))
---
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata: {name: app}
spec:
  additional_ytt_files: [{namespace: default, selector: {matchLabels: {overlay: app}}, required: true}]
  ytt: |
    #@ load("@ytt:data", "data")
    #@ workload = data.values.workload
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: #@ workload.metadata.name + "-app"
    data:
      image: #@ data.values.image
      #@yaml/text-templated-strings
      env: (@= ",".join([variable.name + "=" + variable.value for variable in workload.spec.env]) @)
---
apiVersion: carto.run/v1alpha1
kind: ClusterSupplyChain
metadata: {name: fleet}
spec:
  selector: {chain: fleet}
  serviceAccountRef: {name: stamper}
  resources:
  - name: source
    templateRef: {kind: ClusterSourceTemplate, name: source}
  - name: image
    templateRef: {kind: ClusterImageTemplate, name: image}
    sources: [{name: source, resource: source}]
  - name: app
    templateRef: {kind: ClusterTemplate, name: app}
    images: [{name: image, resource: image}]
