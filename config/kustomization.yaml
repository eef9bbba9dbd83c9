# Generated from charts/overprint by "make generate". Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- admission.yaml
- crds.yaml
- deployment.yaml
- disruption-budget.yaml
- metrics.yaml
- namespace.yaml
- rbac.yaml
- user-roles.yaml
