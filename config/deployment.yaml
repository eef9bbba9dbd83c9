# Generated from charts/overprint by "make generate". Do not edit.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: overprint
  namespace: "overprint-system"
  labels:
    app.kubernetes.io/name: overprint
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: overprint
      app.kubernetes.io/component: overprint
  template:
    metadata:
      labels:
        app.kubernetes.io/component: overprint
        app.kubernetes.io/name: overprint
    spec:
      serviceAccountName: overprint
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: controller
        image: "overprint:0.1.0"
        imagePullPolicy: IfNotPresent
        args:
        - controller
        - --leader-elect
        - --leader-election-id=overprint
        - --leader-election-namespace=overprint-system
        - --health-addr=[::]:8081
        - --metrics-addr=[::]:8080
        ports:
        - {name: health, containerPort: 8081}
        - {name: metrics, containerPort: 8080}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: overprint
            app.kubernetes.io/component: overprint
      nodeSelector:
        kubernetes.io/os: linux
