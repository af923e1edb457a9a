# Needs KEDA, which reads each group's lag from the brokers.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - scaled-objects.yaml

patches:
  # Otherwise each apply would undo the scaling.
  - target: {kind: Deployment, name: acrostream-(screening|expansion)}
    patch: |-
      - {op: remove, path: /spec/replicas}
