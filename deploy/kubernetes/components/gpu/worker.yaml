apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # A new pod may have no GPU to go to until an old one has stopped.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: acrostream
          image: acrostream:0.1.0-cuda
          env:
            # Not `auto`, which would quietly use the CPU if the GPU were missing.
            - {name: ACROSTREAM_DEVICE, value: cuda}
          resources:
            requests: {memory: 3Gi}
            limits: {memory: 6Gi, nvidia.com/gpu: 1}
