# Four made-up operators, cut down to what the gate reads.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: blockstore.v1.4.0
  namespace: storage
  annotations:
    operatorframework.io/properties: |
      {"properties": [
          {"type": "olm.package", "value": {"packageName": "blockstore", "version": "1.4.0"}},
          {"type": "olm.maxOpenShiftVersion", "value": "4.18"}]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: blockstore, namespace: storage}
spec: {name: blockstore, channel: stable-1.4, installPlanApproval: Manual, source: operators, sourceNamespace: openshift-marketplace}
status: {installedCSV: blockstore.v1.4.0}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: relay.v2.6.1
  namespace: mesh
  annotations:
    operatorframework.io/properties: |
      {"properties": [
          {"type": "olm.package", "value": {"packageName": "relay", "version": "2.6.1"}},
          {"type": "olm.maxOpenShiftVersion", "value": "4.17"}]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: relay, namespace: mesh}
spec: {name: relay, channel: stable, installPlanApproval: Automatic, source: operators, sourceNamespace: openshift-marketplace}
status: {installedCSV: relay.v2.6.1}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: ledger.v3.0.2
  namespace: billing
  annotations:
    operatorframework.io/properties: |
      {"properties": [
          {"type": "olm.package", "value": {"packageName": "ledger", "version": "3.0.2"}},
          {"type": "olm.maxOpenShiftVersion", "value": "4.20"}]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: ledger, namespace: billing}
spec: {name: ledger, channel: stable, installPlanApproval: Automatic, source: operators, sourceNamespace: openshift-marketplace}
status: {installedCSV: ledger.v3.0.2}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: dashboards.v0.9.0
  namespace: tools
  annotations:
    operatorframework.io/properties: |
      {"properties": [
          {"type": "olm.package", "value": {"packageName": "dashboards", "version": "0.9.0"}}]}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: dashboards, namespace: tools}
spec: {name: dashboards, channel: alpha, installPlanApproval: Automatic, source: operators, sourceNamespace: openshift-marketplace}
status: {installedCSV: dashboards.v0.9.0}
