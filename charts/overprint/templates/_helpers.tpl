{{/*
Objects are named "overprint" whatever the release is called: a cluster has one set of CRDs, and so one release.
*/}}

{{- define "overprint.selectorLabels" -}}
app.kubernetes.io/name: overprint
{{- end }}

{{- define "overprint.labels" -}}
{{ include "overprint.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- if .Values.helmLabels }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}
{{- end }}

{{- define "overprint.image" -}}
{{- with .Values.image -}}
{{- if .digest }}{{ .repository }}@{{ .digest }}{{ else }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}

{{/*
A JSON list with each shard's name, which its Deployment and Lease share, and its owner selector.
The main shard takes whatever the others do not, so that a mistyped label strands no owner.
*/}}
{{- define "overprint.shards" -}}
{{- $rest := "" }}
{{- with .Values.shards }}{{ $rest = printf "carto.run/shard notin (%s)" (join "," .) }}{{ end }}
{{- $shards := list (dict "name" "overprint" "selector" (list .Values.watchLabelSelector $rest | compact | join ",")) }}
{{- range .Values.shards }}
{{- $selector := list $.Values.watchLabelSelector (printf "carto.run/shard=%s" .) | compact | join "," }}
{{- $shards = append $shards (dict "name" (printf "overprint-%s" .) "selector" $selector) }}
{{- end }}
{{- toJson $shards }}
{{- end }}

{{/* Takes one entry of "overprint.shards". */}}
{{- define "overprint.shardLabels" -}}
{{ include "overprint.selectorLabels" . }}
app.kubernetes.io/component: {{ .name }}
{{- end }}
