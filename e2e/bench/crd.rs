//! `crd-check` on 50,000 objects, each with four findings, from a file and from a server.

use std::io::{BufWriter, Write};
use std::process::Command;

use futures::StreamExt;
use serde_json::{Value, json};

use crate::measure::{once, row};
use crate::support::{ADMIN, Plane, assert_contains, client, gate, one_version_crd};

const OBJECTS: usize = 50_000;

fn crd(schema: Value) -> Value {
    one_version_crd(["example.com", "v1", "Widget"], "Namespaced", schema, false)
}

fn schema() -> Value {
    let pod = json!({
        "type": "object", "required": ["name"],
        "properties": {
            "name": {"type": "string", "pattern": "^[a-z0-9-]+$"}, "image": {"type": "string"},
            "size": {"type": "integer", "minimum": 1}, "source": {"type": "object"},
        },
    });
    let spec = json!({
        "type": "object",
        "properties": {"replicas": {"type": "integer"}, "pods": {"type": "array", "maxItems": 100, "items": pod}},
        "x-kubernetes-validations": [{"rule": "self.pods.all(pod, pod.size < 100)"}, {"rule": "self.replicas > oldSelf.replicas"}],
    });
    json!({"type": "object", "properties": {"spec": spec}})
}

/// About 2 KiB.
fn widget(number: usize) -> Value {
    let pod = |index: usize| {
        let image = format!("registry.example.com/widgets/worker@sha256:{:0120x}", number * index);
        json!({"name": format!("pod-{index}"), "image": image, "size": index})
    };
    let mut pods: Vec<Value> = (0..10).map(pod).collect();
    pods[number % 10]["source"] = Value::Null;
    json!({
        "apiVersion": "example.com/v1", "kind": "Widget",
        "metadata": {"namespace": "default", "name": format!("widget-{number}")},
        "spec": {"replicas": 1, "legacy": "yes", "pods": pods},
    })
}

fn measure(what: &str, command: &Command, expected: &str, times: usize) {
    let run = once(command);
    let output = run.output.exits(1);
    assert_contains(&output.stdout[..200], "Blocked");
    assert_eq!(output.stdout.matches(expected).count(), times);
    row(&format!("{OBJECTS} objects {what}"), format!("{:.1} s, {:.0} MiB", run.seconds, run.peak_mib));
}

fn fill(plane: &Plane) {
    plane.runtime.block_on(async {
        let client = client(plane.port, ADMIN);
        let create = async |number| {
            let request = http::Request::post("/apis/example.com/v1/namespaces/default/widgets");
            let request =
                request.header("content-type", "application/json").body(widget(number).to_string().into_bytes());
            client.request_text(request.unwrap()).await.unwrap();
        };
        futures::stream::iter(0..OBJECTS).for_each_concurrent(32, create).await;
    });
}

pub fn run() {
    let dir = tempfile::tempdir().unwrap();
    let (new, dump) = (dir.path().join("new.json"), dir.path().join("dump.json"));
    let old = crd(json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
    std::fs::write(&new, crd(schema()).to_string()).unwrap();
    let mut file = BufWriter::new(std::fs::File::create(&dump).unwrap());
    (0..OBJECTS).map(widget).chain([old.clone()]).for_each(|object| writeln!(file, "{object}").unwrap());
    file.flush().unwrap();

    let check = || {
        let mut command = gate(["crd-check", "--kube-version", "1.34"]);
        command.arg(&new);
        command
    };
    let all = format!("harm {OBJECTS} of {OBJECTS} stored objects");
    measure("from a file, as text", check().arg("--from").arg(&dump), &all, 1);
    measure("from a file, as JSON", check().args(["-o", "json", "--from"]).arg(&dump), "\"FieldPruned\"", OBJECTS);
    measure("from a file, as YAML", check().args(["-o", "yaml", "--from"]).arg(&dump), "type: FieldPruned", OBJECTS);

    let plane = Plane::with_flags(&["--watch-cache=false"]);
    plane.apply(&old.to_string());
    fill(&plane);
    let kubeconfig = plane.kubeconfig(ADMIN);
    measure(
        "from a server, as JSON",
        check().args(["-o", "json"]).env("KUBECONFIG", kubeconfig),
        "\"FieldPruned\"",
        OBJECTS,
    );
}
