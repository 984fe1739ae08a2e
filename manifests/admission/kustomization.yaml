# Holds system-upgrade-controller Plans to what the UpgradeGate allows. Needs Kubernetes 1.30.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - plan-version.yaml
  - plan-channel.yaml
