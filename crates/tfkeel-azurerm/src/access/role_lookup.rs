//! `data.azurerm_role_definition`, and finding a role by its name.

use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use super::role_definition::{ANY_SCOPE, ARM, UNKNOWN_ROLE, permissions};
use crate::Client;

pub(super) fn data_source() -> DataSource<Client> {
    let conditions = [
        string("condition").doc("A condition that limits these permissions."),
        string("condition_version").doc("The condition's syntax."),
    ];
    let properties = [
        string("name")
            .optional_computed()
            .format(&format::ANY_CASE)
            .example("Reader")
            .at("roleName")
            .doc("The role, by its name."),
        string("description").computed().doc("Its description."),
        string("type").computed().doc("`BuiltInRole` or `CustomRole`."),
        blocks("permissions", permissions().and(conditions).map_fields(Field::computed))
            .computed()
            .doc("What it allows."),
        string_list("assignable_scopes").computed().doc("Where it can be assigned."),
    ];
    let fields = Block::new([
        string("role_definition_id")
            .optional_computed()
            .unmapped()
            .format(&format::UUID)
            .doc("The role, by its UUID. For a role that is found by name, its whole ID."),
        string("scope").unmapped().format(&ANY_SCOPE).doc("Where to look, which a custom role needs."),
    ]);
    let fields = fields.and(under("properties", properties)).exactly_one_of(&["name", "role_definition_id"]);
    DataSource::new("A built-in or custom role.", fields, Role)
}

/// The one role called `name` that can be seen from `scope`. `argument` is where the name came from.
pub(super) async fn named(client: &Client, scope: &str, name: &str, argument: &str) -> Result<Json> {
    let route = format!("{}/providers/Microsoft.Authorization/roleDefinitions", scope.trim_end_matches('/'));
    let mut request = client.request(Method::GET, &route, ARM.version)?;
    request.url.query_pairs_mut().append_pair("$filter", &format!("roleName eq '{}'", name.replace('\'', "''")));
    let is_it = |role: &Json| {
        role.text("id").is_some()
            && role.text("properties.roleName").is_none_or(|own| (format::ANY_CASE.same)(own, name))
    };
    let mut backoff = Backoff::default();
    loop {
        let mut roles = client.pages(request.clone()).await?;
        roles.retain(is_it);
        match roles.as_mut_slice() {
            [role] => return Ok(role.take()),
            [] if client.is_remedied(UNKNOWN_ROLE) => backoff.pause(&format!("the role {name:?} to be listed")).await?,
            found => {
                let detail = format!(
                    "The scope {scope} has {} roles named {name:?}. Check the name and the scope, or give role_definition_id.",
                    found.len()
                );
                return Err(Error::new("Cannot tell which role is meant", detail).at(argument));
            }
        }
    }
}

struct Role;

#[async_trait]
impl Lookup<Client> for Role {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let scope = format!("/{}", call.text("scope").unwrap_or_default().trim_start_matches('/'));
        if let Some(name) = call.text("name") {
            let role = named(client, &scope, name, "name").await?;
            for attribute in ["id", "role_definition_id"] {
                call.set(attribute, role.text("id").unwrap_or_default());
            }
            return Ok(role);
        }
        let route = ARM.kind.build(&[&scope, call.required("role_definition_id")?])?;
        let role = client.get(&route, ARM.version).await?.ok_or_else(|| ARM.missing(&route))?;
        call.set("id", role.text("id").unwrap_or(&route));
        Ok(role)
    }
}
