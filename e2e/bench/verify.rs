//! `verify` and `snapshot` on a server with 300 CRDs and 20,000 custom resources.

use futures::StreamExt;
use serde_json::{Value, json};

use crate::measure::{median, once, row};
use crate::support::{ADMIN, Plane, client, gate};

const KINDS: usize = 300;
const OBJECTS: usize = 20_000;
/// One in this many is failing.
const FAILING: usize = 100;

/// With a schema of about 40 KB, as an operator's is.
fn definition(kind: usize) -> Value {
    let field = json!({"type": "string", "description": "What this field is for. ".repeat(15)});
    let fields: serde_json::Map<_, _> = (0..100).map(|n| (format!("field{n}"), field.clone())).collect();
    let status = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let properties = json!({"spec": {"type": "object", "properties": fields}, "status": status});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": properties}});
    json!({
        "metadata": {"name": format!("kind{kind}s.example.com")},
        "spec": {
            "group": "example.com", "scope": "Namespaced",
            "names": {"kind": format!("Kind{kind}"), "plural": format!("kind{kind}s")},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

/// Of about 4 KB as served. Half of them are of one kind, so that its list takes many pages.
fn object(index: usize) -> (String, Value) {
    let kind = if index.is_multiple_of(2) { 0 } else { index / 2 % KINDS };
    let spec: serde_json::Map<_, _> = (0..30).map(|n| (format!("field{n}"), "value ".repeat(14).into())).collect();
    let ready = if index.is_multiple_of(FAILING) { "False" } else { "True" };
    let object = json!({
        "apiVersion": "example.com/v1", "kind": format!("Kind{kind}"), "metadata": {"name": format!("object-{index}")},
        "spec": spec, "status": {"conditions": [{"type": "Ready", "status": ready, "reason": "Checked"}]},
    });
    (format!("/apis/example.com/v1/namespaces/default/kind{kind}s/object-{index}?fieldManager=bench"), object)
}

pub fn run() {
    let plane = Plane::start();
    for kind in 0..KINDS {
        plane.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition(kind));
    }
    (0..KINDS).for_each(|kind| plane.await_crd(&format!("kind{kind}s.example.com")));
    // Applied, so that each has managed fields to be walked.
    plane.runtime.block_on(async {
        let client = &client(plane.port, ADMIN);
        let apply = |(path, object): (String, Value)| async move {
            let request = http::Request::patch(path).header("content-type", "application/apply-patch+yaml");
            client.request_text(request.body(object.to_string().into_bytes()).unwrap()).await.unwrap();
        };
        futures::stream::iter((0..OBJECTS).map(object)).for_each_concurrent(16, apply).await;
    });

    let command = |args: &[&str]| {
        let mut command = gate(args);
        command.env("KUBECONFIG", plane.kubeconfig(ADMIN));
        command
    };
    let saved = once(&command(&["snapshot"]));
    let (path, snapshot) = (plane.path("before.json").display().to_string(), saved.output.exits(0).stdout);
    std::fs::write(&path, &snapshot).unwrap();
    row("`snapshot`, 300 CRDs and 20,000 objects", format!("{:.2} s, {:.0} MiB", saved.seconds, saved.peak_mib));
    row("The snapshot's size", format!("{:.1} MB", snapshot.len() as f64 / 1e6));

    for (name, args, code) in [
        ("`verify`", &[][..], 1),
        ("`verify --baseline`", &["--baseline", &path], 0),
        ("`verify --from` the snapshot", &["--from", &path], 1),
    ] {
        let measured = median(3, &command(&[&["verify", "-o", "json"], args].concat()));
        let report = measured.output.exits(code).json();
        assert_eq!(report["checked"]["customResources"], OBJECTS);
        assert_eq!(report["findings"].as_array().unwrap().len(), OBJECTS / FAILING);
        row(name, format!("{:.2} s, {:.0} MiB", measured.seconds, measured.peak_mib));
    }
}
