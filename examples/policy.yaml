apiVersion: upgrade-gate.dev/v1alpha1
kind: UpgradeGate
metadata: {name: cluster}
spec:
  ceilings:
    - package: dashboards
      versions: "<1.0.0"
      maxVersion: "1.31"
  waivers:
    - package: dashboards
      version: 0.9.0
      upTo: "4.19"
      expires: "2099-03-01T00:00:00Z"
      reason: The vendor confirmed 4.19 in case 1234
