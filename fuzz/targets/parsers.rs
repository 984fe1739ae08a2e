//! One binary for every target; `UPGRADE_GATE_FUZZ` names the one to run.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("UPGRADE_GATE_FUZZ").unwrap_or_default();
    upgrade_gate_fuzz::TARGETS.iter().find(|(known, _)| *known == name).expect("run this through hack/fuzz").1
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| TARGET(data));
