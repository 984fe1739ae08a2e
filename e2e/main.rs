//! The real binary against a real etcd and kube-apiserver on loopback.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod support;
