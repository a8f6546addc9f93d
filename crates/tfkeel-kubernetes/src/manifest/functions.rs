//! The provider's functions, which turn YAML into manifests and back.

use serde_saphyr::{DuplicateKeyPolicy, Spanned};
use tfkeel_sdk::{Function, FunctionError, prelude::*};

use crate::client::ENVELOPE;

/// The limits on one text. The largest published bundles have a few megabytes, and under a million nodes.
const MAX_NODES: usize = 10_000_000;
const MAX_DOCUMENTS: usize = 100_000;
const MAX_DEPTH: usize = 100;
const MAX_ALIASED_EVENTS: usize = 250_000;

pub(super) fn decode() -> Function {
    let body = |arguments: &[Value]| match <[Value; 1]>::try_from(manifests(arguments)?) {
        Ok([manifest]) => Ok(manifest),
        Err(none) if none.is_empty() => Err(invalid("the YAML holds no manifest")),
        Err(several) => Err(invalid(format!("the YAML holds {} manifests; use manifest_decode_multi", several.len()))),
    };
    Function::new("manifest_decode", "Reads one manifest from YAML, as kubectl does.", Type::Dynamic, body).parameter(
        "manifest",
        Type::String,
        "The YAML.",
    )
}

pub(super) fn decode_multi() -> Function {
    let description = "Reads a list of manifests from YAML, as kubectl does. Empty documents are left out.";
    Function::new("manifest_decode_multi", description, Type::Dynamic, |arguments| {
        manifests(arguments).map(Value::List)
    })
    .parameter("manifest", Type::String, "The YAML, with `---` between its documents.")
}

pub(super) fn encode() -> Function {
    let body = |arguments: &[Value]| {
        let text = match arguments.first().map(Value::to_json).unwrap_or_default() {
            Json::Array(manifests) => {
                let documents = manifests.iter().map(|manifest| Ok(format!("---\n{}", yaml(manifest)?)));
                documents.collect::<Result<String, FunctionError>>()?
            }
            manifest => yaml(&manifest)?,
        };
        Ok(text.into())
    };
    Function::new("manifest_encode", "Writes a manifest, or a list of them, as YAML.", Type::String, body).parameter(
        "manifest",
        Type::Dynamic,
        "The manifest, or the list.",
    )
}

fn invalid(text: impl Into<String>) -> FunctionError {
    FunctionError { text: text.into(), argument: Some(0) }
}

/// Why this is no manifest, if it is not.
fn flaw(manifest: &Json) -> Option<String> {
    let Json::Object(entries) = manifest else { return Some("it is not a mapping of fields".to_owned()) };
    ENVELOPE.iter().find(|field| !entries.contains_key(**field)).map(|field| format!("it has no {field}"))
}

fn manifests(arguments: &[Value]) -> Result<Vec<Value>, FunctionError> {
    let text = arguments.first().and_then(Value::as_str).unwrap_or_default();
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            max_documents: MAX_DOCUMENTS,
            max_depth: MAX_DEPTH,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIASED_EVENTS },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        legacy_octal_numbers: true,
        emit_comments: false,
        // A snippet would quote the text, which may be a Secret's.
        with_snippet: false,
    };
    let documents: Vec<Spanned<Json>> = serde_saphyr::from_multiple_with_options(text, options).map_err(|error| {
        let place = error.location().map(|at| format!("document {}: ", document_at(text, at.line())));
        invalid(format!("{}{error}", place.unwrap_or_default()))
    })?;
    let has_content = |document: &Spanned<Json>| !document.value.is_null() && document.value != json!({});
    let manifest = |Spanned { value, referenced, .. }: Spanned<Json>| match flaw(&value) {
        None => Ok(Value::from_json(&value)),
        Some(flaw) => {
            let (line, column) = (referenced.line(), referenced.column());
            let document = document_at(text, line);
            Err(invalid(format!("document {document}, at line {line}, column {column}, is not a manifest: {flaw}")))
        }
    };
    documents.into_iter().filter(has_content).map(manifest).collect()
}

/// The number of the document that has this line. Both count from 1, and comments before the first are not one.
fn document_at(text: &str, line: u64) -> usize {
    let lines = text.trim_start_matches('\u{feff}').lines().take(usize::try_from(line).unwrap_or(usize::MAX));
    let content = lines.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    1 + content.skip(1).filter(|line| line.split_whitespace().next() == Some("---") && line.starts_with('-')).count()
}

fn yaml(manifest: &Json) -> Result<String, FunctionError> {
    if let Some(flaw) = flaw(manifest) {
        return Err(invalid(format!("this is not a manifest: {flaw}")));
    }
    let options = serde_saphyr::ser_options! { compact_list_indent: true, folded_wrap_chars: usize::MAX };
    serde_saphyr::to_string_with_options(manifest, options).map_err(|error| invalid(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "apiVersion: v1\nkind: K\nmetadata: {}\n";

    fn read(text: &str) -> Result<Vec<Json>, String> {
        manifests(&[text.into()]).map(|all| all.iter().map(Value::to_json).collect()).map_err(|error| error.text)
    }

    #[test]
    fn yaml_is_read_as_kubectl_reads_it() {
        let values = "v: {a: yes, b: Off, c: 0644, d: 9007199254740993, e: '1', f: 2020-01-01, g: 1:30, h: =, 80: ~}";
        let text = format!(
            "\u{feff}# one\n---\n{HEAD}{values}\n---\n# none\n--- # two\n{HEAD}a: &a {{x: 1}}\nv:\n  <<: *a\n  text: |\n    ---\n---\n"
        );
        let found = read(&text.replace('\n', "\r\n")).unwrap();
        let expected = [
            json!({"a": true, "b": false, "c": 420, "d": 9_007_199_254_740_993_i64, "e": "1", "f": "2020-01-01", "g": "1:30", "h": "=", "80": null}),
            json!({"x": 1, "text": "---\n"}),
        ];
        assert_eq!(found.iter().map(|manifest| manifest.at("v").clone()).collect::<Vec<_>>(), expected);
        assert_eq!(read(&yaml(&found[0]).unwrap()).unwrap(), found[..1]);
    }

    #[test]
    fn an_error_gives_its_place_and_none_of_the_text() {
        let refusal = read(&format!("---\n{HEAD}---\n{HEAD}data: hunter22: x\n")).unwrap_err();
        assert!(refusal.contains("document 2") && refusal.contains("line 9, column"), "{refusal}");
        assert!(!refusal.contains("hunter22"), "{refusal}");
        let refusal = read(&format!("{HEAD}---\nkind: K\n")).unwrap_err();
        assert_eq!(refusal, "document 2, at line 5, column 1, is not a manifest: it has no apiVersion");
    }

    #[test]
    fn aliases_cannot_multiply_without_end() {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 10].join(","));
        assert!(read(&format!("{HEAD}a0: &a0 x\n{}", (1..12).map(level).collect::<String>())).is_err());
    }
}
