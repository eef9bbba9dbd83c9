apiVersion: v1
kind: Service
metadata:
  name: overprint-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector:
    {{- include "overprint.selectorLabels" . | nindent 4 }}
  ports:
  - {name: metrics, port: {{ .Values.ports.metrics }}, targetPort: metrics}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: overprint
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "overprint.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "overprint.selectorLabels" . | nindent 6 }}
  podTargetLabels: [app.kubernetes.io/component]
  endpoints:
  - {port: metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
