apiVersion: carto.run/v1alpha1
kind: ClusterSupplyChain
metadata:
  name: web
spec:
  selector: {type: web}
  resources:
  - name: build
    templateRef: {kind: ClusterImageTemplate, name: build}
  - name: deploy
    templateRef: {kind: ClusterTemplate, name: deploy}
    images: [{name: image, resource: build}]
---
apiVersion: carto.run/v1alpha1
kind: ClusterImageTemplate
metadata:
  name: build
spec:
  imagePath: .status.latestImage
  healthRule: {singleConditionType: Ready}
  template:
    apiVersion: kpack.io/v1alpha2
    kind: Image
    metadata:
      name: $(workload.metadata.name)$
    spec:
      tag: registry.example.com/$(workload.metadata.name)$
---
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata:
  name: deploy
spec:
  params:
  - {name: replicas, default: 1}
  additional_ytt_files:
  - namespace: platform
    selector:
      matchLabels: {overlay: deploy}
  ytt: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: #@ data.values.workload.metadata.name
    spec:
      replicas: #@ data.values.params.replicas
      paused: true
      containers:
      - name: app
        image: #@ data.values.image
      - name: proxy
        image: proxy:1
