apiVersion: apps/v1
kind: Deployment
metadata:
  name: acrostream-list-updater
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/component: list-updater}
  template:
    metadata:
      labels: {app.kubernetes.io/component: list-updater}
    spec:
      containers:
        - name: acrostream
          args: [acrostream, watchlist, update, ofac-sdn, un, --every, 1h]
          resources:
            requests: {cpu: 100m, memory: 1Gi}
            # It builds the index, which for a million entries takes over 3 GB.
            limits: {memory: 5Gi}
