apiVersion: v1
kind: ServiceAccount
metadata:
  name: overprint
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: overprint
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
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
{{- range .Values.rbac.watchedResources }}
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  verbs: [list, watch]
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: overprint
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: overprint}
subjects:
- {kind: ServiceAccount, name: overprint, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: overprint-leader-election
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: overprint-leader-election
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: overprint-leader-election}
subjects:
- {kind: ServiceAccount, name: overprint, namespace: {{ .Release.Namespace | quote }}}
