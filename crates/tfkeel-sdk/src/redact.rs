//! Keeps secrets out of messages, also when a service quotes one back.

use base64::{Engine, engine::general_purpose::STANDARD};

use crate::{Block, Diagnostic, Json, Value, transport::query_value};

/// Hiding shorter text would garble messages, and so show what it is.
const SHORTEST_SECRET: usize = 4;
/// A part of a secret, such as the token in a kubeconfig, is hidden from this length.
const SHORTEST_PART: usize = 12;

/// The spellings in which the secrets of some values could appear.
#[derive(Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub(crate) fn gather(&mut self, block: &Block, object: &Value) {
        for field in &block.fields {
            let value = object.get(field.name);
            match field.nested() {
                _ if field.is_secret() => self.add(value),
                Some(nested) => nested.elements(value).iter().for_each(|element| self.gather(&nested.block, element)),
                None => {}
            }
        }
    }

    fn add(&mut self, value: &Value) {
        value.items().iter().chain(value.entries().map(|(_, item)| item)).for_each(|item| self.add(item));
        let Some(text) = value.as_str().filter(|text| text.len() >= SHORTEST_SECRET) else { return };
        let escaped = Json::from(text).to_string().trim_matches('"').to_owned();
        let decoded = STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let parts = text.split(|letter: char| letter.is_whitespace() || "\"',{}[]".contains(letter));
        self.0.extend([text.to_owned(), escaped, STANDARD.encode(text), query_value(text)]);
        self.0.extend(decoded.filter(|decoded| decoded.len() >= SHORTEST_SECRET));
        // A word that ends in a colon is a key of YAML, which our own messages may name.
        self.0.extend(parts.filter(|part| part.len() >= SHORTEST_PART && !part.ends_with(':')).map(str::to_owned));
    }

    pub(crate) fn hide(mut self, diagnostics: &mut [Diagnostic]) {
        self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        for text in diagnostics.iter_mut().flat_map(|diagnostic| [&mut diagnostic.summary, &mut diagnostic.detail]) {
            for secret in &self.0 {
                if text.contains(secret) {
                    *text = text.replace(secret, "(sensitive)");
                }
            }
            *text = without_logins(text);
        }
    }
}

/// `text` without the user and password of any URL in it. The user is often a token.
fn without_logins(text: &str) -> String {
    let hidden = |(position, rest): (usize, &str)| {
        let authority = rest.split(|letter: char| letter.is_whitespace() || "/?#\"".contains(letter)).next();
        let host_onwards = authority.and_then(|authority| rest.get(authority.rfind('@')?..)).filter(|_| position > 0);
        host_onwards.map_or_else(|| rest.to_owned(), |host| format!("(sensitive){host}"))
    };
    text.split("://").enumerate().map(hidden).collect::<Vec<_>>().join("://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_loses_its_login_and_nothing_else() {
        let text = "me@a.test cannot clone https://ci:p@ss@git.test/a@b or \"ssh://token@git.test\" for you@a.test";
        let expected =
            "me@a.test cannot clone https://(sensitive)@git.test/a@b or \"ssh://(sensitive)@git.test\" for you@a.test";
        assert_eq!(without_logins(text), expected);
    }
}
