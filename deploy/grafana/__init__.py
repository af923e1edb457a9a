"""The source of the dashboards. `make generate` writes their JSON into `dashboards/`."""
