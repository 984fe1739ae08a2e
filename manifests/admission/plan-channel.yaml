apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: upgrade-gate-plan-channel
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [upgrade.cattle.io]
        apiVersions: ["*"]
        resources: [plans]
        operations: [CREATE, UPDATE]
  validations:
    - expression: object.?spec.?channel.orValue('') == '' || object.?spec.?version.orValue('') != ''
      message: This Plan follows a channel, so upgrade-gate has no version to judge and cannot hold it. Set spec.version.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: upgrade-gate-plan-channel
spec:
  policyName: upgrade-gate-plan-channel
  validationActions: [Warn]
