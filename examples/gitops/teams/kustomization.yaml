apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- shop/account.yaml
- shop/workload.yaml
