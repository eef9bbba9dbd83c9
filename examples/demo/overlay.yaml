# Overlays live here. Whoever can write ConfigMaps in it is an author of the template.
apiVersion: v1
kind: Namespace
metadata:
  name: platform
---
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
    ---
    spec:
      template:
        metadata:
          labels:
            #@overlay/match missing_ok=True
            cost-center: #@ getattr(data.values.workload.metadata.labels, "cost-center", "shared")
        spec:
          containers:
          #@overlay/match by=overlay.all, expects="1+"
          #@overlay/match-child-defaults missing_ok=True
          - securityContext:
              runAsNonRoot: true
              allowPrivilegeEscalation: false
