//! Fields that several families have.

use tfkeel_sdk::prelude::*;

/// A name that the service compares without regard to case.
pub(crate) static NAME: Format = format::NOT_BLANK.any_case();

/// The project, which routes name as `{project_id}`.
pub(crate) fn project_id() -> Field {
    string("project_id")
        .required()
        .replaces()
        .format(&format::UUID)
        .unmapped()
        .refers_to("azuredevops_project", "id")
        .doc("The project's ID.")
}

/// A [`project_id`] that takes the project's name too.
pub(crate) fn project_id_or_name() -> Field {
    project_id().format(&NAME).doc("The project's ID or name.")
}

/// The `variable` blocks of a group or a pipeline, with the fields that only one of them has.
pub(crate) fn variables(more: impl IntoIterator<Item = Field>) -> Field {
    let variable = Block::new([
        string("name").required().format(&format::NOT_BLANK).doc("The variable's name."),
        string("value")
            .default("")
            .tried_with("is_secret", false)
            .written_by(write_value)
            .read_by(|variable, held| match variable.flag("isSecret") {
                true => Some(held.at("value").to_json()),
                false => Some(variable.at("value").clone()),
            })
            .doc("The value, unless it is a secret."),
        string("secret_value")
            .default("")
            .sensitive()
            .never_returned()
            .tried_with("is_secret", true)
            .written_by(write_value)
            .doc("The value, if it is a secret. The service never returns it."),
        boolean("is_secret").default(false).written_by(write_value).doc("Whether the value is `secret_value`."),
    ]);
    block_set("variable", variable.and(more).rule(warn_of_unused_value))
        .at("variables")
        .sent_as(codec::keyed_by("name"))
        .key(&["name"])
        .doc("A variable.")
}

fn write_value(writing: Writing<'_>, variable: &mut Json) -> Result<(), String> {
    let is_secret = writing.siblings.flag("is_secret");
    variable.put("isSecret", is_secret);
    variable.put("value", writing.siblings.text(if is_secret { "secret_value" } else { "value" }).unwrap_or_default());
    Ok(())
}

fn warn_of_unused_value(variable: &Value, report: &mut Report<'_>) {
    let Some(is_secret) = variable.at("is_secret").as_bool() else { return };
    let (used, unused) = if is_secret { ("secret_value", "value") } else { ("value", "secret_value") };
    if variable.has(unused) {
        report.warning(unused, format!("is not sent while `is_secret` is {is_secret}. Use `{used}`."));
    }
}
