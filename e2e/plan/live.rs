//! `plan` against a real API server, on which its commands are then run.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::rules::outline;
use super::task;
use super::world::{World, items, object, stream, text};
use crate::support::{ADMIN, NOBODY, Plane, assert_contains, gate, kubeconfig, run, tool};

const OLM: &str = "operators.coreos.com/v1alpha1";

fn crd(api_version: &str, kind: &str, scope: &str, short_names: &[&str]) -> Value {
    let ((group, version), plural) = (api_version.split_once('/').unwrap(), kind.to_lowercase() + "s");
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let spec = json!({
        "group": group, "scope": scope, "names": {"kind": kind, "plural": plural, "shortNames": short_names},
        "versions": [{"name": version, "served": true, "storage": true, "schema": schema}],
    });
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "",
        &format!("{plural}.{group}"),
        json!({"spec": spec}),
    )
}

fn helm_release(name: &str, kube_version: &str) -> Value {
    let chart = json!({"metadata": {"name": name, "version": "1.0.0", "kubeVersion": kube_version}});
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(json!({"name": name, "chart": chart, "manifest": ""}).to_string().as_bytes()).unwrap();
    let secret = json!({
        "metadata": {"labels": {"owner": "helm", "name": name, "status": "deployed", "version": "1"}},
        "type": "helm.sh/release.v1", "stringData": {"release": STANDARD.encode(gzip.finish().unwrap())},
    });
    object("v1", "Secret", "default", &format!("sh.helm.release.v1.{name}.v1"), secret)
}

fn install_plan(name: &str, csv: &str) -> Value {
    object(OLM, "InstallPlan", "n", name, json!({"spec": {"approved": false, "clusterServiceVersionNames": [csv]}}))
}

/// Plays OLM's part for the Subscription `n/a`: once the stale InstallPlan is gone it offers each
/// CSV in turn, and installs it when it is approved. Returns what it installed.
fn play_olm(plane: &Plane, csvs: &[&str], is_over: &AtomicBool) -> usize {
    let path = |rest: &str| format!("/apis/{OLM}/namespaces/n/{rest}");
    let sees = |rest: &str, wanted: fn(u16, &Value) -> bool| loop {
        let (code, found) = plane.request("GET", &path(rest), &Value::Null);
        if wanted(code, &found) || is_over.load(Ordering::Relaxed) {
            return wanted(code, &found);
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    };
    let set_status = |status: Value| plane.send("PATCH", &path("subscriptions/a"), &json!({"status": status}));
    let installs = |csv: &&&str| {
        plane.send("POST", &path("installplans"), &install_plan(csv, csv));
        set_status(json!({"currentCSV": csv, "installPlanRef": {"name": csv}}));
        let is_approved = sees(&format!("installplans/{csv}"), |_, plan| plan["spec"]["approved"] == true);
        if is_approved {
            let installed = object(OLM, "ClusterServiceVersion", "n", csv, json!({"status": {"phase": "Succeeded"}}));
            plane.send("POST", &path("clusterserviceversions"), &installed);
            set_status(json!({"installedCSV": csv}));
        }
        is_approved
    };
    if sees("installplans/stale", |code, _| code == 404) { csvs.iter().take_while(installs).count() } else { 0 }
}

#[test]
fn a_live_cluster_is_planned_and_its_commands_work() {
    let plane = Plane::start();
    let apply = |objects: &[Value]| plane.apply(&stream(objects));

    // On plain Kubernetes with no catalog, the plan is the hop at which each release starts to block.
    let server = super::oracle::minor(text(&plane.get("/version")["gitVersion"]));
    let [one, two, three] = [1, 2, 3].map(|ahead| format!("1.{}", server + ahead));
    apply(&[helm_release("early", &format!("<{two}.0-0")), helm_release("late", &format!("<{three}.0-0"))]);
    let plan = plane.gate(&["plan", "--to", &three, "-o", "json"]).exits(1).json();
    assert_eq!(outline(&plan), format!("Blocked {one} | Incompatible {two} | Incompatible {three}"));
    let states: Vec<&Value> = items(&plan["timeline"][0]["cells"]).iter().map(|cell| &cell["state"]).collect();
    assert_eq!(states, ["Runs", "Runs", "Blocked", "Unreached"]);

    let (v1, pools) = ("olm.operatorframework.io/v1", "machineconfiguration.openshift.io/v1");
    apply(&[
        crd("config.openshift.io/v1", "ClusterVersion", "Cluster", &[]),
        crd(pools, "MachineConfigPool", "Cluster", &["mcp"]),
        crd(OLM, "ClusterServiceVersion", "Namespaced", &["csv"]),
        crd(OLM, "Subscription", "Namespaced", &[]),
        crd(OLM, "InstallPlan", "Namespaced", &[]),
        crd("operators.coreos.com/v2", "OperatorCondition", "Namespaced", &[]),
        crd(v1, "ClusterExtension", "Cluster", &[]),
        crd(v1, "ClusterObjectSet", "Cluster", &[]),
    ]);
    plane.namespace("n");
    let mut world = World::new(
        "installed n/a 1.0.0 max=4.18
         installed /b 1.0.0 max=4.18 pinned=1.0.x
         4.18 a/stable 1.1.0 replaces=1.0.0 max=4.18
         4.18 a/next 2.0.0 range=<2.0.0 max=4.18; 2.1.0 replaces=2.0.0; 2.2.0 replaces=2.1.0
         4.18 b/next 2.0.0 replaces=1.0.0",
    );
    world.objects[0]["spec"] = json!({"channel": "fast-4.18"});
    let held = json!({"spec": {"conditions": [{"type": "Upgradeable", "status": "False", "message": "Migrating"}]}});
    world.objects.push(object("operators.coreos.com/v2", "OperatorCondition", "n", "a.v1.0.0", held));
    world.objects.push(install_plan("stale", "a.v1.1.0"));
    world.objects.extend(["master", "worker", "infra"].map(|it| object(pools, "MachineConfigPool", "", it, json!({}))));
    apply(&world.objects);
    std::fs::write(plane.path("catalog.json"), stream(&world.catalogs["4.18"])).unwrap();
    let catalog = format!("--catalog=4.18={}", plane.path("catalog.json").display());
    let question = ["plan", "--to=4.21", "--skip=helm", &catalog, "-o", "json"];
    let plan_as = |user: &str| plane.gate_as(user, &question);

    // A role that can only read is enough, and what it may not read is said.
    assert_eq!(plan_as(NOBODY).exits(3).json()["verdict"], "Unknown");
    let readable =
        "clusterversions,csv,subscriptions,clusterextensions,clusterobjectsets,deployments,statefulsets,daemonsets";
    plane.kubectl(&["create", "clusterrole", "reader", "--verb=list", "--resource", readable]);
    plane.kubectl(&["create", "clusterrolebinding", "reader", "--clusterrole=reader", "--user", NOBODY]);
    let limited = crate::support::eventually(20, || {
        let output = plan_as(NOBODY);
        if output.code == 0 { Ok(output.stdout) } else { Err(output.stdout) }
    });
    assert_contains(&limited, "the steps do not take operatorconditions.operators.coreos.com into account");

    let plan = plan_as(ADMIN).exits(0).json();
    assert_eq!(outline(&plan), "Feasible a.v2.0.0@next a.v2.1.0 b.v2.0.0@next 4.19 4.20 4.21 | OperatorHeld 4.18");
    assert_contains(&task(&plan, 0), "An OperatorCondition holds a until it reports Upgradeable: Migrating");
    assert_contains(&task(&plan, 0), "InstallPlan stale is waiting for a.v1.1.0, which is not the next step");
    assert_contains(&task(&plan, 2), "oc adm upgrade channel eus-4.20 &&\noc patch mcp/infra");
    assert_contains(&task(&plan, 5), "--to 4.21 --skip=helm &&\noc adm upgrade channel fast-4.21");

    // The commands reach the cluster that was planned, though the shell's is another, and so is the file's own choice.
    let mut config = kubeconfig(&format!("https://127.0.0.1:{}", plane.port), ADMIN);
    config["contexts"][0]["name"] = "it's $prod".into();
    std::fs::write(plane.path("my config"), config.to_string()).unwrap();
    let aim = ["--kubeconfig", "my config", "--context", "it's $prod"];
    let plan = run(gate(question).args(aim).current_dir(plane.path("")), "").exits(0).json();

    // kubectl stands in for oc, with a shorter wait.
    let shell = |index: usize| {
        let lines: Vec<&str> = items(&plan["tasks"][index]["commands"]).iter().map(text).collect();
        let script = format!("oc() {{ \"$0\" \"$@\"; }}\n{}", lines.join("\n").replace("=20m", "=30s"));
        let mut sh = plane.command(Path::new("sh"));
        run(sh.env("KUBECONFIG", plane.kubeconfig(NOBODY)).args(["-c", &script]).arg(tool("kubectl")), "")
    };
    let is_over = AtomicBool::new(false);
    let (output, installed) = std::thread::scope(|scope| {
        let olm = scope.spawn(|| play_olm(&plane, &["a.v2.0.0", "a.v2.1.0", "a.v2.2.0"], &is_over));
        let output = shell(0);
        is_over.store(true, Ordering::Relaxed);
        (output, olm.join().unwrap())
    });
    assert_eq!((output.exits(0).stderr.as_str(), installed), ("", 2));
    assert_eq!(plane.get(&format!("/apis/{OLM}/namespaces/n/subscriptions/a"))["spec"]["channel"], "next");

    let extension = format!("/apis/{v1}/clusterextensions/b");
    plane.send("PATCH", &extension, &json!({"status": {"install": {"bundle": {"name": "b.v2.0.0"}}}}));
    shell(1).exits(0);
    let pinned = json!({"packageName": "b", "version": "2.0.0", "channels": ["next"]});
    assert_eq!(plane.get(&extension)["spec"]["source"]["catalog"], pinned);

    shell(4).exits(0);
    let paused = |pool: &str| plane.get(&format!("/apis/{pools}/machineconfigpools/{pool}"))["spec"]["paused"].take();
    assert_eq!(["master", "worker", "infra"].map(paused), [Value::Null, false.into(), false.into()]);
}
