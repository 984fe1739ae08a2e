# Add to the Application that sets the cluster's version. The sync stops unless the Job succeeds.
apiVersion: batch/v1
kind: Job
metadata:
  name: upgrade-gate-presync
  namespace: upgrade-gate-check
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
spec:
  backoffLimit: 0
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
