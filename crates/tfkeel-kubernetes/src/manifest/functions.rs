//! The provider's functions, which turn YAML into manifests and back.

use std::{panic, thread};

use serde_saphyr::{DuplicateKeyPolicy, Location, NonFiniteFloatPolicy, Spanned};
use tfkeel_sdk::{Function, FunctionError, prelude::*};

use super::yaml::{self, Node};
use crate::client::ENVELOPE;

/// The limits on one text. The largest published bundles have a few megabytes, and under a million nodes.
const MAX_NODES: usize = 10_000_000;
const MAX_DOCUMENTS: usize = 100_000;
const MAX_DEPTH: usize = 100;
const MAX_ALIASED_EVENTS: usize = 250_000;
/// The parser recurses with large frames: an unoptimised build needs more than a usual stack for `MAX_DEPTH`.
const PARSER_STACK_BYTES: usize = 32 << 20;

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
    let text = arguments.first().and_then(Value::as_str).unwrap_or_default().trim_start_matches('\u{feff}');
    thread::scope(|scope| {
        let parser = thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn_scoped(scope, || parse(text));
        let parser = parser.map_err(|cause| invalid(format!("no thread could be started to read it: {cause}")))?;
        parser.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn parse(text: &str) -> Result<Vec<Value>, FunctionError> {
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
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        emit_comments: false,
        // A snippet would quote the text, which may be a Secret's.
        with_snippet: false,
    };
    let documents: Vec<Spanned<Node>> = serde_saphyr::from_multiple_with_options(text, options).map_err(|error| {
        let place = error.location().map(|at| format!("document {}: ", document_at(text, at.line())));
        invalid(format!("{}{error}", place.unwrap_or_default()))
    })?;
    let refusal = |at: Location, flaw: &str| {
        let (document, line, column) = (document_at(text, at.line()), at.line(), at.column());
        invalid(format!("document {document}, at line {line}, column {column}, is not a manifest: {flaw}"))
    };
    let mut manifests = Vec::new();
    for document in documents {
        let start = document.referenced;
        let value = yaml::to_json(document, text).map_err(|(at, flaw)| refusal(at, flaw))?;
        match flaw(&value) {
            None => manifests.push(Value::from_json(&value)),
            Some(_) if value.is_null() || value == json!({}) => {}
            Some(flaw) => return Err(refusal(start, &flaw)),
        }
    }
    Ok(manifests)
}

/// The number of the document that has this line. Both count from 1, and comments before the first are not one.
fn document_at(text: &str, line: u64) -> usize {
    let lines = text.lines().take(usize::try_from(line).unwrap_or(usize::MAX));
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
    fn only_kubectls_spellings_are_booleans_and_numbers_in_values_and_keys() {
        let values = "é: é\nv:\n  a: &hash 123e456 # one\n  b: [yEs, 'yes', !!str on, tRUE, Y, NO, 1e3, *hash]\n  \
            c: {on: 1, 010: 2, 'off': 3, oN: 4, 1.50: 5, 0x10: 6, 123e456: 7, '011': 8}\n  d: {<<: {no: nO}}\n";
        let found = read(&format!("\u{feff}{HEAD}---\n{HEAD}{values}").replace('\n', "\r\n")).unwrap();
        let expected = json!({
            "a": "123e456",
            "b": ["yEs", "yes", "on", "tRUE", true, false, 1000, "123e456"],
            "c": {"true": 1, "8": 2, "off": 3, "oN": 4, "1.5": 5, "16": 6, "123e456": 7, "011": 8},
            "d": {"false": "nO"},
        });
        assert_eq!(found[1].at("v"), &expected);
        assert_eq!(read(&yaml(&found[1]).unwrap()).unwrap(), found[1..]);
        for refused in ["v: .inf", "v: .nan", "~: v", "[a]: v"] {
            assert!(read(&format!("{HEAD}{refused}")).unwrap_err().contains("at line 4"), "{refused}");
        }
    }

    #[test]
    fn nesting_is_read_up_to_its_limit() {
        let nested = |depth: usize| read(&format!("{HEAD}v: {}1{}", "{a: ".repeat(depth), "}".repeat(depth)));
        assert!(nested(MAX_DEPTH - 1).is_ok() && nested(MAX_DEPTH + 1).is_err());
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
