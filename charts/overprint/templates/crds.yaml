{{- /*
Here and not in the chart's crds/ folder, so that an upgrade upgrades them. Deleting a CRD deletes every
Workload and all that it owns, so the annotations tell Helm, Argo CD, Flux and kapp never to do that.
*/}}
{{- if .Values.crds.enabled }}
{{- $keep := dict
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Delete=false,Prune=false"
  "kustomize.toolkit.fluxcd.io/prune" "disabled"
  "kapp.k14s.io/delete-strategy" "orphan"
}}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $metadata := dict "annotations" $keep "labels" (include "overprint.labels" $ | fromYaml) }}
---
{{ merge ($.Files.Get $path | fromYaml) (dict "metadata" $metadata) | toYaml }}
{{- end }}
{{- end }}
