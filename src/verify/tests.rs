//! The rules, as tables of small clusters. Each case is also judged from its snapshot.

use std::io::Write;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::*;
use crate::read::snapshot::{Encoding, Snapshot, extra_feeds};
use crate::read::{Reading, dump};
use crate::sources::{Feed, Selection, State};

const NOW: &str = "2030-01-01T12:00:00Z";
const JUST_NOW: &str = "2030-01-01T11:59:00Z";
const LONG_AGO: &str = "2030-01-01T09:00:00Z";

fn read(bytes: &[u8]) -> Reading {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let all = Selection { details: true, ..Selection::default() };
    dump::read(&[file.path().to_owned()], &all, &extra_feeds(&all)).unwrap()
}

fn dumped(objects: &[Value]) -> Reading {
    read(json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string().as_bytes())
}

fn judged(after: &Reading, before: Option<&Reading>, now: &str) -> Report {
    let (asked, now): (_, Timestamp) = (Selection::default(), now.parse().unwrap());
    let before = before.map(|before| View::new(before.store().unwrap(), &asked, now));
    judge(&View::new(after.store().unwrap(), &asked, now), before.as_ref())
}

fn outline(report: &Report) -> String {
    let findings = report.findings.iter().map(|it| format!("{:?}/{}/{}", it.r#type, it.severity.as_str(), it.name));
    findings.chain(report.errors.iter().map(|error| format!("error/{}", error.source))).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn compare(before: Option<&[Value]>, after: &[Value], expected: &str) -> Report {
    let (before, after) = (before.map(dumped), dumped(after));
    let report = judged(&after, before.as_ref(), NOW);
    assert_eq!(outline(&report), expected, "{:#?}", report.findings);

    let saved = |reading: &Reading| {
        let mut bytes = Vec::new();
        let snapshot = Snapshot::of(reading, &Selection::default(), NOW.parse().unwrap()).unwrap();
        snapshot.write(&mut bytes, Encoding::Json).unwrap();
        read(&bytes)
    };
    let years_later = judged(&saved(&after), before.as_ref().map(saved).as_ref(), "2040-01-01T00:00:00Z");
    assert_eq!(json!([years_later.findings, years_later.changes]), json!([report.findings, report.changes]));
    report
}

/// Returns the first finding's message, remedy and commands.
#[track_caller]
fn finds(objects: &[Value], expected: &str) -> String {
    let report = compare(None, objects, expected);
    report.findings.first().map(|it| format!("{} {:?} {:?}", it.message, it.remedy, it.commands)).unwrap_or_default()
}

fn object(api_version: &str, kind: &str, name: &str, spec: Value, status: Value) -> Value {
    let metadata = json!({"namespace": "ns", "name": name});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status})
}

fn with(mut object: Value, field: &str, value: Value) -> Value {
    object["metadata"][field] = value;
    object
}

fn owned(object: Value, owner: &Value) -> Value {
    let reference =
        json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"]});
    with(object, "ownerReferences", json!([reference]))
}

fn olm(kind: &str, name: &str, spec: Value, status: Value) -> Value {
    object("operators.coreos.com/v1alpha1", kind, name, spec, status)
}

fn csv(version: u8, phase: &str, since: &str) -> Value {
    let spec = json!({"replaces": format!("op.v{}.0.0", version - 1)});
    olm(
        "ClusterServiceVersion",
        &format!("op.v{version}.0.0"),
        spec,
        json!({"phase": phase, "lastTransitionTime": since}),
    )
}

fn subscription(current: u8, plan: &str, conditions: Value) -> Value {
    let status = json!({
        "installedCSV": "op.v1.0.0", "currentCSV": format!("op.v{current}.0.0"),
        "installPlanRef": {"name": plan}, "conditions": conditions,
    });
    olm("Subscription", "sub", json!({}), status)
}

fn plan(version: u8, phase: &str, since: &str, message: &str) -> Value {
    let spec =
        json!({"approved": phase != "RequiresApproval", "clusterServiceVersionNames": [format!("op.v{version}.0.0")]});
    let status = json!({"phase": phase, "startTime": since, "message": message});
    with(olm("InstallPlan", "plan", spec, status), "creationTimestamp", LONG_AGO.into())
}

fn condition(r#type: &str, status: &str, reason: &str) -> Value {
    json!({"type": r#type, "status": status, "reason": reason, "lastTransitionTime": LONG_AGO})
}

fn deployment(name: &str, ready: u8, desired: u8, image: &str) -> Value {
    let template = json!({"spec": {"containers": [{"name": "main", "image": image}]}});
    let spec = json!({"replicas": desired, "selector": {"matchLabels": {"app": "shared"}}, "template": template});
    object("apps/v1", "Deployment", name, spec, json!({"observedGeneration": 1, "readyReplicas": ready}))
}

fn pod(deployment: &str, mut container: Value) -> Value {
    container["name"] = "main".into();
    let spec = json!({"containers": [{"name": "main", "image": "op"}]});
    let pod = object("v1", "Pod", "pod", spec, json!({"containerStatuses": [container]}));
    let set = object("apps/v1", "ReplicaSet", &format!("{deployment}-5d4f"), json!({}), json!({}));
    owned(with(pod, "labels", json!({"app": "shared"})), &set)
}

fn app(name: &str, phase: &str) -> Value {
    object("example.com/v1", "App", name, json!({}), json!({"phase": phase, "observedGeneration": 2}))
}

fn revision(number: u8, status: &str, since: &str) -> Value {
    let labels = json!({"owner": "helm", "name": "rel", "version": number.to_string(), "status": status});
    let secret = with(object("v1", "Secret", &format!("rel.v{number}"), json!({}), json!({})), "labels", labels);
    with(secret, "creationTimestamp", since.into())
}

#[test]
fn a_csv_is_judged_by_its_phase_and_for_how_long() {
    let old = csv(1, "Replacing", LONG_AGO);
    finds(&[csv(1, "Succeeded", LONG_AGO)], "");
    finds(&[csv(1, "Failed", JUST_NOW)], "OperatorUnhealthy/blocking/op.v1.0.0");
    finds(&[csv(1, "Pending", LONG_AGO)], "OperatorUnhealthy/blocking/op.v1.0.0");
    finds(&[old.clone(), csv(2, "Installing", JUST_NOW)], "InProgress/info/op.v2.0.0");
    assert!(finds(&[old, csv(2, "Pending", LONG_AGO)], "UpgradeStuck/blocking/op.v2.0.0").contains("for 3 hours"));

    let copy = with(csv(1, "Failed", LONG_AGO), "labels", json!({"olm.copiedFrom": "ns"}));
    let copies = ["a", "b"].map(|namespace| with(copy.clone(), "namespace", namespace.into()));
    finds(&copies, "OperatorUnhealthy/blocking/op.v1.0.0");
    finds(&[copies[0].clone(), csv(1, "Succeeded", LONG_AGO)], "");
}

#[test]
fn a_plan_counts_only_while_something_waits_for_it() {
    let (installed, waiting) = (csv(1, "Succeeded", LONG_AGO), subscription(2, "plan", json!([])));
    let case = |subscription: &Value, plan: Value, expected: &str| {
        finds(&[installed.clone(), subscription.clone(), plan], expected)
    };
    let refusal = "error validating existing CRs against new CRD's schema";
    assert!(case(&waiting, plan(2, "Failed", JUST_NOW, refusal), "UpgradeStuck/blocking/plan").contains("crd-check"));
    assert!(!case(&waiting, plan(2, "Failed", JUST_NOW, "quota"), "UpgradeStuck/blocking/plan").contains("crd-check"));
    case(&waiting, plan(2, "Installing", LONG_AGO, ""), "UpgradeStuck/blocking/plan");
    case(&waiting, plan(2, "Installing", JUST_NOW, ""), "InProgress/info/plan");
    case(&waiting, plan(2, "RequiresApproval", LONG_AGO, ""), "UpgradeStuck/info/plan");
    case(&subscription(1, "plan", json!([])), plan(1, "Failed", LONG_AGO, ""), "");
    case(&subscription(1, "other", json!([])), plan(2, "Failed", LONG_AGO, ""), "");
    finds(&[csv(3, "Succeeded", LONG_AGO), plan(2, "Failed", LONG_AGO, "")], "");
    finds(&[installed.clone(), plan(2, "Failed", LONG_AGO, "")], "UpgradeStuck/blocking/plan");
}

#[test]
fn a_subscription_speaks_where_there_is_no_plan() {
    for (current, r#type, status, reason, expected) in [
        (1, "ResolutionFailed", "True", "ConstraintsNotSatisfiable", "UpgradeStuck/blocking/sub"),
        (1, "ResolutionFailed", "False", "", ""),
        (1, "BundleUnpackFailed", "True", "DeadlineExceeded", "UpgradeStuck/blocking/sub"),
        (1, "CatalogSourcesUnhealthy", "True", "", ""),
        (1, "InstallPlanMissing", "True", "", ""),
        (2, "InstallPlanFailed", "True", "InstallComponentFailed", "UpgradeStuck/blocking/sub"),
        (2, "InstallPlanPending", "True", "Installing", "UpgradeStuck/blocking/sub"),
        (2, "InstallPlanPending", "True", "RequiresApproval", "UpgradeStuck/info/sub"),
    ] {
        let subscription = subscription(current, "gone", json!([condition(r#type, status, reason)]));
        finds(&[csv(1, "Succeeded", LONG_AGO), subscription], expected);
    }
}

#[test]
fn an_extension_is_judged_by_its_reasons() {
    for (installed, progressing, expected) in [
        (("True", "Succeeded"), ("True", "Succeeded"), ""),
        (("True", "Succeeded"), ("False", "Succeeded"), ""),
        (("True", "Succeeded"), ("True", "Retrying"), "UpgradeStuck/blocking/ext"),
        (("True", "Succeeded"), ("False", "Blocked"), "UpgradeStuck/blocking/ext"),
        (("False", "Failed"), ("True", "Retrying"), "OperatorUnhealthy/blocking/ext"),
        (("False", "Absent"), ("True", "RollingOut"), "InProgress/info/ext"),
    ] {
        let conditions =
            [condition("Installed", installed.0, installed.1), condition("Progressing", progressing.0, progressing.1)];
        let status = json!({"conditions": conditions});
        finds(&[object("olm.operatorframework.io/v1", "ClusterExtension", "ext", json!({}), status)], expected);
    }
}

#[test]
fn a_release_is_judged_by_its_newest_revision() {
    let deployed = revision(2, "deployed", LONG_AGO);
    finds(&[revision(1, "failed", LONG_AGO), deployed.clone()], "");
    let said = finds(&[deployed.clone(), revision(10, "failed", JUST_NOW)], "OperatorUnhealthy/blocking/rel");
    assert!(said.contains("helm rollback rel -n ns 2"), "{said}");
    finds(&[deployed.clone(), revision(3, "pending-upgrade", JUST_NOW)], "InProgress/info/rel");
    finds(&[deployed, revision(3, "pending-upgrade", LONG_AGO)], "UpgradeStuck/blocking/rel");
}

#[test]
fn helm_has_its_own_flag_for_a_context() {
    let (reading, asked) = (dumped(&[revision(1, "failed", NOW)]), Selection::default());
    let destination = crate::destination::Destination { kubeconfig: None, context: Some("a b".to_owned()) };
    let view = View::new(reading.store().unwrap(), &asked, NOW.parse().unwrap()).at(destination);
    assert_eq!(judge(&view, None).findings[0].commands, ["helm --kube-context='a b' history rel -n ns"]);
}

#[test]
fn only_an_operators_deployment_is_judged() {
    finds(&[deployment("web", 0, 1, "web")], "");
    finds(&[deployment("db-operator", 0, 0, "op:1"), deployment("db-controller-manager", 1, 1, "op:1")], "");
    finds(&[deployment("db", 0, 1, "example/db-operator:1")], "OperatorUnhealthy/blocking/db");
    finds(&[deployment("db-operator", 0, 1, "op:1")], "OperatorUnhealthy/blocking/db-operator");
    finds(&[owned(deployment("web", 0, 1, "op:1"), &csv(1, "", ""))], "OperatorUnhealthy/blocking/web");
    let charted = |ready| with(deployment("web", ready, 1, "web"), "labels", json!({"helm.sh/chart": "web-1.0.0"}));
    finds(&[charted(0)], "OperatorUnhealthy/blocking/web");
    finds(&[charted(1)], "");
}

#[test]
fn a_crash_loop_is_told_from_old_restarts_and_from_a_neighbours() {
    let operator = deployment("db-operator", 1, 1, "op:1");
    let looping = json!({"restartCount": 9, "state": {"waiting": {"reason": "CrashLoopBackOff"}}});
    let restarted =
        |at: &str| json!({"restartCount": 9, "lastState": {"terminated": {"exitCode": 1, "finishedAt": at}}});
    let unhealthy = "OperatorUnhealthy/blocking/db-operator";
    assert!(finds(&[operator.clone(), pod("db-operator", looping.clone())], unhealthy).contains("logs pod -n ns"));
    finds(&[operator.clone(), with(pod("", looping.clone()), "ownerReferences", json!([]))], unhealthy);
    finds(&[operator.clone(), pod("db-operator-webhook", looping)], "");
    finds(&[operator.clone(), pod("db-operator", restarted(LONG_AGO))], "");
    finds(&[operator, pod("db-operator", restarted(JUST_NOW))], "InProgress/info/db-operator");
}

#[test]
fn a_floating_tag_comes_with_its_digest() {
    let running =
        |digest: &str| [deployment("db-operator", 1, 1, "op"), pod("db-operator", json!({"imageID": digest}))];
    assert!(finds(&running("op@sha256:aa"), "FloatingImageTag/warning/db-operator").contains("it runs sha256:aa"));
    let report = compare(Some(&running("op@sha256:aa")), &running("sha256:bb"), "FloatingImageTag/info/db-operator");
    assert_eq!(json!(report.changes)[0]["to"], "op@sha256:bb");

    let install =
        json!({"spec": {"deployments": [{"name": "web", "spec": deployment("", 1, 1, "op:latest")["spec"]}]}});
    let csv = olm("ClusterServiceVersion", "op.v1.0.0", json!({"install": install}), json!({"phase": "Succeeded"}));
    finds(std::slice::from_ref(&csv), "FloatingImageTag/warning/op.v1.0.0");
    finds(&[csv, deployment("web", 1, 1, "op:latest")], "FloatingImageTag/warning/web");
}

#[test]
fn a_gated_field_that_the_server_has_was_applied_as_null() {
    let fields = json!({"f:spec": {"f:template": {"f:spec": {"f:hostUsers": {}}}}});
    let entry = json!({"manager": "helm", "operation": "Apply", "apiVersion": "apps/v1", "fieldsV1": fields});
    let reading = dumped(&[with(deployment("web", 1, 1, "web:1"), "managedFields", json!([entry]))]);
    for (current, expected) in [("1.32", "FieldNotStored/warning/web"), ("1.33", ""), ("4.20", "")] {
        let asked = Selection { assumed: Some(current.parse().unwrap()), ..Selection::default() };
        let view = View::new(reading.store().unwrap(), &asked, NOW.parse().unwrap());
        assert_eq!(outline(&judge(&view, None)), expected, "{current}");
    }
}

#[test]
fn a_failure_is_held_against_what_the_resource_owns() {
    let (failing, disagrees) = ("ResourceFailing/blocking/a", "StatusDisagrees/warning/a");
    let failed = app("a", "Failed");
    let part = |name: &str, ready, desired| owned(deployment(name, ready, desired, "web:1"), &failed);
    finds(std::slice::from_ref(&failed), failing);
    finds(&[failed.clone(), part("web", 0, 0)], failing);
    assert!(finds(&[failed.clone(), part("web", 2, 2), part("db", 1, 3)], failing).contains("Deployment db 1/3"));
    assert!(finds(&[failed.clone(), part("web", 2, 2), part("off", 0, 0)], disagrees).contains("Deployment web 2/2"));
    finds(&[failed.clone(), part("web", 2, 2), owned(pod("", json!({})), &failed)], failing);
    finds(&[failed.clone(), with(part("web", 2, 2), "namespace", "elsewhere".into())], failing);
    finds(&[with(failed.clone(), "generation", 2.into())], failing);
    assert!(finds(&[with(failed.clone(), "generation", 3.into())], disagrees).contains("is 2 and its generation 3"));
    finds(&[with(app("a", "Running"), "generation", 3.into())], "");
    finds(&[with(failed.clone(), "deletionTimestamp", JUST_NOW.into())], "");

    let child = owned(app("child", "Running"), &failed);
    finds(&[owned(failed.clone(), &child), owned(deployment("web", 1, 1, "web:1"), &child), child], disagrees);
}

#[test]
fn what_was_as_bad_before_is_info() {
    let failed = app("a", "Failed");
    let with_web = |ready| [failed.clone(), owned(deployment("web", ready, 1, "web:1"), &failed)];
    compare(Some(&[app("a", "Running")]), &[app("a", "Failed")], "ResourceFailing/blocking/a");
    compare(Some(&with_web(0)), &with_web(0), "ResourceFailing/info/a");
    compare(Some(&with_web(0)), &with_web(1), "StatusDisagrees/info/a");
    compare(Some(&with_web(1)), &with_web(0), "ResourceFailing/blocking/a");
    compare(Some(&[csv(1, "Failed", NOW)]), &[csv(2, "Failed", NOW)], "OperatorUnhealthy/info/op.v2.0.0");
    compare(Some(&[csv(1, "Pending", NOW)]), &[csv(1, "Failed", NOW)], "OperatorUnhealthy/blocking/op.v1.0.0");
}

#[test]
fn a_resource_that_waits_blocks_only_if_it_was_well_before() {
    let waiting = |since: &str| {
        let ready = json!({"type": "Ready", "status": "False", "reason": "Pending", "lastTransitionTime": since});
        [object("example.com/v1", "App", "a", json!({}), json!({"conditions": [ready]}))]
    };
    finds(&waiting(LONG_AGO), "ResourceFailing/info/a");
    compare(Some(&waiting(LONG_AGO)), &waiting(LONG_AGO), "ResourceFailing/info/a");
    compare(Some(&[app("a", "Running")]), &waiting(JUST_NOW), "InProgress/info/a");
    compare(Some(&[app("a", "Running")]), &waiting(LONG_AGO), "ResourceFailing/blocking/a");
}

#[test]
fn what_is_gone_is_missing_unless_it_was_replaced_or_never_meant_to_last() {
    let (kept, installed) = (app("kept", "Running"), csv(1, "Succeeded", LONG_AGO));
    let loses =
        |lost: Value, expected: &str| compare(Some(&[kept.clone(), lost]), std::slice::from_ref(&kept), expected);
    let part = |name: &str| owned(deployment(name, 1, 1, "web:1"), &kept);
    loses(installed.clone(), "Missing/blocking/op.v1.0.0");
    loses(revision(1, "deployed", LONG_AGO), "Missing/blocking/rel");
    loses(deployment("db-operator", 1, 1, "op:1"), "Missing/blocking/db-operator");
    loses(app("a", "Running"), "Missing/blocking/a");
    loses(part("web"), "Missing/blocking/web");
    loses(deployment("web", 1, 1, "web:1"), "");
    loses(owned(app("a", "Running"), &kept), "Missing/info/a");
    loses(object("example.com/v1", "Backup", "a", json!({}), json!({"completionTime": LONG_AGO})), "Missing/info/a");
    loses(with(app("a", "Running"), "generateName", "a".into()), "Missing/info/a");
    compare(Some(&[kept.clone(), part("web")]), &[kept.clone(), part("web-2")], "Missing/info/web");

    compare(Some(&[revision(1, "deployed", NOW)]), &[revision(2, "failed", NOW)], "OperatorUnhealthy/blocking/rel");

    let before = [installed.clone(), owned(deployment("old-name", 1, 1, "op:1"), &installed)];
    let report = compare(Some(&before), &[csv(2, "Succeeded", LONG_AGO)], "");
    let change = json!({"kind": "OLM package", "namespace": "ns", "name": "op", "from": "1.0.0", "to": "2.0.0"});
    assert_eq!(json!(report.changes), json!([change]));
}

#[test]
fn a_baseline_that_lacks_a_source_cannot_show_that_nothing_is_gone() {
    let (well, nothing) = ([app("a", "Running")], [object("v1", "ConfigMap", "only", json!({}), json!({}))]);
    let report = compare(Some(&nothing), &well, "error/baseline");
    assert!(report.verdict == Verdict::Unknown && report.is_settled());
    assert!(!compare(Some(&well), &[app("a", "Failed")], "ResourceFailing/blocking/a").is_settled());
    assert!(!compare(None, &nothing, "error/input").is_settled());

    let Reading::Chosen(mut before) = dumped(&well) else { panic!() };
    let refused = State::Unreadable { message: "cannot list".into(), forbidden: true };
    before.set_state(Feed::of::<records::Definition>(), refused);
    assert_eq!(outline(&judged(&dumped(&well), Some(&Reading::Whole(before)), NOW)), "error/baseline");
}

#[test]
fn a_baseline_is_of_another_cluster_only_beyond_doubt() {
    // Words are `id=CLUSTER_ID` or `NAMESPACE/NAME=UID`.
    let cluster = |spelt: &str| {
        let each = |word: &str| match word.split(['/', '=']).collect::<Vec<_>>()[..] {
            [namespace, name, uid] => {
                with(with(deployment(name, 1, 1, "web:1"), "namespace", namespace.into()), "uid", uid.into())
            }
            _ => {
                let spec = json!({"clusterID": word.strip_prefix("id=")});
                with(
                    object("config.openshift.io/v1", "ClusterVersion", "version", spec, json!({})),
                    "namespace",
                    "".into(),
                )
            }
        };
        dumped(&spelt.replace('~', "kube-system").split(' ').map(each).collect::<Vec<_>>())
    };
    for (before, now, is_other) in [
        ("id=a", "id=b", true),
        ("id=a ns/web=1", "id=b ns/web=1", true),
        ("id=a ~/dns=1 ~/proxy=2", "id=a ~/dns=3 ~/proxy=4", false),
        ("id=a", "id=", false),
        ("id=a ~/dns=1 ~/proxy=2", "~/dns=3 ~/proxy=4", true),
        ("~/dns=1 ~/proxy=2", "~/other=3 ~/cni=4", true),
        ("~/dns=1 ~/proxy=2", "~/dns=3 ~/proxy=2", false),
        ("~/dns=1 ~/proxy=2 ns/web=5", "~/dns=3 ~/proxy=4 ns/web=5", false),
        ("~/dns=1 ns/a=2 ns/b=3", "~/dns=4 ns/a=5 ns/b=6", false),
        ("~/dns=1 ~/proxy=2", "ns/a=3 ns/b=4", false),
        ("~/dns= ~/proxy=", "~/dns=3 ~/proxy=4", false),
    ] {
        let (readings, asked) = ([before, now].map(cluster), Selection::default());
        let [then, here] = readings.each_ref().map(|it| View::new(it.store().unwrap(), &asked, NOW.parse().unwrap()));
        assert_eq!(mismatch(&then, &here).is_some(), is_other, "{before} and {now}");
    }
}

#[test]
fn files_cannot_show_that_a_kind_is_gone_or_that_all_is_well() {
    finds(&[object("v1", "ConfigMap", "only", json!({}), json!({}))], "error/input");
    let Reading::Chosen(mut live) = dumped(&[app("a", "Running"), app("b", "Running")]) else { panic!() };
    live.origin.is_files = false;
    let before = Reading::Whole(live);
    assert_eq!(outline(&judged(&dumped(&[csv(1, "Succeeded", NOW)]), Some(&before), NOW)), "error/input");
    let elsewhere = with(app("c", "Running"), "namespace", "other".into());
    assert_eq!(outline(&judged(&dumped(&[elsewhere]), Some(&before), NOW)), "error/input");
    assert_eq!(outline(&judged(&dumped(&[app("b", "Running")]), Some(&before), NOW)), "Missing/blocking/a");
}
