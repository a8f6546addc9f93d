//! Our notes in a resource's private data: paths and flags, never values. They may be lost at any time.
//!
//! Format 1: the private data is a JSON object, whose other keys are kept. Under `tfkeel` is the base64 of
//! `{"version":1,"deliberate":[paths],"failed":bool}`. It is base64 because providers built on HashiCorp's framework
//! refuse any other value. With nothing to note the key is absent, and data that is not JSON is never touched.

use std::collections::BTreeSet;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Map;

use crate::{Document, Json, json};

const KEY: &str = "tfkeel";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    /// Arguments that the last apply was given, and whose removal the state alone could not show.
    pub deliberate: BTreeSet<String>,
    /// The service reports the object as failed, or it is not ready after an update whose wait failed.
    pub failed: bool,
}

impl Notes {
    pub(crate) fn read(private: &[u8]) -> Self {
        let outer: Json = serde_json::from_slice(private).unwrap_or_default();
        let inner = outer.text(KEY).and_then(|text| STANDARD.decode(text).ok()).unwrap_or_default();
        let notes: Json = serde_json::from_slice(&inner).unwrap_or_default();
        let deliberate = notes.items("deliberate").iter().filter_map(|path| Some(path.as_str()?.to_owned())).collect();
        Self { deliberate, failed: notes.flag("failed") }
    }

    /// `private` with these notes in place of those that it has.
    pub(crate) fn write(&self, private: Vec<u8>) -> Vec<u8> {
        if *self == Self::read(&private) {
            return private;
        }
        let parsed =
            if private.is_empty() { Ok(None) } else { serde_json::from_slice::<Option<Map<String, Json>>>(&private) };
        let Ok(mut outer) = parsed.map(Option::unwrap_or_default) else { return private };
        outer.remove(KEY);
        if *self != Self::default() {
            let notes = json!({"version": 1, "deliberate": self.deliberate, "failed": self.failed});
            outer.insert(KEY.to_owned(), STANDARD.encode(notes.to_string()).into());
        }
        if outer.is_empty() { Vec::new() } else { Json::Object(outer).to_string().into_bytes() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens() {
        let notes = STANDARD.encode(r#"{"version":1,"deliberate":["spec.0.paused"],"failed":true}"#);
        let expected = Notes { deliberate: ["spec.0.paused".to_owned()].into(), failed: true };
        assert_eq!(Notes::read(json!({"tfkeel": notes}).to_string().as_bytes()), expected);
    }

    #[test]
    fn what_upstream_stored_is_kept() {
        let failed = Notes { failed: true, ..Notes::default() };
        let upstream = br#"{"schema_version":"1"}"#.to_vec();
        let noted = failed.write(upstream.clone());
        assert_eq!(Notes::read(&noted), failed);
        assert_eq!(Notes::default().write(noted), upstream);
        assert_eq!(failed.write(b"\x81\xaaIsImported\xc3".to_vec()), b"\x81\xaaIsImported\xc3");
        assert_eq!(Notes::default().write(failed.write(Vec::new())), b"");
    }
}
