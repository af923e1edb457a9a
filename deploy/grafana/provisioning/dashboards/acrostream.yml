apiVersion: 1
providers:
  - name: acrostream
    folder: acrostream
    type: file
    options:
      path: /etc/grafana/acrostream
