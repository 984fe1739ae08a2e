# Goes in ./upgrade-gate of the repository that flux-kustomizations.yaml reads.
apiVersion: batch/v1
kind: Job
metadata:
  name: upgrade-gate-flux
  namespace: upgrade-gate-check
spec:
  backoffLimit: 0
  # A finished Job would stay healthy for ever. Once it is deleted, Flux runs it again.
  ttlSecondsAfterFinished: 300
  template:
    spec:
      serviceAccountName: upgrade-gate-check
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: check
          image: upgrade-gate:0.1.0
          # Change this in the commit that changes the cluster's version.
          args: [check, --to=1.35]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
