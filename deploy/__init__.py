"""What runs acrostream: local servers, dashboards, images and manifests. Not installed."""
