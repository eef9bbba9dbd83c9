# Generated from charts/overprint by "make generate". Do not edit.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: overprint
  namespace: "overprint-system"
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  # Not minAvailable, which would block a drain when there is one replica.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: overprint
      app.kubernetes.io/component: overprint
