//! `azuredevops_securityrole_assignment` and `azuredevops_securityrole_definitions`.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::{
    client::{Client, LAG, Method, Refusal, Route, unless_missing},
    fields::NAME,
    graph::subject::{needed, not_found, says},
};

const ASSIGNMENTS: Route = Route::new("_apis/securityroles/scopes/{scope}/roleassignments/resources/{resource_id}", 1);
const DEFINITIONS: Route = Route::new("_apis/securityroles/scopes/{scope}/roledefinitions", 1);

fn scope() -> Field {
    string("scope")
        .required()
        .format(&NAME)
        .unmapped()
        .example("distributedtask.environmentreferencerole")
        .example("distributedtask.serviceendpointrole")
        .doc("The family of roles, such as `distributedtask.environmentreferencerole`.")
}

pub(super) fn assignment() -> Resource<Client> {
    let fields = Block::new([
        string("id").optional_computed().local().follows(&["scope"]).doc("`SCOPE/RESOURCE_ID/IDENTITY_ID`."),
        scope(),
        string("resource_id")
            .required()
            .replaces()
            .not_empty()
            .unmapped()
            .doc("What the role is on, often as `PROJECT-ID_ID`."),
        string("identity_id")
            .required()
            .replaces()
            .format(&format::UUID)
            .unmapped()
            .refers_to("azuredevops_group", "group_id")
            .doc("The ID of the user or group."),
        string("role_name").required().format(&NAME).at("role.name").example("Reader").example("User").doc("The role."),
    ]);
    Resource::new("The role of a user or group on an object.", fields, Assignment)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
}

fn text<'a>(values: &'a Value, name: &str) -> &'a str {
    values.text(name).unwrap_or_default()
}

fn id_of(values: &Value) -> String {
    format!("{}/{}/{}", text(values, "scope"), text(values, "resource_id"), text(values, "identity_id").to_lowercase())
}

fn is_inherited(assignment: &Json) -> bool {
    says(assignment, "access", "inherited")
}

/// The identity's own assignment, or else one that it inherits.
async fn find(client: &Client, values: &Value) -> Result<Option<Json>> {
    let listed = unless_missing(client.list(&ASSIGNMENTS.of(values)?).await)?.unwrap_or_default();
    let mut found = None;
    for assignment in listed {
        let is_wanted = needed(&assignment, "identity.id")?.eq_ignore_ascii_case(text(values, "identity_id"));
        if is_wanted && found.as_ref().is_none_or(is_inherited) {
            found = Some(assignment);
        }
    }
    Ok(found)
}

async fn assign(client: &Client, values: &Value) -> Result<(), Refusal> {
    let body = json!([{"userId": text(values, "identity_id"), "roleName": text(values, "role_name")}]);
    client.send(Method::PUT, &ASSIGNMENTS.of(values)?, &body).await.map(drop)
}

/// Waits until the role shows. The service accepts one for an identity that it does not know.
async fn confirm(client: &Client, values: &Value) -> Result<Json> {
    let mut backoff = Backoff::default();
    loop {
        if let Some(found) = find(client, values).await?.filter(|it| says(it, "role.name", text(values, "role_name"))) {
            return Ok(found);
        }
        if backoff.elapsed() > 4 * LAG {
            let detail = "Check that identity_id is an ID in Azure DevOps, and not an object ID of the directory.";
            return Err(Error::new("Azure DevOps did not assign the role", detail).at("identity_id"));
        }
        backoff.pause("the role to show").await?;
    }
}

async fn revoke(client: &Client, values: &Value) -> Result<()> {
    let (address, body) = (ASSIGNMENTS.of(values)?, json!([text(values, "identity_id")]));
    unless_missing(client.send(Method::PATCH, &address, &body).await).map(drop)
}

struct Assignment;

#[async_trait]
impl Lifecycle<Client> for Assignment {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (_turn, id) = (client.locks.hold([ASSIGNMENTS.of(call.values())?.path()]).await?, id_of(call.values()));
        if find(client, call.values()).await?.is_some_and(|found| !is_inherited(&found)) {
            let detail = format!("The identity has a role there already. Import {id:?} to manage it.");
            return Err(Error::new("The assignment exists", detail).at("identity_id"));
        }
        let assigned = assign(client, call.values()).await;
        if assigned.as_ref().err().is_none_or(|refusal| refusal.may_have_taken_effect) {
            call.created(id);
        }
        assigned?;
        confirm(client, call.values()).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        find(client, call.values()).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let lists = [ASSIGNMENTS.of(call.values())?, ASSIGNMENTS.of(call.prior())?];
        let _turn = client.locks.hold(lists.each_ref().map(|list| list.path().to_owned())).await?;
        assign(client, call.values()).await?;
        let assignment = confirm(client, call.values()).await?;
        if call.changed("scope") {
            revoke(client, call.prior()).await?;
        }
        call.set("id", id_of(call.values()));
        Ok(assignment)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let _turn = client.locks.hold([ASSIGNMENTS.of(call.values())?.path()]).await?;
        revoke(client, call.values()).await
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let given = call.id()?.to_owned();
        let parts: Vec<_> = given.split('/').collect();
        if parts.len() != 3 || parts.contains(&"") {
            let detail = format!("The ID is {given:?}. It must be SCOPE/RESOURCE_ID/IDENTITY_ID.");
            return Err(Error::new("Invalid import ID", detail));
        }
        ["scope", "resource_id", "identity_id"].into_iter().zip(parts).for_each(|(name, part)| call.set(name, part));
        Ok(())
    }
}

pub(super) fn definitions() -> DataSource<Client> {
    let role = Block::new([
        string("name").computed().doc("The role's name in an assignment."),
        string("display_name").computed().doc("Its name on the web site."),
        string("identifier").computed().doc("Its name, after that of its scope."),
        string("description").computed().doc("What it may do."),
        string("scope").computed().doc("Its family."),
        integer("allow_permissions").computed().doc("The bits that it allows."),
        integer("deny_permissions").computed().doc("The bits that it denies."),
    ]);
    let fields = Block::new([scope(), block_set("definitions", role).computed().as_attribute().doc("The roles.")]);
    DataSource::new("The roles of one family.", fields, Definitions).timeout(Duration::from_mins(5))
}

struct Definitions;

#[async_trait]
impl Lookup<Client> for Definitions {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (roles, scope) = (client.list(&DEFINITIONS.of(call.values())?).await?, call.required("scope")?);
        if roles.is_empty() {
            return Err(not_found("roles in the scope", scope).at("scope"));
        }
        call.set("id", format!("secroledefs-{scope}"));
        Ok(json!({"definitions": roles}))
    }
}
