# Refuses to delete any carto.run CRD, whoever asks. Deleting one deletes every Workload and all that it owns.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: protect-carto-run-crds
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [apiextensions.k8s.io]
      apiVersions: ["*"]
      operations: [DELETE]
      resources: [customresourcedefinitions]
  validations:
  - expression: oldObject.spec.group != 'carto.run'
    message: >-
      this would delete every object of the kind, and all that those objects own. If you mean to, first run:
      kubectl delete validatingadmissionpolicybinding protect-carto-run-crds
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: protect-carto-run-crds
spec:
  policyName: protect-carto-run-crds
  validationActions: [Deny]
