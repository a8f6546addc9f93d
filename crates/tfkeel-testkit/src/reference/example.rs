//! A type's example: the least configuration that the laws make of it, as HCL, after the objects that it refers to.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write as _,
};

use tfkeel_sdk::{Block, Field, Json, declare::Syntax};

use crate::laws::{Declared, REFERENCE, Sample};

pub(super) struct Example<'a> {
    catalog: &'a BTreeMap<String, Declared>,
    label: &'a str,
    written: BTreeSet<(String, usize)>,
    blocks: Vec<String>,
}

/// The HCL for the type `name` of `catalog`, with every object labelled `label`.
pub(super) fn hcl(catalog: &BTreeMap<String, Declared>, name: &str, label: &str) -> String {
    let mut example = Example { catalog, label, written: BTreeSet::new(), blocks: Vec::new() };
    example.object(name, 0);
    example.blocks.join("\n")
}

impl Example<'_> {
    fn label(&self, variant: usize) -> String {
        if variant == 0 { self.label.to_owned() } else { format!("{}_{}", self.label, variant + 1) }
    }

    fn object(&mut self, name: &str, variant: usize) {
        let Some(declared) = self.catalog.get(name).filter(|_| self.written.insert((name.to_owned(), variant))) else {
            return;
        };
        // The laws ask for no pods where they can, which is no example to follow.
        let hints: Vec<_> = declared.hints.iter().filter(|(_, value)| *value != 0 && *value != "0").cloned().collect();
        let body = self.body(&declared.block, &Sample::minimal(&declared.block, &hints, variant).json, 1);
        let (keyword, ty) = name.split_once('.').unwrap_or(("resource", name));
        self.blocks.push(format!("{keyword} \"{ty}\" \"{}\" {}\n", self.label(variant), braced(&body, 0)));
    }

    /// Arguments first, with their signs in one column, and then blocks.
    fn body(&mut self, block: &Block, json: &Json, depth: usize) -> String {
        let indent = "  ".repeat(depth);
        // The laws switch waits off.
        let given =
            block.fields.iter().filter(|field| !field.local).filter_map(|field| Some((field, json.get(field.name)?)));
        let is_block = |field: &Field| field.nested().is_some_and(|nested| nested.syntax != Syntax::NestedType);
        let (blocks, arguments): (Vec<_>, Vec<_>) = given.partition(|(field, _)| is_block(field));
        let width = arguments.iter().map(|(field, _)| field.name.len()).max().unwrap_or(0);
        let mut text = String::new();
        for (field, value) in arguments {
            _ = writeln!(text, "{indent}{:width$} = {}", field.name, self.argument(field, value));
        }
        for (field, value) in blocks {
            for element in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let inner =
                    field.nested().map(|nested| self.body(&nested.block, element, depth + 1)).unwrap_or_default();
                _ = writeln!(
                    text,
                    "{}{indent}{} {}",
                    if text.is_empty() { "" } else { "\n" },
                    field.name,
                    braced(&inner, depth)
                );
            }
        }
        text
    }

    fn argument(&mut self, field: &Field, value: &Json) -> String {
        let Some(nested) = field.nested() else { return self.expression(field, value) };
        let mut object = |element: &Json| {
            let given = nested.block.fields.iter().filter_map(|inner| Some((inner, element.get(inner.name)?)));
            format!(
                "{{ {} }}",
                given
                    .map(|(inner, value)| format!("{} = {}", inner.name, self.argument(inner, value)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        let objects = value.as_array().into_iter().flatten().map(&mut object).collect::<Vec<_>>().join(", ");
        if nested.nesting == tfkeel_sdk::declare::Nesting::Single { objects } else { format!("[{objects}]") }
    }

    fn expression(&mut self, field: &Field, value: &Json) -> String {
        match value {
            Json::Array(items) => {
                format!("[{}]", items.iter().map(|item| self.expression(field, item)).collect::<Vec<_>>().join(", "))
            }
            Json::Object(entries) if entries.is_empty() => "{}".to_owned(),
            Json::Object(entries) => {
                let key = |key: &str| {
                    if key.chars().all(|letter| letter.is_ascii_alphabetic()) {
                        key.to_owned()
                    } else {
                        Json::from(key).to_string()
                    }
                };
                let entries: Vec<String> = entries
                    .iter()
                    .map(|(name, item)| format!("{} = {}", key(name), self.expression(field, item)))
                    .collect();
                format!("{{ {} }}", entries.join(", "))
            }
            Json::String(text) => self.template(field, text),
            other => other.to_string(),
        }
    }

    fn template(&mut self, field: &Field, text: &str) -> String {
        let plain = if field.sensitive { "replace-me" } else { "example" };
        if field.examples.is_empty() && text.ends_with("${n}") && field.accepts(&plain.into()) {
            return format!("{plain:?}");
        }
        let mut quoted = Json::from(text.replace("${n}", "sample")).to_string();
        for found in REFERENCE.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            let part = |index| found.get(index).map_or("", |part| part.as_str());
            let variant = part(2).parse().unwrap_or(0);
            self.object(part(1), variant);
            let reference =
                format!("{}.{}.{}", part(1), self.label(variant), part(3).replace(".0.", ".").replace('.', "[0]."));
            quoted = if part(0) == text { reference } else { quoted.replace(part(0), &format!("${{{reference}}}")) };
        }
        quoted
    }
}

fn braced(body: &str, depth: usize) -> String {
    if body.is_empty() { "{}".to_owned() } else { format!("{{\n{body}{}}}", "  ".repeat(depth)) }
}
