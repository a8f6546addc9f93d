//! `azuredevops_variable_group_variable`. The service writes a group only as a whole.

use tfkeel_sdk::prelude::*;

use super::variable_group::GROUPS;
use crate::{
    client::{Client, Refusal, malformed, unless_missing, vanished},
    fields::{NAME, project_id},
    rest::{already_exists, claim, import_in_project, invalid_import_id},
};

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("variable_group_id")
            .required()
            .replaces()
            .format(&format::INTEGER)
            .unmapped()
            .refers_to("azuredevops_variable_group", "id")
            .doc("The group's ID."),
        string("name").required().replaces().not_empty().unmapped().example("ONE").example("TWO").doc("Its name."),
        string("value").needed().not_sent().conflicts_with(&["secret_value"]).doc("The value, unless it is a secret."),
        string("secret_value")
            .sensitive()
            .unmapped()
            .tried_with("value", Json::Null)
            .doc("The value, if it is a secret."),
    ]);
    let fields = fields.with_write_only_form("secret_value").rule(|variable, report| {
        // An empty value counts, which it would not in a declared group.
        if ["value", "secret_value", "secret_value_wo"].iter().all(|name| variable.at(name).is_null()) {
            report.error("value", "is not set, nor is `secret_value` or `secret_value_wo`. Set one of them.");
        }
    });
    Resource::new("One variable of a group, whose own resource should ignore changes to `variable`.", fields, Variable)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .exempt(Law::SparseReplies, "The service shows that a variable was deleted by leaving it out of its group.")
}

/// The values that address the variable's group.
fn group_of(call: &Call) -> Result<Value> {
    let (project, group) = (call.required("project_id")?, call.required("variable_group_id")?);
    Ok(Value::object([("project_id", project.into()), ("id", group.into())]))
}

async fn fetch(client: &Client, group: &Value) -> Result<Option<Json>> {
    let item = GROUPS.item(group)?;
    match client.find(&item).await? {
        Some(live) if !live.at("variables").is_object() => Err(malformed(item.path(), "the group's variables")),
        found => Ok(found),
    }
}

/// The variable's name as the group spells it, and the variable.
fn entry<'a>(group: &'a Json, name: &str) -> Option<(&'a String, &'a Json)> {
    group.at("variables").as_object()?.iter().find(|(other, _)| (NAME.same)(name, other))
}

/// Writes the `live` group with this `variable`, or without it.
async fn store(client: &Client, call: &Call, live: &Json, variable: Option<Json>) -> Result<Json, Refusal> {
    let name = call.required("name")?;
    let mut variables = live.at("variables").as_object().cloned().unwrap_or_default();
    let spelt = entry(live, name).map_or(name, |(spelt, _)| spelt);
    match variable {
        Some(variable) => variables.insert(spelt.to_owned(), variable),
        None => variables.remove(spelt),
    };
    let mut body = live.clone();
    body.put("variables", variables);
    GROUPS.update(client, &group_of(call)?, live, body).await
}

fn configured(call: &Call, mut variable: Json) -> Json {
    let is_secret = call.config().at("value").is_null();
    let secret = call.config().text("secret_value_wo").or(call.text("secret_value"));
    variable.put("value", if is_secret { secret } else { call.text("value") }.unwrap_or_default());
    variable.put("isSecret", is_secret);
    variable
}

struct Variable;

#[async_trait]
impl Lifecycle<Client> for Variable {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (group, name) = (group_of(call)?, call.required("name")?.to_owned());
        let id = format!("{}/{}/{name}", call.required("project_id")?, call.required("variable_group_id")?);
        let item = GROUPS.item(&group)?;
        let _turn = client.locks.hold([item.path()]).await?;
        let live = fetch(client, &group).await?.ok_or_else(|| vanished(&item))?;
        if entry(&live, &name).is_some() {
            return Err(already_exists("variable", &id));
        }
        let stored = store(client, call, &live, Some(configured(call, json!({})))).await;
        claim(call, id, stored)?;
        // The next writer must read a group that has this variable.
        client.catch_up(&item, |group| entry(group, &name).is_some()).await?;
        Ok(json!({"value": call.text("value")}))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let (group, name) = (fetch(client, &group_of(call)?).await?.unwrap_or_default(), call.required("name")?);
        Ok(entry(&group, name).map(|(_, variable)| variable.clone()))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (group, name) = (group_of(call)?, call.required("name")?);
        let item = GROUPS.item(&group)?;
        let _turn = client.locks.hold([item.path()]).await?;
        let live = fetch(client, &group).await?.ok_or_else(|| vanished(&item))?;
        let variable = configured(call, entry(&live, name).map_or_else(|| json!({}), |(_, held)| held.clone()));
        store(client, call, &live, Some(variable.clone())).await?;
        let shows = |held: &Json| held.flag("isSecret") || held.text("value") == variable.text("value");
        client.catch_up(&item, |group| entry(group, name).is_some_and(|(_, held)| shows(held))).await?;
        Ok(json!({"value": call.text("value")}))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (group, name) = (group_of(call)?, call.required("name")?);
        let item = GROUPS.item(&group)?;
        let _turn = client.locks.hold([item.path()]).await?;
        if let Some(live) = fetch(client, &group).await?.filter(|live| entry(live, name).is_some())
            && unless_missing(store(client, call, &live, None).await)?.is_some()
        {
            client.catch_up(&item, |group| entry(group, name).is_none()).await?;
        }
        Ok(())
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let invalid = invalid_import_id(call.id()?, "PROJECT/GROUP-ID/NAME");
        import_in_project(client, call).await?;
        let rest = call.id()?.to_owned();
        let (group, name) = rest.split_once('/').ok_or(invalid)?;
        call.set("variable_group_id", group);
        call.set("name", name);
        call.set("id", format!("{}/{rest}", call.required("project_id")?));
        Ok(())
    }
}
