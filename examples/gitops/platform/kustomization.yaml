apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- vendor/web.yaml

# The only change to the vendor's template, and one that survives its upgrades.
patches:
- target: {kind: ClusterTemplate, name: web-service}
  patch: |
    - op: add
      path: /spec/additional_ytt_files
      value:
      - namespace: platform
        selector:
          matchLabels: {overlay: web-service}
        # If a sync applies the template first, nothing is stamped until the ConfigMap follows.
        required: true

configMapGenerator:
- name: web-service-overlays
  namespace: platform
  files:
  - overlays/region.replacements.yaml
  - overlays/resources.yaml
  options:
    labels: {overlay: web-service}
    # With a hash in the name, the old and the new ConfigMap would both apply until the old one is pruned.
    disableNameSuffixHash: true
