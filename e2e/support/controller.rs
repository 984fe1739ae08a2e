//! A running controller, with the permissions that `manifests/` gives it and no others.

use std::io::{Read, Write};
use std::path::Path;

use super::{CONTROLLER, Daemon, Plane, Proxy, SOON, eventually, free_port, gate};

pub struct Controller {
    pub daemon: Daemon,
    pub port: u16,
}

impl Controller {
    /// With the arguments of the base's Deployment, and these.
    pub fn start(plane: &Plane, args: &[&str]) -> Self {
        Self::with(plane, &plane.kubeconfig(CONTROLLER), &[&["--skip=helm"], args].concat())
    }

    pub fn behind(proxy: &Proxy, plane: &Plane, args: &[&str]) -> Self {
        Self::with(plane, &proxy.kubeconfig, &[&["--skip=helm"], args].concat())
    }

    pub fn with(plane: &Plane, kubeconfig: &Path, args: &[&str]) -> Self {
        let port = free_port();
        let mut command = gate(["run", "--namespace=upgrade-gate", &format!("--listen=127.0.0.1:{port}")]);
        command.args(args).env("KUBECONFIG", kubeconfig);
        Self { daemon: Daemon::start(&mut command, &plane.path(&format!("controller-{port}.log"))), port }
    }

    pub fn log(&self) -> String {
        self.daemon.log()
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        http_get(self.port, path)
    }

    #[track_caller]
    pub fn await_ready(&self) {
        eventually(40, || (self.get("/readyz").0 == 200).then_some(()).ok_or("not ready".to_owned()));
    }

    /// The value of a series, named without the common prefix.
    pub fn metric(&self, series: &str) -> Option<f64> {
        let (_, text) = self.get("/metrics");
        text.lines().find_map(|line| line.strip_prefix(&format!("upgrade_gate_{series} "))?.parse().ok())
    }

    #[track_caller]
    pub fn await_metric(&self, series: &str, value: f64, seconds: u64) {
        eventually(seconds, || match self.metric(series) {
            found if found == Some(value) => Ok(()),
            found => Err(format!("{series} is {found:?}")),
        });
    }

    /// Sends SIGTERM, and expects a clean exit.
    #[track_caller]
    pub fn stop(mut self) {
        self.daemon.signal("TERM");
        let status = eventually(SOON, || self.daemon.child.try_wait().unwrap().ok_or("still running".to_owned()));
        assert_eq!(status.code(), Some(0));
    }
}

/// The code is 0 if nothing answers.
pub fn http_get(port: u16, path: &str) -> (u16, String) {
    let exchange = || {
        let mut stream = std::net::TcpStream::connect(("127.0.0.1", port)).ok()?;
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").ok()?;
        let mut answer = String::new();
        stream.read_to_string(&mut answer).ok()?;
        Some((answer.split(' ').nth(1)?.parse().ok()?, answer.split_once("\r\n\r\n")?.1.to_owned()))
    };
    exchange().unwrap_or_default()
}
