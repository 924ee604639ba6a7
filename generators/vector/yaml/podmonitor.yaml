# <<stamp>>. Do not edit: generate it again.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: denylog-vector
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: vector
  podMetricsEndpoints:
    # By number, not by name: a release that lists its own containerPorts does not declare ours.
    - path: /metrics
      relabelings:
        - action: keep
          sourceLabels: [__meta_kubernetes_pod_container_name]
          regex: vector
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_ip]
          regex: ([^:]+)
          replacement: "$1:<<port>>"
          targetLabel: __address__
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_ip]
          regex: (.*:.*)
          replacement: "[$1]:<<port>>"
          targetLabel: __address__
