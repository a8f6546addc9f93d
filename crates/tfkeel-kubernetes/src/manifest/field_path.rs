//! The paths that users write into an object, such as `spec.ports[0].port` or `metadata.labels["app.io/name"]`.

use std::fmt;

use tfkeel_sdk::prelude::*;

pub(super) static FIELD_PATH: Format = Format::new(
    "a path such as spec.ports[0].port or metadata.labels[\"app.io/name\"]",
    |text| FieldPath::parse(text).is_some(),
    &["metadata.labels", "metadata.annotations"],
);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Step {
    Key(String),
    Index(usize),
    /// `[*]`: every element or entry.
    Every,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct FieldPath(pub Vec<Step>);

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-')
}

/// The step at the start of `text`, which is a dot or a bracket, and what follows it.
fn first_step(text: &str) -> Option<(Step, &str)> {
    if let Some(dotted) = text.strip_prefix('.') {
        let (name, rest) =
            dotted.split_at_checked(dotted.find(|letter| !is_name_letter(letter)).unwrap_or(dotted.len()))?;
        return (!name.is_empty())
            .then(|| (name.parse().map_or_else(|_| Step::Key(name.to_owned()), Step::Index), rest));
    }
    let inner = text.strip_prefix('[')?.trim_start();
    if inner.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(inner).into_iter::<String>();
        let key = strings.next()?.ok()?;
        return Some((Step::Key(key), inner.get(strings.byte_offset()..)?.trim_start().strip_prefix(']')?));
    }
    let (index, rest) = inner.split_once(']')?;
    Some((if index == "*" { Step::Every } else { Step::Index(index.trim().parse().ok()?) }, rest))
}

impl FieldPath {
    pub fn parse(text: &str) -> Option<Self> {
        let dotted = format!(".{}", text.trim());
        let (mut steps, mut rest) = (Vec::new(), dotted.as_str());
        while !rest.is_empty() {
            let (step, after) = first_step(rest)?;
            steps.push(step);
            rest = after;
        }
        Some(Self(steps))
    }

    /// The known paths in the list `name` of a resource's values.
    pub fn listed(values: &Value, name: &str) -> Vec<Self> {
        values.texts(name).filter_map(Self::parse).collect()
    }

    pub fn key(&self, key: &str) -> Self {
        Self(self.0.iter().cloned().chain([Step::Key(key.to_owned())]).collect())
    }

    pub fn index(&self, index: usize) -> Self {
        Self(self.0.iter().cloned().chain([Step::Index(index)]).collect())
    }

    /// Whether `inner` is this, or something within it.
    pub fn covers(&self, inner: &Self) -> bool {
        self.0.len() <= inner.0.len()
            && self.0.iter().zip(&inner.0).all(|(own, other)| *own == Step::Every || own == other)
    }

    pub fn any_covers(paths: &[Self], inner: &Self) -> bool {
        paths.iter().any(|path| path.covers(inner))
    }

    /// Every value at this path.
    pub fn find<'a>(&self, json: &'a mut Json) -> Vec<&'a mut Json> {
        self.0.iter().fold(vec![json], |found, step| {
            let inner = |json: &'a mut Json| -> Vec<&'a mut Json> {
                match (step, json) {
                    (Step::Key(key), Json::Object(entries)) => entries.get_mut(key).into_iter().collect(),
                    (Step::Index(index), Json::Array(items)) => items.get_mut(*index).into_iter().collect(),
                    (Step::Every, Json::Object(entries)) => entries.values_mut().collect(),
                    (Step::Every, Json::Array(items)) => items.iter_mut().collect(),
                    _ => Vec::new(),
                }
            };
            found.into_iter().flat_map(inner).collect()
        })
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Key(key) if !key.chars().all(is_name_letter) => write!(out, "[{key:?}]"),
            Step::Key(key) => write!(out, "{}{key}", if position == 0 { "" } else { "." }),
            Step::Index(index) => write!(out, "[{index}]"),
            Step::Every => out.write_str("[*]"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_read_as_terraform_writes_them() {
        for text in ["spec.ports[0].port", r#"metadata.labels["app.io/na]me"]"#, "spec.env[*].value", "data.tls-key"] {
            assert_eq!(FieldPath::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(FieldPath::parse(r#"spec["ports"].0"#), FieldPath::parse("spec.ports[0]"));
        for text in ["", "a..b", "a[", "a[-1]", r#"a["b]"#, "a b", "labels.app.io/name"] {
            assert_eq!(FieldPath::parse(text), None, "{text:?}");
        }
    }
}
