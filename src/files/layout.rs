//! Which files of a directory or an archive hold objects.

use std::path::Path;

fn parts(path: &Path) -> impl Iterator<Item = &str> {
    path.iter().filter_map(|part| part.to_str())
}

/// Whether the name says JSON or YAML. Hidden files are editors' and archivers' leavings.
pub fn is_data(path: &Path) -> bool {
    let name = parts(path).last().unwrap_or_default().to_ascii_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    !name.starts_with('.')
        && [".yaml", ".yml", ".json", ".jsonl", ".ndjson"].iter().any(|ending| name.ends_with(ending))
}

pub fn marks_must_gather(path: &Path) -> bool {
    parts(path).any(|part| part == "cluster-scoped-resources")
}

/// Whether a must-gather keeps one of `plurals` here. The rest of it is logs and diagnostics,
/// which are often cut short and say nothing about operators.
pub fn is_gathered(path: &Path, plurals: Option<&[&str]>) -> bool {
    let mut below = parts(path).skip_while(|&part| part != "cluster-scoped-resources" && part != "namespaces");
    below.next().is_some()
        && below.any(|part| plurals.is_none_or(|plurals| plurals.contains(&part.split('.').next().unwrap_or(part))))
}
