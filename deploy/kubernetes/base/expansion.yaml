apiVersion: apps/v1
kind: Deployment
metadata:
  name: acrostream-expansion
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: expansion}
  template:
    metadata:
      labels: {app.kubernetes.io/component: expansion}
    spec:
      containers:
        - name: acrostream
          args: [acrostream, worker, --only, expansion]
          resources:
            requests: {cpu: "1", memory: 1536Mi}
            limits: {memory: 3Gi}
