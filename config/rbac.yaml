# Generated from charts/overprint by "make generate". Do not edit.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: overprint
  namespace: "overprint-system"
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: overprint
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
rules:
- apiGroups: [carto.run]
  resources: ["*"]
  verbs: [get, list, watch]
- apiGroups: [carto.run]
  resources: ["*/status"]
  verbs: [patch]
# Layers, and the accounts that owners name.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [serviceaccounts]
  verbs: [get, list, watch]
# Their metadata only, to learn at once when an account's rights change or a missing kind arrives.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings, clusterroles, clusterrolebindings]
  verbs: [list, watch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list, watch]
# Everything done for an owner is done with a token of its service account.
- apiGroups: [""]
  resources: [serviceaccounts/token]
  verbs: [create]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
- apiGroups: ["*"]
  resources: ["*"]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: overprint
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: overprint}
subjects:
- {kind: ServiceAccount, name: overprint, namespace: "overprint-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: overprint-leader-election
  namespace: "overprint-system"
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: overprint-leader-election
  namespace: "overprint-system"
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: overprint-leader-election}
subjects:
- {kind: ServiceAccount, name: overprint, namespace: "overprint-system"}
