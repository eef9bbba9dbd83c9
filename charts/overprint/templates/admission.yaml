{{- /* The rules, and the form that they are written in, are in files/admission.yaml. */}}

{{- /* Wraps a rule's test and its message in its loops, from the innermost outwards. */}}
{{- define "overprint.validation" }}
{{- $wrong := regexReplaceAll "\\s+" .refuse " " }}
{{- $message := regexReplaceAll "\\{([^}]+)\\}" (quote .say) "\" + string(${1}) + \"" }}
{{- range prepend (.for | default list) "spec in [variables.spec]" | reverse }}
{{- $loop := splitn " in " 2 . }}
{{- $items := $loop._1 }}
{{- if and (regexMatch "^\\w+(\\.\\w+)+$" $items) (not (hasPrefix "variables." $items)) }}
{{- $items = printf "has(%s) ? %s : []" $items $items }}
{{- end }}
{{- $message = printf "(%s).map(%s, %s, %s)[0]" $items $loop._0 $wrong $message }}
{{- $wrong = printf "(%s).exists(%s, %s)" $items $loop._0 $wrong }}
{{- end }}
- expression: {{ printf "!%s" $wrong | quote }}
  messageExpression: {{ quote $message }}
  message: {{ regexReplaceAll "\\{[^}]+\\}" .say "…" | quote }}
{{- end }}

{{- if .Values.admission.enabled }}
{{- range .Files.Get "files/admission.yaml" | fromYamlArray }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: overprint-{{ .name }}
  labels:
    {{- include "overprint.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [carto.run]
      apiVersions: [v1alpha1]
      operations: [CREATE, UPDATE]
      resources: {{ toJson .resources }}
  matchConditions:
  # A stored object that breaks a rule can still be labelled, applied again, and rid of its finalizers.
  - name: spec-changed
    expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
  - name: spec
    expression: dyn(object.spec)
  {{- range .variables }}
  - name: {{ .name }}
    expression: {{ regexReplaceAll "\\s+" .expression " " | quote }}
  {{- end }}
  validations:
  {{- range .rules }}
  {{- include "overprint.validation" . | trim | nindent 2 }}
  {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: overprint-{{ .name }}
  labels:
    {{- include "overprint.labels" $ | nindent 4 }}
spec:
  policyName: overprint-{{ .name }}
  validationActions: [Deny]
{{- end }}
{{- end }}
