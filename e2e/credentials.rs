//! The ways in which a kubeconfig says whom to trust and who to be.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn certificates_and_plugins_are_honoured_and_a_stranger_is_not_trusted() {
    let dir = tempfile::tempdir().unwrap();
    let args = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=someone/O=system:masters -keyout key -out cert";
    run(Command::new("openssl").current_dir(&dir).args(args.split(' ')), "").exits(0);
    let [cert, key] = ["cert", "key"].map(|name| dir.path().join(name));
    let plane = Plane::with_flags(&[&format!("--client-ca-file={}", cert.display())]);

    let (version, token) = ("client.authentication.k8s.io/v1", json!({"token": ADMIN}));
    let credential = json!({"apiVersion": version, "kind": "ExecCredential", "status": token}).to_string();
    let plugin = |command: &str| json!({"exec": {"apiVersion": version, "command": command, "args": [credential]}});
    let trusting = json!({"certificate-authority": plane.path("certs/apiserver.crt")});
    let proxied = json!({"proxy-url": format!("http://127.0.0.1:{}", free_port())});
    for (mut cluster, user, error) in [
        (trusting.clone(), json!({"client-certificate": cert, "client-key": key}), None),
        (trusting.clone(), plugin("echo"), None),
        (trusting.clone(), plugin("false"), Some("credentials cannot be obtained")),
        (trusting, json!({"token": "wrong"}), Some("(401)")),
        (json!({"certificate-authority": cert}), token.clone(), Some("invalid peer certificate")),
        (proxied, token, Some("refused")),
    ] {
        let mut config = kubeconfig("", ADMIN);
        cluster["server"] = format!("https://127.0.0.1:{}", plane.port).into();
        (config["clusters"][0]["cluster"], config["users"][0]["user"]) = (cluster, user);
        std::fs::write(plane.path("config"), config.to_string()).unwrap();
        let checked = run(gate(["check", "-o=json"]).env("KUBECONFIG", plane.path("config")), "");
        let errors: Value = checked.exits(if error.is_some() { 3 } else { 0 }).json()["errors"].take();
        assert_eq!(errors.as_array().unwrap().len(), usize::from(error.is_some()), "{errors}");
        assert_contains(&errors.to_string(), error.unwrap_or_default());
    }
}
