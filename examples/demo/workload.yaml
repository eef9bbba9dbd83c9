apiVersion: carto.run/v1alpha1
kind: Workload
metadata:
  name: shop
  namespace: team-a
  labels:
    workload-type: web
    cost-center: retail
spec:
  serviceAccountName: supply-chain
  image: registry.example.com/team-a/shop:1.0.0
