{{- if .Values.podDisruptionBudget.enabled }}
{{- range include "overprint.shards" . | fromJsonArray }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "overprint.labels" $ | nindent 4 }}
spec:
  # Not minAvailable, which would block a drain when there is one replica.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "overprint.shardLabels" . | nindent 6 }}
{{- end }}
{{- end }}
