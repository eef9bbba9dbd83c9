# The GitRepository flux-system is this repository, as `flux bootstrap` sets it up.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: platform
  namespace: flux-system
spec:
  interval: 10m
  # The first attempt may come before the HelmRelease has installed the CRDs.
  retryInterval: 30s
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./platform
  prune: true
  # Fails the sync, with the ConfigMap, key and line, when an overlay does not compile.
  wait: true
  timeout: 2m
  healthCheckExprs:
  - apiVersion: carto.run/v1alpha1
    kind: ClusterTemplate
    current: status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
    failed: status.conditions.exists(c, c.type == 'Ready' && c.status == 'False')
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: teams
  namespace: flux-system
spec:
  interval: 10m
  dependsOn:
  - name: platform
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./teams
  prune: true
