#@ load("@ytt:overlay", "overlay")

#@overlay/match by=overlay.subset({"kind": "Service"})
---
spec:
  template:
    spec:
      containers:
      #@overlay/match by="name"
      - name: app
        #@overlay/match missing_ok=True
        resources: #@ getattr(data.values.workload.spec, "resources", {"limits": {"memory": "512Mi"}})
