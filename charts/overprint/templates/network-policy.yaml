{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: overprint
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "overprint.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # The kubelet's probes come from the pod's own node, which no policy blocks.
  ingress:
  - ports:
    - {protocol: TCP, port: metrics}
    {{- with .Values.networkPolicy.metricsFrom }}
    from:
      {{- toYaml . | nindent 4 }}
    {{- end }}
  egress:
    {{- toYaml .Values.networkPolicy.egress | nindent 2 }}
{{- end }}
