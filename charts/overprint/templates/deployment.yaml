{{- range $shard := include "overprint.shards" . | fromJsonArray }}
{{- with $ }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $shard.name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "overprint.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "overprint.shardLabels" $shard | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "overprint.shardLabels" $shard | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: overprint
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: controller
        image: {{ include "overprint.image" . | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        args:
        - controller
        - --leader-elect
        - --leader-election-id={{ $shard.name }}
        - --leader-election-namespace={{ .Release.Namespace }}
        - --health-addr=[::]:{{ .Values.ports.health }}
        - --metrics-addr=[::]:{{ .Values.ports.metrics }}
        {{- with $shard.selector }}
        - {{ printf "--watch-label-selector=%s" . | quote }}
        {{- end }}
        {{- range .Values.extraArgs }}
        - {{ quote . }}
        {{- end }}
        {{- with .Values.extraEnv }}
        env:
          {{- toYaml . | nindent 8 }}
        {{- end }}
        ports:
        - {name: health, containerPort: {{ .Values.ports.health }}}
        - {name: metrics, containerPort: {{ .Values.ports.metrics }}}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          {{- toYaml .Values.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
      topologySpreadConstraints:
      {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 6 }}
      {{- else }}
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            {{- include "overprint.shardLabels" $shard | nindent 12 }}
      {{- end }}
      {{- range $key, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
{{- end }}
{{- end }}
