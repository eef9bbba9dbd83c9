apiVersion: carto.run/v1alpha1
kind: Workload
metadata:
  name: shop
  namespace: retail
  labels: {type: web}
spec: {}
---
apiVersion: carto.run/v1alpha1
kind: Workload
metadata:
  name: blog
  labels: {type: web}
spec:
  params:
  - {name: replicas, value: 5}
