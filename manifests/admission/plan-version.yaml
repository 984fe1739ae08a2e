apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: upgrade-gate-plan-version
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: upgrade-gate.dev/v1alpha1, kind: UpgradeGate}
  matchConstraints:
    resourceRules:
      - apiGroups: [upgrade.cattle.io]
        apiVersions: ["*"]
        resources: [plans]
        operations: [CREATE, UPDATE]
  matchConditions:
    # Plans also upgrade operating systems, whose versions are not the gate's business.
    - name: names-a-kubernetes-version
      expression: object.?spec.?version.orValue('').matches('^v?1[.][0-9]{1,4}([.+-].*)?$')
    - name: changes-the-version
      expression: oldObject == null || oldObject.?spec.?version.orValue('') != object.spec.version
  variables:
    - name: wanted
      expression: int(object.spec.version.split('.')[1].find('[0-9]+'))
    - name: minors
      expression: >-
        [params.?status.?current, params.?status.?highestReachable, params.?status.?target].map(
        minor, minor.orValue('').startsWith('1.') ? int(minor.value().split('.')[1]) : -1)
    # A status that has not caught up with the policy vouches for no later minor.
    - name: isFresh
      expression: params.?status.?observedGeneration.orValue(0) == params.metadata.generation
    - name: reasons
      expression: params.?status.?conditions.orValue([]).filter(it, it.type == 'Upgradeable').map(it, it.reason)
  validations:
    - expression: >-
        variables.wanted <= variables.minors[0]
        || 'ReportOnly' in variables.reasons
        || variables.isFresh && variables.wanted <= variables.minors[1]
        || 'Overridden' in variables.reasons && variables.wanted <= variables.minors[2]
      reason: Forbidden
      messageExpression: >-
        'Kubernetes 1.' + string(variables.wanted) + ' is beyond the highest minor that the UpgradeGate vouches for ('
        + params.?status.?highestReachable.orValue('none yet') + '); run: upgrade-gate check --to 1.' + string(variables.wanted)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: upgrade-gate-plan-version
spec:
  policyName: upgrade-gate-plan-version
  paramRef: {name: cluster, parameterNotFoundAction: Deny}
  validationActions: [Deny]
