# What `hack/cluster run --audit` records: every request that is not the administrator's or the API server's own.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules:
- level: None
  userGroups: [system:masters]
- level: Metadata
  resources:
  - resources: [serviceaccounts/token]
- level: RequestResponse
  verbs: [create, update, patch]
- level: Metadata
