//! A variable group's write-only secrets. They have a list of their own, since a set cannot hold write-only values.

use tfkeel_sdk::prelude::*;

use crate::fields::NAME;

const FIELD: &str = "secret_variable";

pub(super) fn field() -> Field {
    let secret = Block::new([
        string("name")
            .required()
            .format(&format::NOT_BLANK)
            .example("TOKEN")
            .example("KEY")
            .doc("The variable's name."),
        string("value_wo").required().write_only("value_wo_version").unmapped().doc("The value."),
        integer("value_wo_version")
            .required()
            .between(1, i64::MAX)
            .unmapped()
            .doc("Change it to send the value again."),
    ]);
    blocks(FIELD, secret)
        .not_sent()
        .key(&["name"])
        .unordered()
        .conflicts_with(&["key_vault"])
        .exempt(Law::Settles, "The service has one kind of secret, which an import reads as a `variable`.")
        .doc("A secret variable whose value stays out of plans and state.")
}

fn named<'a>(group: &'a Value, field: &str, name: &str) -> Option<&'a Value> {
    group.at(field).items().iter().find(|variable| variable.text("name") == Some(name))
}

fn names<'a>(group: &'a Value, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    group.at(field).items().iter().filter_map(|variable| variable.text("name"))
}

pub(super) fn check_names(group: &Value, report: &mut Report<'_>) {
    for name in names(group, FIELD) {
        if names(group, FIELD).chain(names(group, "variable")).filter(|other| (NAME.same)(name, other)).count() > 1 {
            return report.error(FIELD, format!("names {name:?}, as another variable does. Rename or remove one."));
        }
    }
}

/// Adds the secrets that are new or have a new version. The service keeps one that is sent without a value.
pub(super) fn write(call: &Call, group: &mut Json) {
    let (wanted, prior) = (call.values(), call.prior());
    let mut variables = group.at("variables").as_object().cloned().unwrap_or_default();
    for name in
        names(prior, FIELD).filter(|name| named(wanted, FIELD, name).or(named(wanted, "variable", name)).is_none())
    {
        variables.remove(name);
    }
    for name in names(wanted, FIELD) {
        let version = |group| named(group, FIELD, name).map(|secret| secret.at("value_wo_version"));
        let is_held = variables.get(name).is_some_and(|variable| variable.flag("isSecret"));
        if version(wanted) != version(prior) || !is_held {
            let value = named(call.config(), FIELD, name).and_then(|secret| secret.text("value_wo"));
            variables.insert(name.to_owned(), json!({"isSecret": true, "value": value.unwrap_or_default()}));
        }
    }
    group.put("variables", variables);
}

/// Moves the secrets that `held` has in this form out of the group's other variables.
pub(super) fn set_apart(held: &Value, mut group: Json) -> Json {
    let Some(Json::Object(variables)) = group.at_mut("variables") else {
        let kept: Json = names(held, FIELD).map(|name| json!({"name": name})).collect();
        group.put("secretVariable", kept);
        return group;
    };
    let mut secrets = Vec::new();
    for name in names(held, FIELD) {
        if variables.get(name).is_some_and(|variable| variable.flag("isSecret")) {
            variables.remove(name);
            secrets.push(json!({"name": name}));
        }
    }
    group.put("secretVariable", secrets);
    group
}
