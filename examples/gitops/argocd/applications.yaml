apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: overprint
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/mirrors/overprint.git
    targetRevision: v0.1.0
    path: charts/overprint
    helm:
      valuesObject:
        image:
          repository: registry.example.com/platform/overprint
  destination:
    name: in-cluster
    namespace: overprint-system
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: platform
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/gitops.git
    targetRevision: main
    path: platform
  destination:
    name: in-cluster
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # The first attempt may come before the CRDs.
    retry: {limit: 10}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: teams
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/gitops.git
    targetRevision: main
    path: teams
  destination:
    name: in-cluster
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # The first attempt may come before the CRDs.
    retry: {limit: 10}
