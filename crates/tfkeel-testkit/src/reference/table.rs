//! The fields of a type as Markdown: a table for each block.

use std::{collections::BTreeMap, fmt::Write as _};

use tfkeel_sdk::{
    Block, Field, Type,
    declare::{Nesting, Presence, Relation, Replace, Shape},
};

fn type_name(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("list({})", type_name(element)),
        Type::Set(element) => format!("set({})", type_name(element)),
        Type::Map(element) => format!("map({})", type_name(element)),
        Type::String => "string".into(),
        Type::Number => "number".into(),
        Type::Bool => "bool".into(),
        Type::Dynamic => "any".into(),
        Type::Object(_) => "object".into(),
        Type::Tuple(_) => "tuple".into(),
    }
}

fn kind(field: &Field) -> String {
    let shape = match &field.shape {
        Shape::Leaf(ty) => type_name(ty),
        Shape::Nested(nested) if nested.single => "block".into(),
        Shape::Nested(nested) if nested.nesting == Nesting::Set => "set of blocks".into(),
        Shape::Nested(_) => "list of blocks".into(),
    };
    let presence = match field.presence {
        Presence::Required => ", required",
        Presence::Optional => "",
        Presence::OptionalComputed => ", computed if unset",
        Presence::Computed => ", read-only",
    };
    let marks = [(field.sensitive, ", sensitive"), (field.write_only.is_some(), ", write-only")];
    marks.into_iter().filter(|mark| mark.0).fold(format!("{shape}{presence}"), |text, mark| text + mark.1)
}

fn description(field: &Field) -> String {
    let mut sentences = vec![field.doc.to_owned()];
    sentences.extend(field.deprecation.iter().map(|advice| format!("**Deprecated.** {advice}")));
    if field.is_settable() {
        let expectations = field.format.map(|format| format.expects.to_owned()).filter(|text| text != "text");
        let expectations: Vec<String> =
            expectations.into_iter().chain(field.checks.iter().filter_map(|check| check.expectation())).collect();
        sentences.extend((!expectations.is_empty()).then(|| format!("Must be {}.", expectations.join(", and "))));
        sentences.extend(field.default.iter().map(|default| format!("Default `{}`.", default.to_json())));
        sentences.extend((!field.env.is_empty()).then(|| format!("Variable `{}`.", field.env.join("`, `"))));
        sentences.extend(field.relations.iter().filter_map(|relation| {
            let sentence = match relation {
                Relation::ConflictsWith(other) => format!("Not with `{other}`."),
                Relation::Requires(other) => format!("Needs `{other}`."),
                Relation::OnlyWhen(other, values) => format!("Only while `{other}` is `{}`.", values.join("` or `")),
                Relation::RequiredWhen(other, values) => {
                    format!("Required while `{other}` is `{}`.", values.join("` or `"))
                }
                _ => return None,
            };
            Some(sentence.replace("`/", "`").replace("``", "unset"))
        }));
        sentences.extend(match field.replace {
            Replace::Never => None,
            Replace::Always => Some("A change replaces the object.".to_owned()),
            Replace::If(_) | Replace::When(_) => Some("Some changes replace the object.".to_owned()),
        });
    }
    sentences.join(" ").trim().replace('|', "\\|").replace('\n', " ")
}

/// All that is said of `block` and the blocks within it, by which two that read alike are told.
fn fingerprint(block: &Block) -> String {
    let inner = |field: &Field| field.nested().map(|nested| fingerprint(&nested.block)).unwrap_or_default();
    block
        .fields
        .iter()
        .map(|field| format!("{}{}{}[{}]", field.name, kind(field), description(field), inner(field)))
        .collect()
}

/// The tables of `block`. A block that occurs more than once is described at its first place.
pub(super) fn tables(block: &Block) -> String {
    let mut text = String::new();
    describe(block, "", &mut BTreeMap::new(), &mut text);
    text
}

fn describe(block: &Block, prefix: &str, described: &mut BTreeMap<String, String>, text: &mut String) {
    let mut later = Vec::new();
    text.push_str("| Name | Type | Description |\n|---|---|---|\n");
    for field in &block.fields {
        let path = format!("{prefix}{}", field.name);
        let mut name = format!("`{}`", field.name);
        if let Some(nested) = field.nested().filter(|nested| !nested.block.fields.is_empty()) {
            let place = described.entry(fingerprint(&nested.block)).or_insert_with(|| path.clone());
            name = format!("[{name}](#{})", place.replace('.', ""));
            later.extend((*place == path).then_some((path, &nested.block)));
        }
        let kind = if field.name == "id" && field.local { "string, read-only".to_owned() } else { kind(field) };
        _ = writeln!(text, "| {name} | {kind} | {} |", description(field));
    }
    for group in &block.groups {
        let count = match (group.least, group.most) {
            (1, 1) => "exactly one",
            (0, _) => "at most one",
            _ => "at least one",
        };
        _ = writeln!(text, "\nSet {count} of `{}`.", group.paths.join("`, `"));
    }
    for (path, inner) in later {
        _ = writeln!(text, "\n### `{path}`\n");
        describe(inner, &format!("{path}."), described, text);
    }
}
