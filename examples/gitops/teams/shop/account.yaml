apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: supply-chain
  namespace: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: supply-chain
  namespace: shop
rules:
- apiGroups: [serving.knative.dev]
  resources: [services]
  verbs: [get, list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: supply-chain
  namespace: shop
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: supply-chain}
subjects:
- {kind: ServiceAccount, name: supply-chain}
