//! Splits a stream of JSON or YAML into documents, one at a time and each as JSON text.
//!
//! The items of a `List` come out one by one, so memory follows the largest object and not the
//! stream. Numbers keep their spelling: `4.10` is a version here far more often than a float.

mod json;
#[cfg(test)]
mod tests;
mod yaml;

use std::io::Read;

/// etcd refuses objects above 1.5 MiB, and catalog entries reach a few more.
pub const MAX_DOCUMENT: usize = 32 << 20;
pub const MAX_DEPTH: usize = 120;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Error {
    pub line: usize,
    pub message: String,
}

/// One document, or one item of a list.
pub struct Document<'a> {
    pub json: &'a [u8],
    /// The list around an item, as far as it was read before its items.
    pub list: Option<&'a List>,
}

/// The type of a list. An API server names it there once, and leaves it off the items.
#[derive(Debug, Default)]
pub struct List {
    pub api_version: String,
    pub kind: String,
    has_more: bool,
}

impl List {
    fn note(&mut self, key: &str, json: &[u8]) {
        match key {
            "apiVersion" => self.api_version = serde_json::from_slice(json).unwrap_or_default(),
            "kind" => self.kind = serde_json::from_slice(json).unwrap_or_default(),
            "metadata" if memchr::memmem::find(json, b"\"continue\"").is_some() => {
                let metadata: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
                self.has_more = metadata["continue"].as_str().is_some_and(|token| !token.is_empty());
            }
            _ => {}
        }
    }

    /// Called at a document's end. Returns whether it was a list; part of one must not pass for all.
    fn finish(&self) -> Result<bool, &'static str> {
        match self.kind.ends_with("List") {
            true if self.has_more => {
                Err("this is one page of a longer list (metadata.continue is set); dump it without a limit")
            }
            is_list => Ok(is_list),
        }
    }

    /// Whether a top-level `items` array is a list's, and not a field of some other kind.
    fn is_plausible(&self) -> bool {
        self.kind.is_empty() || self.kind.ends_with("List")
    }
}

/// Takes a document. An error stops the stream, and is reported with the document's line.
pub type Sink<'s> = dyn FnMut(Document<'_>) -> Result<(), String> + 's;

/// Returns how many lists there were, since an empty one gives no document.
pub fn documents(input: impl Read, sink: &mut Sink<'_>) -> Result<usize, Error> {
    let mut text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut window = json::Window::new(&mut text);
    let mut lists = 0;
    while window.at_json()? {
        lists += usize::from(window.document(sink)?);
    }
    let (line, rest) = window.into_rest();
    Ok(lists + yaml::documents(rest, line, sink)?)
}

fn too_large() -> String {
    format!("one object is larger than the limit of {} MiB", MAX_DOCUMENT >> 20)
}

fn too_deep() -> String {
    format!("nested deeper than the limit of {MAX_DEPTH} levels")
}
