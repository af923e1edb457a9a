# Needs NVIDIA's device plugin. Each worker takes one GPU.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - path: worker.yaml
    target: {kind: Deployment, name: acrostream-(screening|expansion)}
