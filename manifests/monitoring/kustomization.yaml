# For the Prometheus Operator. docs/operations.md has a runbook entry for each alert.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: upgrade-gate
resources:
  - service-monitor.yaml
  - rules.yaml
