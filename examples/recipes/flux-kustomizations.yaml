# The upgrade is applied only once the Job of flux-job.yaml has passed, for the same revision.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: upgrade-gate
  namespace: flux-system
spec:
  interval: 10m
  path: ./upgrade-gate
  prune: true
  # A Job cannot be edited, so a new target replaces it.
  force: true
  sourceRef: {kind: GitRepository, name: flux-system}
  healthChecks:
    - {apiVersion: batch/v1, kind: Job, name: upgrade-gate-flux, namespace: upgrade-gate-check}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: cluster-upgrade
  namespace: flux-system
spec:
  interval: 10m
  path: ./cluster-upgrade
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  dependsOn:
    - name: upgrade-gate
