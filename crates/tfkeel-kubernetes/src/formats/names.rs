//! What Kubernetes allows in names, keys and label values.

use tfkeel_sdk::format::{self, Format};

/// The name of most kinds of object.
pub static DNS_SUBDOMAIN: Format = Format::new(
    "at most 253 lower-case letters, digits, `-` and `.`, with a letter or digit at both ends and around each `.`",
    is_subdomain,
    &["first", "second"],
);

/// The name of a namespace.
pub static DNS_LABEL: Format = Format::new(
    "at most 63 lower-case letters, digits and `-`, with a letter or digit at both ends",
    is_label,
    DNS_SUBDOMAIN.examples,
);

/// The start of a generated name.
pub static NAME_PREFIX: Format = Format::new(
    "at most 63 lower-case letters, digits and `-`, starting with a letter or digit",
    |text| text.len() <= 63 && !text.is_empty() && is_word(&format!("{text}x")),
    &["first-", "second-"],
);

/// The value of a label.
pub static LABEL_VALUE: Format = Format::new(
    "empty, or at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at both ends",
    |text| text.is_empty() || is_key_name(text),
    &["blue", "green"],
);

/// The name of a port.
pub static PORT_NAME: Format = Format::new(
    "at most 15 lower-case letters, digits and single inner `-`, with a letter",
    is_port_name,
    &["web", "admin"],
);

/// A port, by number or by name.
pub static PORT: Format = Format::new(
    "a number from 1 to 65535, or a port's name",
    |text| text.parse::<u16>().is_ok_and(|port| port > 0) || is_port_name(text),
    &["8080", "web"],
)
.same_if(format::INTEGER.same);

/// Whether `text` can be the key of a label: a name, after an optional domain and `/`.
pub fn is_qualified_name(text: &str) -> bool {
    match text.split_once('/') {
        Some((domain, name)) => is_subdomain(domain) && is_key_name(name),
        None => is_key_name(text),
    }
}

/// Whether `text` consists of characters that are `plain`, but for `marks` between them.
fn is_made_of(text: &str, plain: fn(char) -> bool, marks: &str) -> bool {
    text.starts_with(plain)
        && text.ends_with(plain)
        && text.chars().all(|letter| plain(letter) || marks.contains(letter))
}

fn is_word(text: &str) -> bool {
    is_made_of(text, |letter| letter.is_ascii_lowercase() || letter.is_ascii_digit(), "-")
}

fn is_label(text: &str) -> bool {
    text.len() <= 63 && is_word(text)
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_word)
}

fn is_key_name(text: &str) -> bool {
    text.len() <= 63 && is_made_of(text, |letter| letter.is_ascii_alphanumeric(), "-_.")
}

fn is_port_name(text: &str) -> bool {
    text.len() <= 15
        && is_word(text)
        && !text.contains("--")
        && text.contains(|letter: char| letter.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorts(accepts: fn(&str) -> bool, valid: &[&str], invalid: &[&str]) {
        valid.iter().for_each(|text| assert!(accepts(text), "{text:?} is valid"));
        invalid.iter().for_each(|text| assert!(!accepts(text), "{text:?} is invalid"));
    }

    #[test]
    fn names_follow_the_rules_of_the_api() {
        sorts(DNS_SUBDOMAIN.accepts, &["a", "1.b-c"], &["", "A", "a..b", "-a", "a/b", "é", &"a".repeat(254)]);
        sorts(NAME_PREFIX.accepts, &["a", "a-"], &["", "-", "a."]);
        sorts(is_qualified_name, &["A_b", "app.kubernetes.io/name"], &["", "/a", "a/", "a/b/c", "A.io/b", "a b"]);
        sorts(PORT.accepts, &["1", "65535", "h2c"], &["0", "65536", "-1", "a--b", "HTTP", ""]);
    }
}
