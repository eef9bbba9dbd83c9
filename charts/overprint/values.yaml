image:
  # Where you pushed the image that the Dockerfile builds.
  repository: overprint
  # Defaults to the chart's appVersion.
  tag: ""
  # "sha256:...". Takes the place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Pods per shard. One of them holds the Lease and works; the others stand by.
replicas: 2

# Each name gets a Deployment of its own, for the owners labelled carto.run/shard=<name>.
# The main Deployment takes all other owners.
shards: []

# A label selector. Owners that it does not match are left alone by every shard.
watchLabelSelector: ""

# More arguments for `overprint controller`, and more environment variables.
extraArgs: []
extraEnv: []

crds:
  # The CRDs are upgraded with the release and are kept when it is uninstalled.
  enabled: true

admission:
  # ValidatingAdmissionPolicies that refuse malformed blueprints and templates.
  enabled: true

rbac:
  # Add Workloads and Deliverables to the built-in admin, edit and view roles.
  userRoles: true
  # The kinds that the controller may list and watch: those that templates stamp, and those that
  # Runnables select. It writes them only as an owner's service account, never with these rights.
  watchedResources:
  - apiGroups: ["*"]
    resources: ["*"]

resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 1Gi

ports:
  health: 8081
  metrics: 8080

podDisruptionBudget:
  enabled: true

serviceMonitor:
  # Needs the Prometheus Operator's CRDs.
  enabled: false
  interval: 30s
  labels: {}

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may scrape metrics. Empty means any.
  metricsFrom: []
  # Egress rules. The controller talks only to the API server.
  egress:
  - ports:
    - {protocol: TCP, port: 443}
    - {protocol: TCP, port: 6443}

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
# Empty spreads a shard's pods over nodes where possible.
topologySpreadConstraints: []

# Off for manifests that Helm will not manage, such as config/.
helmLabels: true
