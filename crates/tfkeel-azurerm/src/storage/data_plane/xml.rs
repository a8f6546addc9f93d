//! The data plane's XML as JSON, and back: `<HourMetrics>` is the key `hourMetrics`. Nothing that we use is a list.

use roxmltree::{Document, Node};
use tfkeel_sdk::Json;

/// Several times what service properties can have. It bounds how deep parsing recurses.
const MAX_TAGS: usize = 400;

/// The content of a document whose root is called `root`. Values are text, but for the flag `enabled`.
pub(super) fn parse(body: &[u8], root: &str) -> Option<Json> {
    let text = str::from_utf8(body).ok().filter(|text| text.matches('<').count() <= MAX_TAGS)?;
    let document = Document::parse(text).ok()?;
    Some(document.root_element()).filter(|element| element.has_tag_name(root)).map(content)
}

fn content(element: Node<'_, '_>) -> Json {
    if element.first_element_child().is_some() {
        let entry = |child: Node<'_, '_>| (recased(child.tag_name().name(), char::to_ascii_lowercase), content(child));
        return element.children().filter(Node::is_element).map(entry).collect();
    }
    match element.text() {
        Some(flag) if element.has_tag_name("Enabled") => flag.eq_ignore_ascii_case("true").into(),
        text => text.into(),
    }
}

pub(super) fn document(root: &str, content: &Json) -> String {
    format!(r#"<?xml version="1.0" encoding="utf-8"?>{}"#, element(root, content))
}

fn element(key: &str, value: &Json) -> String {
    let content = match value {
        Json::Null => return String::new(),
        Json::Object(entries) => entries.iter().map(|(key, inner)| element(key, inner)).collect(),
        Json::String(text) => text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        other => other.to_string(),
    };
    let tag = recased(key, char::to_ascii_uppercase);
    format!("<{tag}>{content}</{tag}>")
}

fn recased(name: &str, change_first: fn(&char) -> char) -> String {
    let mut letters = name.chars();
    letters.next().iter().map(change_first).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use tfkeel_sdk::json;

    use super::*;

    #[test]
    fn text_stays_text_and_a_byte_order_mark_is_skipped() {
        let properties = json!({"staticWebsite": {"enabled": true, "indexDocument": "</IndexDocument>&é"}});
        let saved = format!("\u{feff}{}", document("Root", &properties));
        assert_eq!(parse(saved.as_bytes(), "Root"), Some(properties));
    }

    #[test]
    fn other_documents_are_refused() {
        let deep = format!("<Root>{}{}</Root>", "<a>".repeat(100_000), "</a>".repeat(100_000));
        for body in ["", "<html><body/></html>", "<Root>", &deep] {
            assert_eq!(parse(body.as_bytes(), "Root"), None);
        }
    }
}
