apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: upgrade-gate
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: upgrade-gate}
  endpoints:
    - {port: http, path: /metrics, interval: 60s}
