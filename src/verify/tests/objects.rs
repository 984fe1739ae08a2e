//! The smallest objects that the rules can be tried on.

use serde_json::{Value, json};

use super::LONG_AGO;

pub fn object(api_version: &str, kind: &str, name: &str, spec: Value, status: Value) -> Value {
    let metadata = json!({"namespace": "ns", "name": name});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status})
}

pub fn with(mut object: Value, field: &str, value: Value) -> Value {
    object["metadata"][field] = value;
    object
}

pub fn owned(object: Value, owner: &Value) -> Value {
    let reference =
        json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"]});
    with(object, "ownerReferences", json!([reference]))
}

pub fn olm(kind: &str, name: &str, spec: Value, status: Value) -> Value {
    object("operators.coreos.com/v1alpha1", kind, name, spec, status)
}

pub fn csv(version: u8, phase: &str, since: &str) -> Value {
    let spec = json!({"replaces": format!("op.v{}.0.0", version - 1)});
    olm(
        "ClusterServiceVersion",
        &format!("op.v{version}.0.0"),
        spec,
        json!({"phase": phase, "lastTransitionTime": since}),
    )
}

pub fn subscription(current: u8, plan: &str, conditions: Value) -> Value {
    let status = json!({
        "installedCSV": "op.v1.0.0", "currentCSV": format!("op.v{current}.0.0"),
        "installPlanRef": {"name": plan}, "conditions": conditions,
    });
    olm("Subscription", "sub", json!({}), status)
}

pub fn plan(version: u8, phase: &str, since: &str, message: &str) -> Value {
    let spec =
        json!({"approved": phase != "RequiresApproval", "clusterServiceVersionNames": [format!("op.v{version}.0.0")]});
    let status = json!({"phase": phase, "startTime": since, "message": message});
    with(olm("InstallPlan", "plan", spec, status), "creationTimestamp", LONG_AGO.into())
}

pub fn condition(r#type: &str, status: &str, reason: &str) -> Value {
    json!({"type": r#type, "status": status, "reason": reason, "lastTransitionTime": LONG_AGO})
}

pub fn deployment(name: &str, ready: u8, desired: u8, image: &str) -> Value {
    let template = json!({"spec": {"containers": [{"name": "main", "image": image}]}});
    let spec = json!({"replicas": desired, "selector": {"matchLabels": {"app": "shared"}}, "template": template});
    object("apps/v1", "Deployment", name, spec, json!({"observedGeneration": 1, "readyReplicas": ready}))
}

pub fn pod(deployment: &str, mut container: Value) -> Value {
    container["name"] = "main".into();
    let spec = json!({"containers": [{"name": "main", "image": "op"}]});
    let pod = object("v1", "Pod", "pod", spec, json!({"containerStatuses": [container]}));
    let set = object("apps/v1", "ReplicaSet", &format!("{deployment}-5d4f"), json!({}), json!({}));
    owned(with(pod, "labels", json!({"app": "shared"})), &set)
}

pub fn app(name: &str, phase: &str) -> Value {
    object("example.com/v1", "App", name, json!({}), json!({"phase": phase, "observedGeneration": 2}))
}

pub fn revision(number: u8, status: &str, since: &str) -> Value {
    let labels = json!({"owner": "helm", "name": "rel", "version": number.to_string(), "status": status});
    let secret = with(object("v1", "Secret", &format!("rel.v{number}"), json!({}), json!({})), "labels", labels);
    with(secret, "creationTimestamp", since.into())
}
