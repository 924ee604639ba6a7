# <<stamp>>. Do not edit.
# Apply it in Fluent Bit's namespace, with the labels that your Prometheus selects PodMonitors by.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: denylog-fluent-bit
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fluent-bit
  podMetricsEndpoints:
    # Declaring our port would replace your `extraPorts`. So this finds each pod by the port that
    # the chart always declares, and then scrapes ours.
    - port: http
      path: /metrics
      honorLabels: true
      relabelings:
        - sourceLabels: [__address__]
          regex: '(.+):[0-9]+'
          targetLabel: __address__
          replacement: '${1}:<<port>>'
