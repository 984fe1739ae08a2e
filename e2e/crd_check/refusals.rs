//! CRDs that the server refuses, and near misses that it accepts: each is predicted, then sent as a dry run.
//!
//! The cases are in `refusals/`. `json POINTER` or `text POINTER` names a place in a valid CRD, and each
//! line below it is a value for that place: after `+` one that the server accepts, after `-` one that it
//! refuses. A JSON object is laid over the one that is there.

use serde_json::{Value, json};

use super::{CRDS, chosen_plane, crd, items, predict};
use crate::support::{Plane, base64};

const BETA_CRDS: &str = "/apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions";
const SCHEMA: &str = "/spec/versions/0/schema/openAPIV3Schema";

fn valid(kind: &str) -> Value {
    let (text, long) = (json!({"type": "string", "maxLength": 60}), json!({"type": "string"}));
    let (int, formatted) = (json!({"type": "integer"}), |format| json!({"type": "string", "format": format}));
    let port = json!({"type": "object", "properties": {"name": text, "port": int}});
    let list = |items| json!({"type": "array", "maxItems": 50, "items": items});
    let fields = json!({
        "text": text, "long": long, "namespace": text, "x-y": text, "int": int, "ratio": {"type": "number"},
        "flag": {"type": "boolean"}, "either": {"x-kubernetes-int-or-string": true},
        "mode": {"type": "string", "enum": ["On", "Off"]}, "free": {"x-kubernetes-preserve-unknown-fields": true},
        "wait": formatted("duration"), "time": formatted("date-time"), "bytes": formatted("byte"),
        "port": port, "twin": port, "ports": list(&port), "texts": list(&text), "ints": list(&int),
        "many": {"type": "array", "items": long}, "map": {"type": "object", "maxProperties": 50, "additionalProperties": text},
    });
    let spec = json!({"type": "object", "properties": fields, "x-kubernetes-validations": [{"rule": "true"}]});
    crd(kind, json!({"type": "object", "properties": {"spec": spec}}))
}

fn edited(mut crd: Value, pointer: &str, value: Value) -> Value {
    let pointer =
        pointer.replace("RULE", "SCHEMA/properties/spec/x-kubernetes-validations/0").replace("SCHEMA", SCHEMA);
    let place = pointer.split('/').skip(1).fold(&mut crd, |it, key| match key.parse::<usize>() {
        Ok(index) => &mut it[index],
        Err(_) => &mut it[key],
    });
    match (place, value) {
        (Value::Object(fields), Value::Object(more)) => fields.extend(more),
        (place, value) => *place = value,
    }
    crd
}

/// Each case's line, and its CRD.
fn cases(table: &str, valid: fn(&str) -> Value) -> Vec<(&str, Value)> {
    let (mut cases, mut place) = (Vec::new(), ("", ""));
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.split_once(' ').unwrap() {
            ("+" | "-", text) => {
                let value = if place.0 == "text" { text.into() } else { serde_json::from_str(text).expect(line) };
                cases.push((line, edited(valid(&format!("Case{}", cases.len())), place.1, value)));
            }
            heading => place = heading,
        }
    }
    cases
}

/// The signs are those of one server. On another, the prediction need only agree with it.
fn compare(plane: &Plane, path: &str, cases: &[(&str, Value)], has_signs: bool) {
    let report = predict(plane, cases.iter().map(|(_, crd)| crd));
    let disagreement = |(line, crd): &(&str, Value)| {
        let (code, answer) = plane.request("POST", &format!("{path}?dryRun=All"), crd);
        assert!([201, 400, 422].contains(&code), "{line}: {code} {answer}");
        let found: Vec<_> =
            items(&report["findings"]).iter().filter(|it| it["crd"] == crd["metadata"]["name"]).collect();
        let agrees = if code == 201 { found.is_empty() } else { found.iter().any(|it| it["type"] == "CrdRejected") };
        let predicted: Vec<_> = found.iter().map(|finding| finding["message"].as_str()).collect();
        (!agrees || (has_signs && line.starts_with('+') != (code == 201)))
            .then(|| format!("{line}\n  server {code} {}\n  predicted {predicted:?}", answer["message"]))
    };
    let disagreements: Vec<String> = cases.iter().filter_map(disagreement).collect();
    println!("{} CRDs, disagreements: {}", cases.len(), disagreements.len());
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn a_crd_is_refused_exactly_when_predicted() {
    let Some(plane) = chosen_plane() else { return };
    let table = [include_str!("refusals/settings.txt"), include_str!("refusals/rules.txt")].concat();
    compare(&plane, CRDS, &cases(&table, valid), std::env::var_os("CRD_CHECK_SERVER").is_none());
    a_ca_bundle_is_checked_on_update(&plane);
}

/// For a server that still takes `v1beta1`.
pub fn compare_beta(plane: &Plane) {
    let valid = |kind: &str| {
        let mut beta = crd(kind, Value::Null);
        beta["apiVersion"] = "apiextensions.k8s.io/v1beta1".into();
        beta["spec"]["versions"] = json!([{"name": "v1", "served": true, "storage": true}, {"name": "v2"}]);
        beta
    };
    compare(plane, BETA_CRDS, &cases(include_str!("refusals/beta.txt"), valid), true);
}

/// `Cg==`, a line break, is the placeholder that many projects were scaffolded with.
fn a_ca_bundle_is_checked_on_update(plane: &Plane) {
    let hooked = |bundle: &str| {
        let client = json!({"service": {"namespace": "a", "name": "b"}, "caBundle": bundle});
        let webhook = json!({"clientConfig": client, "conversionReviewVersions": ["v1"]});
        edited(valid("Hook"), "/spec/conversion", json!({"strategy": "Webhook", "webhook": webhook}))
    };
    plane.apply(&valid("Hook").to_string());
    for bundle in ["Cg==", "", &base64(std::fs::read(plane.path("certs/apiserver.crt")).unwrap())] {
        let verdict = predict(plane, [&hooked(bundle)])["verdict"].take();
        let (code, answer) = plane.request("PATCH", &format!("{CRDS}/hooks.example.com?dryRun=All"), &hooked(bundle));
        assert!(
            matches!((code, verdict.as_str()), (200, Some("Safe")) | (422, Some("Blocked"))),
            "{verdict}: {answer}"
        );
    }
}
