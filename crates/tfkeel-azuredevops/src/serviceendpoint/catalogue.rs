//! The organization's types of connection: `azuredevops_serviceendpoint_type` and `azuredevops_serviceendpoint_types`.

use tfkeel_sdk::{codec::Codec, prelude::*};

use crate::client::{Client, Route};

const TYPES: Route = Route::new("_apis/serviceendpoint/types", 1);
const SCHEMES: &str = "authenticationSchemes";
const INPUTS: &str = "inputDescriptors";

pub(super) fn one() -> DataSource<Client> {
    let fields = summary().and([
        string("name")
            .required()
            .format(&crate::fields::NAME)
            .example("generic")
            .example("ssh")
            .doc("The type's name."),
        string("authorization_scheme")
            .unmapped()
            .example("UsernamePassword")
            .doc("The scheme whose `authorization_parameters` are wanted."),
        inputs("parameters").at(INPUTS).doc("What a connection's data may hold."),
        inputs("authorization_parameters").at("chosenScheme.inputDescriptors").doc("What the scheme takes."),
    ]);
    DataSource::new("One type of service connection.", fields, One)
}

pub(super) fn all() -> DataSource<Client> {
    let names = [string("id").at("name").doc("The type's name."), string("name").doc("The type's name.")];
    let types = blocks("types", summary().and(names.map(Field::computed))).computed().doc("The types.");
    DataSource::new("Every type of service connection that the organization has.", Block::new([types]), All)
}

fn summary() -> Block {
    Block::new([
        string("display_name").doc("The name that the portal shows."),
        string("description").doc("What it connects to."),
        string("ui_contribution_id").doc("The extension's contribution that gives its form."),
        string_list("authentication_schemes").sent_as(each_at("scheme")).doc("The ways in which it can sign in."),
    ])
    .map_fields(Field::computed)
}

fn inputs(name: &'static str) -> Field {
    let input = Block::new([
        string("name").at("id").doc("The key."),
        string("default_value").at("values.defaultValue").doc("Its default."),
        string_list("possible_values").at("values.possibleValues").sent_as(each_at("value")).doc("Its choices."),
    ]);
    blocks(name, input.map_fields(Field::computed)).computed()
}

fn each_at(key: &'static str) -> Codec {
    codec::each(codec::wrapped(key))
}

struct One;

#[async_trait]
impl Lookup<Client> for One {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let mut kind = find(client, call.required("name")?, "name").await?;
        if let Some(name) = call.text("authorization_scheme") {
            let chosen = scheme(&kind, name)?.clone();
            kind.put("chosenScheme", chosen);
        }
        call.set("id", kind.text("name"));
        Ok(kind)
    }
}

struct All;

#[async_trait]
impl Lookup<Client> for All {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        call.set("id", "serviceendpoint_types");
        Ok(json!({"types": client.list(&TYPES.fixed()?).await?}))
    }
}

/// Refuses a planned `generic_v2` whose type, scheme or keys the organization does not know.
pub(super) async fn check(planning: &Planning<'_, Client>) -> Result<()> {
    let config = planning.config;
    let Some(name) = config.text("type") else { return Ok(()) };
    let Some(client) = planning.client().await? else { return Ok(()) };
    let kind = find(client, name, "type").await?;
    check_keys(config, "parameters", &kind)?;
    let Some(name) = config.text("authorization_scheme") else { return Ok(()) };
    let scheme = scheme(&kind, name)?;
    check_keys(config, "authorization_parameters", scheme)?;
    check_keys(config, "authorization_parameters_wo", scheme)
}

async fn find(client: &Client, name: &str, field: &'static str) -> Result<Json> {
    let listed = client.list(&TYPES.fixed()?.query("type", name)).await?;
    named(&listed, "name", name).cloned().ok_or_else(|| {
        let detail = format!(
            "{field} is {name:?}, which the organization does not have. Install the extension that provides it, or \
             choose one from the data source azuredevops_serviceendpoint_types."
        );
        Error::new("No such type of service connection", detail).at(field)
    })
}

fn scheme<'a>(kind: &'a Json, name: &str) -> Result<&'a Json> {
    named(kind.items(SCHEMES), "scheme", name).ok_or_else(|| {
        let detail =
            format!("authorization_scheme is {name:?}. The type takes: {}.", names(kind.items(SCHEMES), "scheme"));
        Error::new("No such authorization scheme", detail).at("authorization_scheme")
    })
}

fn check_keys(config: &Value, field: &'static str, described: &Json) -> Result<()> {
    let inputs = described.items(INPUTS);
    match config.at(field).entries().find(|(key, _)| named(inputs, "id", key).is_none()) {
        None => Ok(()),
        Some((key, _)) => {
            let detail = format!("{field} has the key {key:?}. The type takes: {}.", names(inputs, "id"));
            Err(Error::new("No such parameter", detail).at(field))
        }
    }
}

fn named<'a>(items: &'a [Json], key: &str, name: &str) -> Option<&'a Json> {
    items.iter().find(|item| item.text(key).is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

fn names(items: &[Json], key: &str) -> String {
    let names: Vec<&str> = items.iter().filter_map(|item| item.text(key)).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
