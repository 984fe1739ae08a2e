//! Which files of a directory or an archive hold objects.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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

/// Whether the name says archive. Those inside a directory are not opened.
pub fn is_archive(path: &Path) -> bool {
    [".tar", ".tar.gz", ".tgz", ".zip"]
        .iter()
        .any(|ending| parts(path).last().is_some_and(|name| name.ends_with(ending)))
}

/// The must-gathers in a tree, each known by its folder `cluster-scoped-resources`.
#[derive(Default)]
pub struct MustGathers(BTreeSet<PathBuf>);

impl MustGathers {
    pub fn note(&mut self, file: &Path) {
        let marker = file.ancestors().find(|folder| folder.ends_with("cluster-scoped-resources"));
        self.0.extend(marker.and_then(Path::parent).map(Path::to_owned));
    }

    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }

    /// Of a must-gather's folders, only the files of `plurals` are wanted. The rest is logs and
    /// diagnostics, which are often cut short and say nothing about operators.
    pub fn wants(&self, file: &Path, plurals: Option<&[&str]>) -> bool {
        let root = file.ancestors().find(|folder| self.0.contains(*folder));
        let Some(within) = root.and_then(|root| file.strip_prefix(root).ok()) else { return true };
        let mut parts = parts(within).peekable();
        let is_resource = parts.next().is_some_and(|top| top == "cluster-scoped-resources" || top == "namespaces");
        // A file right beside those folders was put there by hand.
        parts.peek().is_none()
            || (is_resource
                && parts.any(|part| {
                    plurals.is_none_or(|plurals| plurals.contains(&part.split('.').next().unwrap_or(part)))
                }))
    }
}
