# For the Compose stack. `make up` writes its own, with the same rules and job names.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  # A service's name resolves to all its containers, so workers added with --scale are found.
  - job_name: acrostream-worker
    dns_sd_configs:
      - names: [screening, expansion]
        type: A
        port: 9464
        refresh_interval: 15s
  - job_name: acrostream-api
    static_configs:
      - targets: [api:8000]
