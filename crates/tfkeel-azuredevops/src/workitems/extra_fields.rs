//! The fields of a work item that users name themselves, in `custom_fields` or `additional_fields_json`.

use serde_json::Map;
use tfkeel_sdk::prelude::*;

use crate::fields::NAME;

const CUSTOM: &str = "Custom.";

static JSON_OBJECT: Format = Format::new(
    "a JSON object",
    |text| text.is_empty() || text.parse::<Json>().is_ok_and(|json| json.is_object() || json.is_null()),
    &[r#"{"Microsoft.VSTS.Common.Severity":"2 - High"}"#, r#"{"Microsoft.VSTS.Scheduling.StoryPoints":5}"#],
)
.same_if(|a, b| parsed(a) == parsed(b));

pub(super) fn fields() -> [Field; 2] {
    [
        string_map("custom_fields")
            .deprecated("Use `additional_fields_json` instead.")
            .conflicts_with(&["additional_fields_json"])
            .format(&format::NOT_BLANK)
            .written_by(write)
            .read_by(read_custom)
            .example(json!({"Customer": "Contoso"}))
            .example(json!({"Customer": "Fabrikam"}))
            .exempt(Law::NothingIgnored, "A removed key keeps its value: upstream's states hold keys that nobody set.")
            .doc("Values of fields, by their reference names without `Custom.`. A field that is taken out keeps its value."),
        string("additional_fields_json")
            .conflicts_with(&["custom_fields"])
            .format(&JSON_OBJECT)
            .written_by(write)
            .read_by(read_additional)
            .exempt(Law::Settles, "An import cannot know which of the item's fields it names.")
            .doc("Values of fields, as a JSON object by reference name. A field that is taken out is cleared."),
    ]
}

fn parsed(text: &str) -> Map<String, Json> {
    serde_json::from_str(text).unwrap_or_default()
}

/// The fields that `additional_fields_json` names.
pub(super) fn additional(values: &Value) -> Json {
    parsed(values.text("additional_fields_json").unwrap_or_default()).into()
}

pub(super) fn entries(fields: &Json) -> impl Iterator<Item = (&String, &Json)> {
    fields.as_object().into_iter().flatten()
}

/// The value of a field, whose name may be in any case.
pub(super) fn value_of<'a>(fields: &'a Json, name: &str) -> &'a Json {
    entries(fields).find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(&Json::Null, |(_, value)| value)
}

fn text(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.text("uniqueName").map_or_else(|| other.to_string(), str::to_owned),
    }
}

/// Whether `held` is what the service makes of `given`: it converts a value to its field's type.
pub(super) fn is_result_of(held: &Json, given: &Json) -> bool {
    let spelt = text(given);
    match held {
        Json::Number(number) => spelt.parse().ok() == number.as_f64(),
        Json::Bool(flag) => spelt.eq_ignore_ascii_case(&flag.to_string()) || spelt == u8::from(*flag).to_string(),
        Json::Object(_) => {
            let names = ["uniqueName", "displayName", "id"].into_iter().filter_map(|path| held.text(path));
            let address = spelt.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map(|parts| parts.1);
            held == given || names.into_iter().any(|name| (NAME.same)(name, address.unwrap_or(&spelt)))
        }
        _ => text(held) == spelt || (format::TIMESTAMP.same)(&text(held), &spelt),
    }
}

fn write(writing: Writing<'_>, item: &mut Json) -> Result<(), String> {
    let (before, after) = (additional(writing.prior), additional(writing.siblings));
    let custom = writing.siblings.at("custom_fields").entries().filter(|(_, value)| !value.is_null());
    let changes = (entries(&before).map(|(name, _)| (name.clone(), Json::Null)))
        .chain(entries(&after).map(|(name, value)| (name.clone(), value.clone())))
        .chain(custom.map(|(name, value)| (format!("{CUSTOM}{name}"), value.to_json())));
    let mut fields = item.at("fields").as_object().cloned().unwrap_or_default();
    for (name, value) in changes {
        fields.retain(|other, _| !other.eq_ignore_ascii_case(&name));
        fields.insert(name, value);
    }
    item.put("fields", fields);
    Ok(())
}

/// A plan shows that a key leaves `custom_fields`, but the field is not cleared: it may never have been ours.
pub(super) fn warn_of_kept_values(call: &mut Call, live: &Json) {
    let additional = additional(call.values());
    let is_kept = |key: &&str| {
        let name = format!("{CUSTOM}{key}");
        let is_named = call.values().at("custom_fields").entries().any(|(other, _)| other.eq_ignore_ascii_case(key))
            || entries(&additional).any(|(other, _)| other.eq_ignore_ascii_case(&name));
        !is_named && !value_of(live.at("fields"), &name).is_null()
    };
    let kept: Vec<_> = call.prior().at("custom_fields").entries().map(|(key, _)| key).filter(is_kept).collect();
    if !kept.is_empty() {
        let detail = format!(
            "custom_fields no longer names `{}`, but the work item is left as it is. To clear a field, give it the \
             value null in additional_fields_json.",
            kept.join("`, `")
        );
        call.warn("A field keeps its value", detail);
    }
}

/// The named fields alone; for an import, which has not even a title, all.
fn read_custom(item: &Json, held: &Value) -> Option<Json> {
    let fields = item.at("fields");
    if held.text("title").is_none() {
        return Some(
            entries(fields).filter_map(|(name, value)| Some((name.strip_prefix(CUSTOM)?, text(value)))).collect(),
        );
    }
    let current = |(name, given): (&str, &Value)| {
        let (value, given) = (value_of(fields, &format!("{CUSTOM}{name}")), given.to_json());
        let value = if is_result_of(value, &given) { &given } else { value };
        (!value.is_null()).then(|| (name.to_owned(), text(value)))
    };
    Some(held.at("custom_fields").entries().filter_map(current).collect())
}

fn read_additional(item: &Json, held: &Value) -> Option<Json> {
    let given = additional(held);
    let current = entries(&given).map(|(name, given)| {
        let value = value_of(item.at("fields"), name);
        // The service also takes a field's display name, by which no reply has it.
        (name, if is_result_of(value, given) || !name.contains('.') { given } else { value }.clone())
    });
    held.text("additional_fields_json").map(|_| Json::from_iter(current).to_string().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_known_after_its_conversion() {
        let ada = json!({"displayName": "Ada", "uniqueName": "ada@example.test"});
        let time = json!("2030-01-02T03:00:00Z");
        for (held, given, other) in [
            (json!(5.0), json!("5"), json!(6)),
            (json!(true), json!("True"), json!("0")),
            (Json::Null, json!(""), json!(0)),
            (time, json!("2030-01-02T04:00:00.000+01:00"), json!("2030-01-02T04:00:00Z")),
            (ada, json!("Ada L <ADA@example.test>"), json!("bob@example.test")),
        ] {
            assert!(is_result_of(&held, &given) && !is_result_of(&held, &other), "{held}");
        }
    }
}
