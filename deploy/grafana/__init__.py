"""The source of the dashboards. `make generate` writes their JSON into `dashboards/`."""

import warnings

# The classic dashboard model is used on purpose: unlike v2, it loads in every Grafana in use.
warnings.filterwarnings("ignore", "Prefer using dashboardv2", DeprecationWarning)
