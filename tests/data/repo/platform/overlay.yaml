apiVersion: v1
kind: ConfigMap
metadata:
  name: rules
  namespace: platform
  labels: {overlay: deploy}
data:
  overlay.yaml: |
    #@ load("@ytt:overlay", "overlay")
    #@overlay/match by=overlay.subset({"kind": "Deployment"})
    ---
    spec:
      #@overlay/replace via=lambda old, new: max(old, new)
      replicas: 2
      #@overlay/remove
      paused:
      containers:
      #@overlay/match by="name"
      - name: proxy
        image: proxy:2
  tag.replacements.yaml: |
    - sourceValue: "3"
      targets:
      - select: {kind: Deployment}
        fieldPaths: ['spec.containers.[name=proxy].image']
        options: {delimiter: ":", index: 1}
