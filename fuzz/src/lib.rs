//! Fuzz targets. The product keeps its modules private, so the pure ones are compiled in by path,
//! which also proves that they need neither `kube` nor a runtime.
#![allow(dead_code, unused_imports)]

#[path = "../../src/decode/mod.rs"]
mod decode;
#[path = "../../src/gate/mod.rs"]
mod gate;
#[path = "../../src/object.rs"]
mod object;
#[path = "../../src/report.rs"]
mod report;
#[path = "../../src/sources/mod.rs"]
mod sources;
#[path = "../../src/text.rs"]
mod text;

use gate::Ceiling;
use gate::range::Range;
use gate::version::{Minor, Release};
use sources::helm::{manifest, release};
use sources::properties::{AUTHORED, Dialect, Properties, RESOLVED};

pub const TARGETS: [(&str, fn(&[u8])); 5] =
    [("properties", properties), ("versions", versions), ("ranges", ranges), ("releases", releases), ("documents", documents)];

fn properties(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    for (annotation, dialect) in [(RESOLVED, Dialect::V0), (AUTHORED, Dialect::V1)] {
        let ceiling = Properties::read(annotation, &text, dialect).ceiling;
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        assert!(is_json || matches!(ceiling, Ceiling::Invalid(_)));
        let declared = Properties::from_list([("olm.maxOpenShiftVersion", &*text)].into_iter(), dialect).ceiling;
        assert_ne!(declared, Ceiling::None);
    }
}

fn versions(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    if let Ok(release) = text.parse::<Release>() {
        assert_eq!(release.to_string().parse(), Ok(release.clone()));
        assert!(release.minor < release.minor.next() && !release.minor.admits(release.minor.next()));
    }
    if let Ok(minor) = text.parse::<Minor>() {
        assert_eq!(minor.to_string().parse(), Ok(minor));
        assert!(minor.next() >= minor && minor.admits(minor));
        let _ = (minor.kubernetes(), minor.on(gate::version::Platform::OpenShift));
    }
    if let Some(version) = gate::version::lenient(&text) {
        assert_eq!(gate::version::lenient(&version.to_string()), Some(version));
    }
}

fn ranges(data: &[u8]) {
    let Ok(range) = String::from_utf8_lossy(data).parse::<Range>() else { return };
    for minor in 0..4 {
        let some_patch = (0..12).any(|patch| range.matches(&semver::Version::new(1, minor, patch)));
        assert!(range.admits(Minor::new(1, minor)) || !some_patch);
    }
}

fn releases(data: &[u8]) {
    for release in [release::decode(data), release::decode_base64(data)].into_iter().flatten() {
        let _ = manifest::unstable_apis(release.manifest.as_deref().unwrap_or_default());
    }
    let _ = manifest::unstable_apis(&String::from_utf8_lossy(data));
}

fn documents(data: &[u8]) {
    let _ = decode::documents(data, &mut |document| {
        assert!(serde_json::from_slice::<serde::de::IgnoredAny>(document.json).is_ok());
        let _ = object::Object::new(document.json).meta();
        Ok(())
    });
}
