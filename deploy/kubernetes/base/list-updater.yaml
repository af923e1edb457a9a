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
            limits: {memory: 3Gi}
