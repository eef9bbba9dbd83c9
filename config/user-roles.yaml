# Generated from charts/overprint by "make generate". Do not edit.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cartographer-user-admin
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [carto.run]
  resources: [workloads, deliverables]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cartographer-user-view
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [carto.run]
  resources: [workloads, deliverables]
  verbs: [get, list, watch]
