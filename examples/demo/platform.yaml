# A vendor's template, which the platform team does not want to fork. Its one addition is additional_ytt_files.
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata:
  name: deployment
spec:
  ytt:
  - |
    #@ workload = data.values.workload
    #@ labels = {"app.kubernetes.io/name": workload.metadata.name}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: #@ workload.metadata.name
    spec:
      selector:
        matchLabels: #@ labels
      template:
        metadata:
          labels: #@ labels
        spec:
          containers:
          - name: app
            image: #@ workload.spec.image
  additional_ytt_files:
  - namespace: platform
    selector:
      matchLabels:
        overlay: deployment
---
apiVersion: carto.run/v1alpha1
kind: ClusterSupplyChain
metadata:
  name: web
spec:
  selector:
    workload-type: web
  resources:
  - name: deploy
    templateRef:
      kind: ClusterTemplate
      name: deployment
---
# A team's namespace, and the account as which Overprint stamps the team's objects.
apiVersion: v1
kind: Namespace
metadata:
  name: team-a
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: supply-chain
  namespace: team-a
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: supply-chain
  namespace: team-a
rules:
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get, list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: supply-chain
  namespace: team-a
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: supply-chain}
subjects:
- {kind: ServiceAccount, name: supply-chain}
