//! `azuredevops_area`. An area is read by its number, and written at the path that it has just then.

use tfkeel_sdk::prelude::*;

use super::{
    node::{self, AREAS, NODES, below_root},
    tracked::{self, IN_PROJECT, Tracked, id_at},
};
use crate::{
    client::{Address, Client, Method, Refusal, malformed, spelling, unless_missing},
    fields::project_id,
    graph::subject::needed,
    rest::{create_unique, not_found},
};

static NAME: Format = Format::new(
    r#"from 1 to 255 characters, none of \/:"*?<>|#$&+, and no name that Windows reserves"#,
    is_valid_name,
    &["web-${n}", "mobile-${n}"],
);

fn is_valid_name(name: &str) -> bool {
    let upper = name.to_uppercase();
    let is_port = |kind: &str, last: u8| (1..=last).any(|number| upper == format!("{kind}{number}"));
    let is_reserved =
        [".", "..", "PRN", "CON", "NUL", "AUX"].contains(&upper.as_str()) || is_port("COM", 10) || is_port("LPT", 9);
    let has_forbidden = name.contains(|letter: char| letter.is_control() || r#"\/:"*?<>|#$&+"#.contains(letter));
    !(name.trim().is_empty() || name.chars().count() > 255 || is_reserved || has_forbidden)
}

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("name").required().format(&NAME).doc("The area's name."),
        integer("parent_area_id")
            .replaces()
            .unmapped()
            .example("${azuredevops_area.id}")
            .doc("The `id` of the area that holds it; unset for the project's root."),
        string("path")
            .computed()
            .follows(&["name"])
            .read_by(|area, _| {
                let path = area.text("path")?;
                Some(Vec::from_iter(path.split('\\').nth(1).into_iter().chain(below_root(path))).join("\\").into())
            })
            .doc("The path as a work item's `area_path` takes it."),
    ]);
    tracked::resource("An area of a project. Deleting it deletes the areas below it.", fields, Area)
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
}

async fn with_id(client: &Client, values: &Value, id: &str) -> Result<Option<Json>> {
    let address = NODES.of(values)?.query("ids", id).query("errorPolicy", "omit");
    let listed = unless_missing(client.list(&address).await)?.unwrap_or_default();
    match listed.into_iter().next().unwrap_or_default() {
        Json::Null => Ok(None),
        area @ Json::Object(_) => Ok(Some(area)),
        _ => Err(malformed(address.path(), "an area")),
    }
}

fn address(values: &Value, area: &Json) -> Result<Address> {
    node::address(values, AREAS, below_root(needed(area, "path")?))
}

struct Area;

#[async_trait]
impl Tracked for Area {
    const IMPORT: &'static str = IN_PROJECT;

    // A new name changes the paths of all below it.
    fn queue(&self, values: &Value) -> Option<String> {
        values.text("project_id").map(|id| format!("the areas of {id}"))
    }

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        with_id(client, values, values.text("id").unwrap_or_default()).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (values, name) = (call.values(), call.required("name")?);
        let parent = match values.at("parent_area_id").as_i64().filter(|id| *id != 0).map(|id| id.to_string()) {
            None => node::address(values, AREAS, [])?,
            Some(id) => {
                let parent = with_id(client, values, &id).await?;
                address(values, &parent.ok_or_else(|| not_found("area", &id).at("parent_area_id"))?)?
            }
        };
        let own = parent.clone().join(name)?;
        let find = || async { Ok(client.find(&own).await?.and_then(|area| spelling(area.at("id")))) };
        let id =
            create_unique(client, &format!("the area {name:?}"), (&parent, &call.body()?), find, id_at("id")).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let Err(refusal) = client.send(Method::PATCH, &address(call.values(), live)?, &call.body()?).await else {
            return Ok(());
        };
        // An attempt whose reply was lost has taken the area from that path.
        let now = if refusal.is_missing() { self.find(client, call.values()).await? } else { None };
        if now.is_some_and(|area| area.text("name") == call.text("name")) { Ok(()) } else { Err(refusal.into()) }
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        let Some(area) = self.find(client, values).await? else { return Ok(Json::Null) };
        client.delete(&address(values, &area)?).await
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let Some(area) = self.find(client, call.values()).await? else { return Ok(()) };
        let mut names: Vec<_> = below_root(needed(&area, "path")?).collect();
        if area.text("structureType") == Some("iteration") || names.pop().is_none() {
            let detail =
                format!("{} is an iteration or a root. Give the number of an area below the root.", call.id()?);
            return Err(Error::new("Wrong type of resource", detail));
        }
        if !names.is_empty() {
            let parent = client.expect(&node::address(call.values(), AREAS, names)?).await?;
            call.set("parent_area_id", Value::from_json(parent.at("id")));
        }
        Ok(())
    }
}
