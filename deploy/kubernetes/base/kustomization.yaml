# Kafka and Redis are not included: docs/deployment.md shows an overlay that names yours.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

labels:
  - pairs: {app.kubernetes.io/name: acrostream}
    includeSelectors: true

resources:
  - topics.yaml
  - list-updater.yaml
  - screening.yaml
  - expansion.yaml
  - api.yaml

patches:
  - path: every-pod.yaml
    target: {kind: Deployment|Job}
  - path: every-worker.yaml
    target: {kind: Deployment, name: acrostream-(screening|expansion)}

configMapGenerator:
  - name: acrostream
    literals:
      - ACROSTREAM_KAFKA=kafka:9092
      - ACROSTREAM_STORE=redis://redis:6379/0

images:
  - name: acrostream
    newTag: 0.1.0
