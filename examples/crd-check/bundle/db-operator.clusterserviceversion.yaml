apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: db-operator.v2.0.0
spec:
  version: 2.0.0
  replaces: db-operator.v1.9.0
  customresourcedefinitions:
    owned:
    - {name: clusters.db.example.com, kind: Cluster, version: v1}
