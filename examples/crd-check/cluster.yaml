# A dump of a cluster with two installations of the operator, and the objects that they manage.
#
#   upgrade-gate crd-check examples/crd-check/bundle --from examples/crd-check/cluster.yaml --kube-version 1.34
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.db.example.com
spec:
  group: db.example.com
  scope: Namespaced
  names: {kind: Cluster, plural: clusters}
  preserveUnknownFields: true
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
status:
  storedVersions: [v1]
---
apiVersion: db.example.com/v1
kind: Cluster
metadata: {name: orders, namespace: shop}
spec:
  replicas: 3
  volumeClaimTemplates:
  - spec: {storage: 10Gi, dataSource: null}
---
apiVersion: db.example.com/v1
kind: Cluster
metadata: {name: ledger, namespace: billing}
spec:
  replicas: 2
  backupSchedule: "0 3 * * *"
---
apiVersion: db.example.com/v1
kind: Cluster
metadata: {name: search, namespace: shop}
spec:
  replicas: 1
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: db-operator.v1.9.0, namespace: shop}
spec:
  version: 1.9.0
  customresourcedefinitions:
    owned:
    - {name: clusters.db.example.com, kind: Cluster, version: v1}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: db-operator.v1.4.0, namespace: billing}
spec:
  version: 1.4.0
  customresourcedefinitions:
    owned:
    - {name: clusters.db.example.com, kind: Cluster, version: v1}
