apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: overprint
  namespace: flux-system
spec:
  interval: 1h
  url: https://git.example.com/mirrors/overprint.git
  ref:
    tag: v0.1.0
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: overprint
  namespace: flux-system
spec:
  interval: 1h
  releaseName: overprint
  targetNamespace: overprint-system
  storageNamespace: overprint-system
  install:
    createNamespace: true
  chart:
    spec:
      chart: ./charts/overprint
      sourceRef: {kind: GitRepository, name: overprint}
  values:
    image:
      repository: registry.example.com/platform/overprint
