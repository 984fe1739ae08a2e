//! Records the commit that `--version` and the controller's first log line report.

use std::path::Path;
use std::process::Command;

fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git").args(args).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

/// `cargo package` leaves the commit in a file, since a crate carries no repository.
fn packaged() -> Option<String> {
    let info = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    Some(info.split("\"sha1\"").nth(1)?.split('"').nth(1)?.to_owned())
}

fn checked_out() -> Option<String> {
    // Without this test a source tree unpacked inside another repository would take its commit.
    if !Path::new(".git").exists() {
        return None;
    }
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    if Path::new(&log).exists() {
        println!("cargo::rerun-if-changed={log}");
    }
    git(&["rev-parse", "HEAD"])
}

fn main() {
    println!("cargo::rerun-if-env-changed=UPGRADE_GATE_COMMIT");
    let commit = std::env::var("UPGRADE_GATE_COMMIT")
        .ok()
        .filter(|commit| !commit.is_empty())
        .or_else(packaged)
        .or_else(checked_out)
        .unwrap_or_else(|| "unknown".to_owned());
    println!("cargo::rustc-env=UPGRADE_GATE_COMMIT={commit:.12}");
}
