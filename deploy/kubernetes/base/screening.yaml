apiVersion: apps/v1
kind: Deployment
metadata:
  name: acrostream-screening
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: screening}
  template:
    metadata:
      labels: {app.kubernetes.io/component: screening}
    spec:
      containers:
        - name: acrostream
          args: [acrostream, worker, --only, screening]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 3Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: acrostream-screening
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: screening}
