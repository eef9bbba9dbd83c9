# Generated from charts/overprint by "make generate". Do not edit.
---
apiVersion: v1
kind: Service
metadata:
  name: overprint-metrics
  namespace: "overprint-system"
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: overprint
  ports:
  - {name: metrics, port: 8080, targetPort: metrics}
