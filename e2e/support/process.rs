//! Runs programs: the product, and the tools that `hack/tool` provides.

use std::ffi::OsStr;
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};

use serde_json::Value;

use super::{repo, skipped};

/// A tool, as `["helm"]` or `["kube-apiserver", "1.25"]`. Outside CI a missing one skips the test.
pub fn optional_tool(spec: &[&str]) -> Option<PathBuf> {
    let found = run(Command::new(repo("hack/tool")).args(spec), "");
    if found.code != 0 {
        assert!(std::env::var_os("CI").is_none(), "{}", found.stderr);
        skipped(found.stderr.trim());
        return None;
    }
    Some(found.stdout.trim().into())
}

pub fn tool(name: &str) -> PathBuf {
    optional_tool(&[name]).unwrap()
}

/// The product, run from the repository's root and cut off from the developer's own clusters.
/// `UPGRADE_GATE` names another build of it.
pub fn gate<S: AsRef<OsStr>>(args: impl IntoIterator<Item = S>) -> Command {
    let program = std::env::var_os("UPGRADE_GATE").unwrap_or_else(|| env!("CARGO_BIN_EXE_upgrade-gate").into());
    let mut command = Command::new(program);
    command.args(args).current_dir(repo("")).env("KUBECONFIG", repo("e2e/no-such-kubeconfig"));
    command
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn run(command: &mut Command, stdin: &str) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.to_owned());
    std::thread::spawn(move || pipe.write_all(stdin.as_bytes()));
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// A process that ends with the test, and shows the end of its log if the test fails.
pub struct Daemon {
    pub child: Child,
    log: PathBuf,
}

impl Daemon {
    pub fn start(command: &mut Command, log: &Path) -> Self {
        let file = std::fs::File::create(log).unwrap();
        let child = command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
        Self { child, log: log.to_owned() }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    pub fn signal(&self, name: &str) {
        run(Command::new("kill").args(["-s", name, &self.child.id().to_string()]), "").exits(0);
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<&str> = log.lines().collect();
            let shown = if log.contains("upgrade-gate starting") { 40 } else { 3 };
            println!("--- {}\n{}", self.log.display(), lines[lines.len().saturating_sub(shown)..].join("\n"));
        }
    }
}

/// A free loopback port below the ephemeral range, so that no client takes it during a restart.
pub fn free_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    loop {
        let offset = std::process::id() % 40 * 500 + u32::from(NEXT.fetch_add(1, Ordering::Relaxed));
        let port = 10_000 + (offset % 22_000) as u16;
        if TcpListener::bind(("127.0.0.1", port)).is_ok() {
            return port;
        }
    }
}
