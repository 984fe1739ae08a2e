apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status:
  desired: {version: 4.18.9}
  history:
    - {state: Completed, version: 4.18.9}
