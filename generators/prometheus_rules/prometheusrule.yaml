# Give it the labels that your Prometheus selects rules by, such as `release`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: denylog
  labels:
    app.kubernetes.io/name: denylog
spec:
  <<rules | trim | indent(2)>>
