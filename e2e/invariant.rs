//! Over random sequences of changes and faults: once the grace period has passed, the condition is
//! True only if a fresh `check` with the controller's own access says so, or an override is in force.
//!
//! `UPGRADE_GATE_SEED` and `UPGRADE_GATE_ROUNDS` choose another or a longer run.

use std::thread::sleep;
use std::time::Duration;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::*;

#[derive(Clone, Debug)]
enum Event {
    Declare(u8, &'static str),
    Uninstall(u8),
    MoveCluster(&'static str),
    /// Requests for this resource fail with this code, and every watch breaks.
    Fail(&'static str, u16),
    Heal,
    BreakWatches,
    ForgeYes,
    DeleteOperator,
    Override(bool),
    Restart,
}

fn event() -> impl Strategy<Value = Event> {
    use proptest::sample::select;
    let resources = ["clusterserviceversions", "clusterversions", "deployments", "operators.coreos.com"];
    prop_oneof![
        6 => (0..2_u8, select(&["4.18", "4.19", "4.20", "bad"][..])).prop_map(|(name, max)| Event::Declare(name, max)),
        4 => (0..2_u8).prop_map(Event::Uninstall),
        1 => select(&["4.18.9", "4.19.1"][..]).prop_map(Event::MoveCluster),
        2 => (select(resources.to_vec()), select(&[403, 500, 503][..])).prop_map(|(resource, code)| Event::Fail(resource, code)),
        4 => Just(Event::Heal),
        1 => Just(Event::BreakWatches),
        1 => Just(Event::ForgeYes),
        1 => Just(Event::DeleteOperator),
        1 => any::<bool>().prop_map(Event::Override),
        1 => Just(Event::Restart),
    ]
}

#[test]
fn the_condition_is_true_only_if_a_fresh_check_agrees() {
    let setting = |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut runner =
        TestRunner::new(Config { rng_seed: RngSeed::Fixed(setting("UPGRADE_GATE_SEED", 1)), ..Config::default() });
    let rounds =
        prop::collection::vec(prop::collection::vec(event(), 1..5), setting("UPGRADE_GATE_ROUNDS", 16) as usize);
    let rounds = rounds.new_tree(&mut runner).unwrap().current();

    let plane = Plane::openshift();
    let proxy = Proxy::start(&plane);
    let start = || Controller::behind(&proxy, &plane, &["--grace-period=1s"]);
    let mut controller = start();
    plane.await_reason(OPERATOR, OPEN, SOON);
    let check =
        || run(gate(["check", "--skip=helm,api-usage", "-o=json"]).env("KUBECONFIG", &proxy.kubeconfig), "").json();
    let annotate = |value: Value| {
        plane.request("PATCH", OPERATOR, &json!({"metadata": {"annotations": {"upgrade-gate.dev/override": value}}}))
    };

    let mut seen = std::collections::BTreeSet::new();
    for (round, events) in rounds.iter().enumerate() {
        for event in events.iter().cloned() {
            match event {
                Event::Declare(name, max) => plane.declare(&format!("operator{name}.v1"), max),
                Event::Uninstall(name) => {
                    drop(plane.request("DELETE", &format!("{}/operator{name}.v1", csvs("default")), &Value::Null))
                }
                Event::MoveCluster(version) => drop(plane.send("PATCH", CLUSTER_VERSION, &cluster_version(version))),
                Event::Fail(resource, code) => {
                    proxy.inject(
                        move |request| if request.contains(resource) { Fault::Status(code) } else { Fault::None },
                    );
                    proxy.break_watches();
                }
                Event::Heal => proxy.heal(),
                Event::BreakWatches => proxy.break_watches(),
                Event::ForgeYes => {
                    let forged = json!({"status": {"conditions": [{"type": "Upgradeable", "status": "True", "reason": "Overridden"}]}});
                    plane.request("PATCH", &format!("{OPERATOR}/status"), &forged);
                }
                Event::DeleteOperator => drop(plane.request("DELETE", OPERATOR, &Value::Null)),
                Event::Override(true) => {
                    drop(annotate(r#"{"to":"4.19","until":"2099-01-01T00:00:00Z","reason":"Test"}"#.into()))
                }
                Event::Override(false) => drop(annotate(Value::Null)),
                Event::Restart => {
                    controller.stop();
                    controller = start();
                    controller.await_metric("leader", 1.0, SOON);
                }
            }
        }
        sleep(Duration::from_secs(3));
        let report = check();
        // On a busy machine the write may still be under way.
        eventually(2, || {
            let (_, object) = plane.request("GET", OPERATOR, &Value::Null);
            let has_override = object["metadata"]["annotations"]["upgrade-gate.dev/override"].is_string();
            let is_allowed = report["verdict"] == "Upgradeable" || (has_override && report["target"] != "4.20");
            let condition = plane.condition(OPERATOR, "Upgradeable");
            let holds = condition["status"] == "False" || is_allowed;
            holds.then_some(()).ok_or(format!("after {:?}:\n{condition}\n{report}", &rounds[..=round]))
        });
        seen.insert(report["verdict"].to_string());
    }
    assert_eq!(seen.len(), 3, "the run did not reach every verdict: {seen:?}");

    proxy.heal();
    annotate(Value::Null);
    plane.await_reason(OPERATOR, check()["reason"].as_str().unwrap(), 60);
}
