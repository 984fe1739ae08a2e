# The CRD as version 2.0.0 of the operator ships it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.db.example.com
spec:
  group: db.example.com
  scope: Namespaced
  names: {kind: Cluster, plural: clusters}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              replicas:
                type: integer
                x-kubernetes-validations:
                - rule: self % 2 == 1
                  message: must be odd, for a quorum
              volumeClaimTemplates:
                type: array
                items:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties:
                        storage: {type: string}
                        dataSource:
                          type: object
                          properties:
                            name: {type: string}
          status:
            type: object
            properties:
              phase: {type: string}
