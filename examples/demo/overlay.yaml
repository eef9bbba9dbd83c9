apiVersion: v1
kind: ConfigMap
metadata:
  name: house-rules
  namespace: platform
  labels:
    overlay: deployment
data:
  overlay.yaml: |
    #@ load("@ytt:overlay", "overlay")

    #@overlay/match by=overlay.subset({"kind": "Deployment"})
    #@overlay/match-child-defaults missing_ok=True
    ---
    spec:
      template:
        metadata:
          labels:
            cost-center: #@ getattr(data.values.workload.metadata.labels, "cost-center", "shared")
        spec:
          containers:
          #@overlay/match by=overlay.all, expects="1+"
          - securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
