# Generated from charts/overprint by "make generate". Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: overprint-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
