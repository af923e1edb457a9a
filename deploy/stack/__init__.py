"""`make up`: the Compose stack without Docker, and so without Grafana."""
