//! Holds the table of gated fields against what a real server keeps.

use serde_json::{Value, json};

use super::workload;
use crate::support::{Plane, run, tool};

const POD: &str = "/spec/template/spec";
const JOB: &str = "/spec/jobTemplate/spec";

/// A kind, the place of an object in it, a gated field of that object, and a value.
fn fields() -> Vec<(&'static str, String, &'static str, Value)> {
    let pod = |place: &str, field, value: Value| ("Deployment", format!("{POD}{place}"), field, value);
    let job = |field, value: Value| ("CronJob", JOB.to_owned(), field, value);
    let rolling = |kind, field| (kind, "/spec/updateStrategy/rollingUpdate".to_owned(), field, json!(2));
    vec![
        pod("", "hostUsers", false.into()),
        pod("", "hostnameOverride", "other".into()),
        pod("", "setHostnameAsFQDN", false.into()),
        pod("/securityContext", "fsGroupChangePolicy", "Always".into()),
        pod("/securityContext", "seLinuxChangePolicy", "Recursive".into()),
        pod("/securityContext", "supplementalGroupsPolicy", "Strict".into()),
        pod("/topologySpreadConstraints/0", "minDomains", 2.into()),
        pod("/topologySpreadConstraints/0", "nodeAffinityPolicy", "Honor".into()),
        pod("/topologySpreadConstraints/0", "nodeTaintsPolicy", "Honor".into()),
        pod("/containers/0/securityContext", "procMount", "Unmasked".into()),
        pod("/containers/0/volumeMounts/0", "recursiveReadOnly", "Disabled".into()),
        pod("/initContainers/0", "restartPolicy", "Always".into()),
        job("backoffLimitPerIndex", 1.into()),
        job("maxFailedIndexes", 1.into()),
        job("managedBy", "example.com/queue".into()),
        job("podReplacementPolicy", "Failed".into()),
        ("CronJob", "/spec".to_owned(), "timeZone", "Etc/UTC".into()),
        rolling("DaemonSet", "maxSurge"),
        rolling("StatefulSet", "maxUnavailable"),
    ]
}

/// An object in which `field` is valid.
fn around(kind: &str, name: &str, field: &str) -> Value {
    let mut object = workload(kind, name, "image:1");
    let spec = &mut object["spec"];
    let pod = &mut spec["template"]["spec"];
    pod["securityContext"] = json!({"fsGroup": 1});
    pod["initContainers"] = json!([{"name": "sidecar", "image": "image:1"}]);
    pod["topologySpreadConstraints"] =
        json!([{"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}]);
    if field == "procMount" {
        pod["hostUsers"] = false.into();
    }
    match kind {
        "DaemonSet" => {
            spec["updateStrategy"] = json!({"rollingUpdate": {"maxUnavailable": u8::from(name.ends_with("-null"))}})
        }
        "StatefulSet" => spec["updateStrategy"] = json!({"rollingUpdate": {"partition": 1}}),
        "CronJob" => {
            pod["restartPolicy"] = "Never".into();
            let mut job = json!({"template": spec["template"], "completionMode": "Indexed", "completions": 2});
            if field == "maxFailedIndexes" {
                job["backoffLimitPerIndex"] = 1.into();
            }
            *spec = json!({"schedule": "@daily", "jobTemplate": {"spec": job}});
            object["apiVersion"] = "batch/v1".into();
        }
        _ => {}
    }
    object
}

/// Each field is applied once with a value and once as null. Only a server that drops the value may give a finding.
pub fn fields_are_reported_where_the_server_drops_them(plane: &Plane) {
    let mut manifest = String::new();
    for (kind, place, field, value) in fields() {
        for (suffix, value) in [("", value), ("-null", Value::Null)] {
            let mut object = around(kind, &(field.to_lowercase() + suffix), field);
            object.pointer_mut(&place).unwrap()[field] = value;
            manifest += &object.to_string();
        }
    }
    // A server refuses the objects with a field that it has never heard of, and takes the rest.
    let apply = ["apply", "--server-side", "--validate=false", "-f", "-"];
    let refusals = run(plane.command(&tool("kubectl")).args(apply), &manifest).stderr;
    let report = plane.gate(&["verify", "-o", "json"]).json();
    let is_reported = |name: &str, field: &str| {
        let mut findings = report["findings"].as_array().unwrap().iter();
        findings.any(|it| it["name"] == name && it["fields"].to_string().contains(field))
    };

    let mut seen = Vec::new();
    for (kind, place, field, _) in fields() {
        let (name, group) = (field.to_lowercase(), if kind == "CronJob" { "batch" } else { "apps" });
        let path = format!("/apis/{group}/v1/namespaces/default/{}s/{name}", kind.to_lowercase());
        let (200, stored) = plane.request("GET", &path, &Value::Null) else {
            let is_unknown =
                |line: &str| line.contains(&format!("/{name};")) && line.contains("not declared in schema");
            assert!(refusals.lines().any(is_unknown), "{field}: {refusals}");
            continue;
        };
        let is_kept = stored.pointer(&format!("{place}/{field}")).is_some();
        assert_eq!(is_reported(&name, field), !is_kept, "{field}: {stored}");
        assert!(!is_kept || !is_reported(&format!("{name}-null"), field), "{field} was null");
        seen.push(is_kept);
    }
    assert!(seen.contains(&true) && seen.contains(&false));
}
