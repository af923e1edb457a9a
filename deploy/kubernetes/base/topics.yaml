apiVersion: batch/v1
kind: Job
metadata:
  name: acrostream-topics
spec:
  # A Job cannot be changed. This one goes when it is done, and the next apply runs it again.
  ttlSecondsAfterFinished: 60
  template:
    metadata:
      labels: {app.kubernetes.io/component: topics}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: acrostream
          args: [acrostream, topics, create, --partitions, "12"]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
