//! `azuredevops_feed_permission`.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::{
    client::{Area, Client, LAG, Method, Refusal, Route, unless_missing},
    graph::{
        identity::{self, Identity},
        subject::{needed, says},
    },
    rest::{already_exists, claim, import_parts, path_of},
};

const ROLES: Route = Route::new("{project_id?}/_apis/packaging/feeds/{feed_id}/permissions", 1).in_area(Area::FEEDS);
const IN_PROJECT: &[&str] = &["project_id", "feed_id", "identity_descriptor"];
const IMPORT_FORM: &str = "[PROJECT/]FEED-ID/DESCRIPTOR";

pub(super) fn resource() -> Resource<Client> {
    let fields = super::parent().and([
        string("identity_descriptor")
            .required()
            .replaces()
            .format(&format::NOT_BLANK)
            .unmapped()
            .refers_to("azuredevops_group", "descriptor")
            .doc("The descriptor of the user, group or service principal."),
        string("role").required().one_of(&["reader", "collaborator", "contributor", "administrator"]).doc("The role."),
        string("display_name")
            .format(&format::NOT_BLANK)
            .never_returned()
            .doc("A name that is sent with the role. The service shows the identity's own."),
        string("identity_id").computed().unmapped().doc("The identity's ID."),
    ]);
    Resource::new("A role in a feed.", fields, Permission)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(|state| path_of(state, IN_PROJECT))
        .import_form(IMPORT_FORM)
        .tried_with("project_id", super::A_PROJECT)
}

async fn find_holder(client: &Client, call: &Call) -> Result<Option<Identity>> {
    let descriptor = call.required("identity_descriptor")?;
    Ok(identity::of_subjects(client, &[descriptor]).await?.remove(descriptor))
}

async fn holder(client: &Client, call: &Call) -> Result<Identity> {
    let descriptor = call.required("identity_descriptor")?;
    find_holder(client, call).await?.ok_or_else(|| identity::unknown(descriptor).at("identity_descriptor"))
}

/// The role that was given to `holder` in the feed itself.
async fn own_role(client: &Client, call: &Call, holder: &Identity) -> Result<Option<Json>, Refusal> {
    let roles = client.list(&ROLES.of(call.values())?).await?;
    for role in roles.into_iter().filter(|role| !role.flag("isInheritedRole") && !says(role, "role", "none")) {
        if needed(&role, "identityDescriptor")?.eq_ignore_ascii_case(&holder.descriptor) {
            return Ok(Some(role));
        }
    }
    Ok(None)
}

async fn assign(client: &Client, call: &Call, holder: &Identity, mut role: Json) -> Result<Json, Refusal> {
    role.put("identityDescriptor", holder.descriptor.as_str());
    role.put("identityId", holder.id.as_str());
    client.send(Method::PATCH, &ROLES.of(call.values())?, &json!([role])).await
}

/// Waits until the feed shows the planned role, or is past lagging behind it.
async fn catch_up(client: &Client, call: &Call, holder: &Identity) -> Result<Json> {
    let (wanted, mut backoff) = (call.required("role")?, Backoff::default());
    loop {
        let role = unless_missing(own_role(client, call, holder).await)?.flatten().unwrap_or(json!({}));
        if says(&role, "role", wanted) || backoff.elapsed() >= LAG {
            return Ok(role);
        }
        backoff.pause("the feed to show the role").await?;
    }
}

struct Permission;

#[async_trait]
impl Lifecycle<Client> for Permission {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let holder = holder(client, call).await?;
        let turn = client.locks.hold([ROLES.of(call.values())?.path()]).await?;
        if own_role(client, call, &holder).await?.is_some() {
            return Err(already_exists("role in the feed", &path_of(call.values(), IN_PROJECT).unwrap_or_default()));
        }
        call.set("identity_id", holder.id.as_str());
        let written = assign(client, call, &holder, call.body()?).await;
        claim(call, format!("fp-{}", holder.id), written)?;
        drop(turn);
        catch_up(client, call, &holder).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Some(holder) = find_holder(client, call).await? else { return Ok(None) };
        call.set("identity_id", holder.id.as_str());
        Ok(unless_missing(own_role(client, call, &holder).await)?.flatten())
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let holder = holder(client, call).await?;
        let turn = client.locks.hold([ROLES.of(call.values())?.path()]).await?;
        assign(client, call, &holder, call.body()?).await?;
        drop(turn);
        catch_up(client, call, &holder).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let Some(holder) = find_holder(client, call).await? else { return Ok(()) };
        let _turn = client.locks.hold([ROLES.of(call.values())?.path()]).await?;
        unless_missing(assign(client, call, &holder, json!({"role": "none"})).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_parts(client, call, &[&["feed_id", "identity_descriptor"], IN_PROJECT], IMPORT_FORM).await
    }
}
