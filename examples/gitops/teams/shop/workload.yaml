apiVersion: carto.run/v1alpha1
kind: Workload
metadata:
  name: storefront
  namespace: shop
  labels:
    workload-type: web
spec:
  image: registry.example.com/shop/storefront:2.3.0
