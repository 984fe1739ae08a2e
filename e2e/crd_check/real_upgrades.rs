//! Upgrades of published operators' CRDs, against the answers that kube-apiserver 1.34 gave.

use serde_json::{Value, json};

use super::{is_within, items, listed, strings};
use crate::support::{gate, real_data, run};

fn disagreement(upgrade: &Value, report: &Value) -> Option<&'static str> {
    let findings = items(&report["findings"]);
    let fields = |name: &str| listed(findings, &[name], "fields");
    let has = |name: &str| findings.iter().any(|finding| finding["type"] == name);
    let refused = |request: &str| {
        let mut fields = strings(&upgrade[request]["fields"]);
        fields.remove("<nil>");
        fields
    };
    let (pruned, leaves) = (fields("FieldPruned"), strings(&upgrade["pruned"]));
    let checks = [
        ("crdUpdate", fields("CrdRejected") == refused("crdUpdate")),
        ("served", has("VersionUnserved") == (upgrade["served"] == false)),
        ("update", fields("UpdateRejected") == refused("update")),
        ("create", fields("CreateRejected") == refused("create")),
        ("pruned, missed", leaves.iter().all(|leaf| pruned.iter().any(|field| is_within(leaf, field)))),
        ("pruned, in excess", pruned.iter().all(|field| leaves.iter().any(|leaf| is_within(leaf, field)))),
        ("not evaluated", !has("NotEvaluated")),
    ];
    checks.into_iter().find(|(_, agrees)| !agrees).map(|(what, _)| what)
}

#[test]
fn every_recorded_answer_is_predicted() {
    let Some(path) = real_data("crd-upgrades.jsonl") else { return };
    let (dir, lines) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(path).unwrap());
    let new = dir.path().join("new.json");
    let mut disagreements = Vec::new();
    for (number, line) in (1..).zip(lines.lines()) {
        let mut upgrade: Value = serde_json::from_str(line).unwrap();
        upgrade["old"]["status"] = json!({"storedVersions": upgrade["storedVersions"]});
        std::fs::write(&new, upgrade["new"].to_string()).unwrap();
        let args = ["crd-check", new.to_str().unwrap(), "--from", "-", "--kube-version", "1.34", "-o", "json"];
        let report = run(&mut gate(args), &format!("{}{}", upgrade["object"], upgrade["old"])).json();
        if let Some(what) = disagreement(&upgrade, &report) {
            let messages: Vec<_> = items(&report["findings"]).iter().map(|finding| &finding["message"]).collect();
            disagreements.push(format!("line {number}, {}: {what}: {messages:?}", upgrade["package"]));
        }
    }
    assert_eq!(lines.lines().count(), 271);
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

/// They are large and full of CEL rules, and a server accepts every one.
#[test]
fn openshifts_and_olms_crds_are_accepted() {
    let Some(crds) = real_data("crds") else { return };
    let args = ["crd-check", crds.to_str().unwrap(), "--from", "-", "--complete", "--kube-version", "1.34"];
    run(&mut gate(args), r#"{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}"#).exits(0);
}
