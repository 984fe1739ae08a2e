# The lifecycle hook, for a management cluster with cert-manager and the RuntimeSDK feature gate.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - hook.yaml
  - extension.yaml
