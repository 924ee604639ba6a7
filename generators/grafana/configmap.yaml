# <<stamp>>
# Grafana's dashboard sidecar loads ConfigMaps with this label.
apiVersion: v1
kind: ConfigMap
metadata:
  name: denylog-dashboard
  labels:
    app.kubernetes.io/name: denylog
    grafana_dashboard: "1"
data:
  denylog.json: |
    <<dashboard | trim | indent(4)>>
