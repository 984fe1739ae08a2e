//! Random schema changes and objects: what `crd-check` predicts against what the server then does.
//!
//! `CRD_CHECK_ROUNDS`, `CRD_CHECK_SEED` and `CRD_CHECK_SERVER` (a minor) make a longer or another run.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::generate::Dice;
use super::{CRDS, chosen_plane, crd, is_within, items, listed, lost, predict, replace};
use crate::support::{Plane, eventually};

const CRDS_A_ROUND: u64 = 30;
const OBJECTS_A_CRD: usize = 8;

struct Case {
    seed: u64,
    old: Value,
    new: Value,
    collection: String,
    objects: Vec<Value>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let (mut dice, kind) = (Dice(seed), format!("Case{seed}"));
        let (base, is_wild) = (dice.root(), dice.one_in(2));
        let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        let mut old = crd(&kind, if is_wild { anything } else { base.clone() });

        let rarity = 3 + dice.below(6);
        let mut schema = dice.changed(&base, rarity);
        // The default shows when the server has taken up the new schema.
        schema["properties"]["probe"] = json!({"type": "boolean", "default": true});
        let mut new = crd(&kind, schema);
        if dice.one_in(5) {
            old["spec"]["versions"][0]["subresources"].take();
            new["spec"]["versions"][0]["subresources"].take();
        }
        if dice.one_in(10) {
            let mut next = new["spec"]["versions"][0].clone();
            next["name"] = "v2".into();
            next["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"] =
                json!({"a": {"x-kubernetes-preserve-unknown-fields": true, "nullable": true}});
            new["spec"]["versions"][0]["storage"] = false.into();
            new["spec"]["versions"].as_array_mut().unwrap().push(next);
        }

        let object = |index| {
            let mut object = Value::Object(dice.value(&base, is_wild).as_object().cloned().unwrap_or_default());
            (object["apiVersion"], object["kind"]) = ("example.com/v1".into(), kind.clone().into());
            object["metadata"] = json!({"name": format!("o{index}")});
            object
        };
        let objects = (0..OBJECTS_A_CRD).map(object).collect();
        Self { seed, old, new, objects, collection: format!("/apis/example.com/v1/namespaces/default/case{seed}s") }
    }

    fn name(&self) -> &str {
        self.new["metadata"]["name"].as_str().unwrap()
    }

    fn path(&self, object: &Value) -> String {
        format!("{}/{}", self.collection, object["metadata"]["name"].as_str().unwrap())
    }

    fn has_status(&self) -> bool {
        self.new["spec"]["versions"][0]["subresources"].is_object()
    }

    /// Keeps the objects that the old CRD lets in, as the server holds them.
    fn store(&mut self, plane: &Plane) {
        plane.await_crd(self.name());
        let store = |object: &Value| {
            let (code, mut stored) = plane.request("POST", &self.collection, object);
            if code == 201 && self.has_status() && object.get("status").is_some() {
                stored["status"] = object["status"].clone();
                plane.request("PUT", &format!("{}/status", self.path(object)), &stored);
            }
            (code == 201).then(|| plane.get(&self.path(object)))
        };
        self.objects = self.objects.iter().filter_map(store).collect();
    }
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<String, usize>,
    disagreements: Vec<String>,
}

impl Tally {
    fn count(&mut self, what: &str, happened: bool) {
        *self.counts.entry(what.to_owned()).or_default() += usize::from(happened);
    }

    fn object(&mut self, plane: &Plane, case: &Case, stored: &Value, findings: &[&Value]) {
        let path = case.path(stored);
        let read = eventually(60, || match plane.request("GET", &path, &Value::Null) {
            (200, read) if read["probe"] == true => Ok(read),
            answer => Err(format!("{answer:?}")),
        });
        let mut fresh = stored.clone();
        fresh["metadata"] = json!({"name": stored["metadata"]["name"]});
        let mut answers = vec![("create", plane.request("POST", &format!("{}?dryRun=All", case.collection), &fresh))];
        if case.has_status() {
            answers.push(("statusUpdate", plane.request("PUT", &format!("{path}/status?dryRun=All"), &read)));
        }
        let (code, written) = plane.request("PATCH", &path, &json!({"metadata": {"labels": {"seen": "yes"}}}));
        answers.push(("update", (code, written.clone())));
        // A create that is valid fails only at its name, which is taken. An old server hangs up on some schemas.
        answers.retain(|(_, (code, _))| ![200, 409].contains(code));
        assert!(answers.iter().all(|(_, (code, _))| [0, 422].contains(code)), "seed {}: {answers:?}", case.seed);
        let refused: BTreeSet<String> = answers.iter().map(|(request, _)| request.to_string()).collect();

        let predicted = |types: &[&str], key| listed(findings.iter().copied(), types, key);
        let (rejections, pruned) = (["UpdateRejected", "CreateRejected"], predicted(&["FieldPruned"], "fields"));
        let gone = lost(stored, if code == 200 { &written } else { &read }, "");
        // What a new storage version prunes shows only once a write succeeds.
        let is_hidden = code != 200 && items(&case.new["spec"]["versions"]).len() > 1;
        let covers = |outer: &BTreeSet<String>, inner: &BTreeSet<String>| {
            inner.iter().all(|field| outer.iter().any(|outer| is_within(field, outer)))
        };
        let agrees = refused == predicted(&rejections, "refused")
            && covers(&pruned, &gone)
            && (is_hidden || covers(&gone, &pruned));

        self.count("objects", true);
        self.count("objects: harmless", refused.is_empty() && gone.is_empty());
        self.count("objects: pruned", !gone.is_empty());
        refused.iter().for_each(|request| self.count(&format!("objects: {request} refused"), true));
        if findings.iter().any(|finding| finding["type"] == "NotEvaluated") {
            self.count("objects: not evaluated", true);
        } else if !agrees {
            let said: Vec<_> =
                answers.iter().map(|(request, (_, status))| (request, status["message"].as_str())).collect();
            let predicted: Vec<_> = findings.iter().map(|it| format!("{} {}", it["refused"], it["message"])).collect();
            let (seed, schema) = (case.seed, &case.new["spec"]["versions"][0]["schema"]);
            let object = json!([stored["spec"], stored["status"]]);
            self.disagreements.push(format!("seed {seed}\n server {said:?}, lost {gone:?}\n predicted {predicted:?}\n object {object}\n schema {schema}"));
        }
    }

    fn round(&mut self, plane: &Plane, seeds: std::ops::Range<u64>) {
        let mut cases: Vec<Case> = seeds.map(Case::new).collect();
        cases.iter().for_each(|case| drop(plane.send("POST", CRDS, &case.old)));
        // For its first seconds the server holds back every create of a new kind.
        std::thread::sleep(std::time::Duration::from_secs(5));
        cases.iter_mut().for_each(|case| case.store(plane));

        let report = predict(plane, cases.iter().map(|case| &case.new));
        let refusals: Vec<Option<String>> = cases.iter().map(|case| replace(plane, &case.new)).collect();
        for (case, refusal) in cases.iter().zip(refusals) {
            let findings = || items(&report["findings"]).iter().filter(|finding| finding["crd"] == case.name());
            let predicted: Vec<_> =
                findings().filter(|it| it["type"] == "CrdRejected").map(|it| &it["message"]).collect();
            self.count("CRDs", true);
            self.count("CRDs: refused", refusal.is_some());
            if refusal.is_some() == predicted.is_empty() {
                let (seed, schema) = (case.seed, &case.new["spec"]["versions"][0]["schema"]);
                self.disagreements
                    .push(format!("seed {seed}\n server {refusal:?}\n predicted {predicted:?}\n schema {schema}"));
            } else if refusal.is_none() {
                for stored in &case.objects {
                    let own: Vec<&Value> = findings().filter(|it| it["name"] == stored["metadata"]["name"]).collect();
                    self.object(plane, case, stored, &own);
                }
            }
        }
        cases.iter().for_each(|case| plane.delete(&format!("{CRDS}/{}", case.name())));
    }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

fn compare(plane: &Plane) {
    let (first, mut tally) = (setting("CRD_CHECK_SEED").unwrap_or(0), Tally::default());
    for round in 0..setting("CRD_CHECK_ROUNDS").unwrap_or(1) {
        tally.round(plane, first + round * CRDS_A_ROUND..first + (round + 1) * CRDS_A_ROUND);
    }
    println!("{:#?}, disagreements: {}", tally.counts, tally.disagreements.len());
    assert!(tally.disagreements.is_empty(), "{}", tally.disagreements.join("\n\n"));
    for outcome in ["harmless", "pruned", "update refused", "create refused"] {
        assert!(tally.counts.get(&format!("objects: {outcome}")) > Some(&0), "no object was {outcome}");
    }
}

#[test]
fn predictions_agree_with_the_server() {
    chosen_plane().iter().for_each(compare);
}
