apiVersion: 1
datasources:
  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
    jsonData:
      # Grafana works out $__rate_interval from this, so it must equal the scrape interval.
      timeInterval: 15s
