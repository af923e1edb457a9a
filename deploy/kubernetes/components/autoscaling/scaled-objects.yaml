# maxReplicaCount is the partitions that base/topics.yaml creates. Should a topic have fewer,
# allowIdleConsumers keeps the workers to that number. Lag counts from the last commit, so a busy
# worker that keeps up still shows some: lagThreshold, the lag per worker, lies above that.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: acrostream-screening
  labels: {app.kubernetes.io/name: acrostream}
spec:
  scaleTargetRef: {name: acrostream-screening}
  minReplicaCount: 2
  maxReplicaCount: 12
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: ACROSTREAM_KAFKA
        consumerGroup: acrostream-screening
        topic: customer-records
        lagThreshold: "5000"
        offsetResetPolicy: earliest
        allowIdleConsumers: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: acrostream-expansion
  labels: {app.kubernetes.io/name: acrostream}
spec:
  scaleTargetRef: {name: acrostream-expansion}
  minReplicaCount: 1
  maxReplicaCount: 12
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: ACROSTREAM_KAFKA
        consumerGroup: acrostream-expansion
        topic: documents
        lagThreshold: "500"
        offsetResetPolicy: earliest
        allowIdleConsumers: "false"
