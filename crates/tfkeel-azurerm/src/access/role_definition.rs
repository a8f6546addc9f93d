//! `azurerm_role_definition`.
//!
//! Azure does not say at which scope a role was written, so its `id` is the resource's ID, `|` and the scope.

use tfkeel_sdk::{prelude::*, transport::http::Method};

use crate::{
    Client,
    arm::{Arm, fields, id, ids},
};

pub(super) static ARM: Arm = Arm::new(&ids::ROLE_DEFINITION, "2022-05-01-preview");

/// The refusal to assign a role that Azure does not know, or not yet.
pub(super) const UNKNOWN_ROLE: &str = "RoleDefinitionDoesNotExist";
const ASSIGNABLE: &str = "assignable_scopes";
const SENT_ASSIGNABLE: &str = "properties.assignableScopes";

static SCOPE: Format = Format::new(
    "the ID of a management group, a subscription or something in one",
    |text| id::is_scope(text) && (subscription_of(text).is_some() || ids::MANAGEMENT_GROUP.matches(text)),
    id::ANY.examples,
)
.same_if(id::same);

/// Azure takes a scope without its first slash too.
pub(super) static ANY_SCOPE: Format = Format::new(
    id::ANY.expects,
    |text| id::is_scope(text) || !text.is_empty() && id::is_scope(&format!("/{text}")),
    id::ANY.examples,
)
.same_if(|a, b| id::same(a.trim_start_matches('/'), b.trim_start_matches('/')));

pub(super) fn permissions() -> Block {
    let lists = [
        string_list("actions").doc("The management operations that it allows."),
        string_list("not_actions").doc("The operations that are taken out of `actions`."),
        string_set("data_actions").doc("The operations on data that it allows."),
        string_set("not_data_actions").doc("The operations that are taken out of `data_actions`."),
    ];
    Block::new(lists.map(Field::always_sent))
}

pub(super) fn resource() -> Resource<Client> {
    let properties = [
        string("name").required().not_empty().at("roleName").doc("The name, which no other role of the tenant has."),
        string("description").always_sent().doc("A description."),
        blocks("permissions", permissions()).always_sent().doc("What the role allows."),
        string_list(ASSIGNABLE)
            .optional_computed()
            .unordered()
            .format(&ANY_SCOPE)
            .doc("Where it can be assigned; by default `scope`."),
    ];
    let fields = Block::new([
        fields::id_part("role_definition_id")
            .optional_computed()
            .format(&format::UUID)
            .doc("A UUID; by default a random one."),
        fields::id_part("scope")
            .format(&SCOPE)
            .refers_to("azurerm_resource_group", "id")
            .doc("The ID of what the role is defined at."),
        string("role_definition_resource_id").computed().unmapped().doc("The ID by which the role is assigned."),
    ]);
    let fields = fields.and(under("properties", properties)).constant("properties.type", "CustomRole");
    Resource::new("A custom role.", fields, Definition).timeouts(Timeouts::minutes(30, 5, 60, 30)).upgrade(append_scope)
}

fn append_scope(state: &mut Json) {
    if let Some((id, scope)) = state.text("id").filter(|id| !id.contains('|')).zip(state.text("scope")) {
        state.put("id", format!("{id}|{scope}"));
    }
}

fn subscription_of(scope: &str) -> Option<&str> {
    let end = scope.match_indices('/').nth(2).map_or(scope.len(), |slash| slash.0);
    scope.get(..end).filter(|start| ids::SUBSCRIPTION.matches(start))
}

/// The resource's ID and the scope in an `id`.
fn split(id: &str) -> Result<(&str, &str)> {
    let parts = id.split_once('|').filter(|(role, scope)| ARM.kind.matches(role) && (SCOPE.accepts)(scope));
    parts.ok_or_else(|| {
        let detail = format!("{id:?} must have the form {}|{{scope}}.", ARM.kind.template());
        Error::new("Invalid role definition ID", detail)
    })
}

/// The route of the role in the state.
fn route(call: &Call) -> Result<String> {
    let (role, scope) = split(call.id()?)?;
    ARM.kind.build(&[scope, id::name(role)])
}

/// Sets the attributes that the `id` holds, where the state lacks them.
fn describe(call: &mut Call) -> Result<()> {
    let id = call.id()?.to_owned();
    let (role, scope) = split(&id)?;
    for (name, value) in
        [("role_definition_resource_id", role), ("role_definition_id", id::name(role)), ("scope", scope)]
    {
        if call.text(name).is_none() {
            call.set(name, value);
        }
    }
    Ok(())
}

fn default_to_scope(call: &Call, body: &mut Json) -> Result<()> {
    if body.items(SENT_ASSIGNABLE).is_empty() {
        body.put(SENT_ASSIGNABLE, json!([call.required("scope")?]));
    }
    Ok(())
}

/// Whether a read shows what Azure answered to a write.
fn shows(read: &Json, written: &Json) -> bool {
    let paths = ["properties.roleName", "properties.description", "properties.permissions", SENT_ASSIGNABLE];
    paths.iter().all(|path| written.at(path).is_null() || read.at(path) == written.at(path))
}

struct Definition;

#[async_trait]
impl Lifecycle<Client> for Definition {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        if call.text("role_definition_id").is_none() {
            call.set("role_definition_id", uuid::Uuid::new_v4().to_string());
        }
        let (route, scope) = (ARM.id(client, call)?, call.required("scope")?);
        // Azure names a role from its subscription, or else from the tenant's root.
        let role = ARM.kind.build(&[subscription_of(scope).unwrap_or("/"), id::name(&route)])?;
        let id = format!("{}|{scope}", id::canonical(&role));
        let mut body = call.body()?;
        default_to_scope(call, &mut body)?;
        if client.get(&route, ARM.version).await?.is_some() {
            return Err(crate::arm::already_exists(ARM.kind.noun(), &id));
        }
        let made = ARM.put_new(client, call, &route, &body).await;
        call.set("id", id);
        describe(call).and(made)?;
        client.note_remedy(UNKNOWN_ROLE);
        ARM.once_visible(&route, || client.get(&route, ARM.version)).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        describe(call)?;
        client.get(&route(call)?, ARM.version).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let route = route(call)?;
        let live = client.get(&route, ARM.version).await?.ok_or_else(|| ARM.missing(&route))?;
        let mut wanted = json!({"properties": call.updated(&live)?.take_at("properties")});
        default_to_scope(call, &mut wanted)?;
        let reply = client.send(client.request(Method::PUT, &route, ARM.version)?.json(&wanted)).await?;
        let written = reply.json().unwrap_or_default();
        client.note_remedy(UNKNOWN_ROLE);
        let is_shown =
            || async { Ok(client.get(&route, ARM.version).await?.is_some_and(|read| shows(&read, &written))) };
        ARM.until_shown(&route, is_shown).await.map(|()| wanted)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        ARM.delete_visibly(client, &route(call)?).await
    }

    /// An empty list stands for the scope, which is what a read then finds.
    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        let (configured, held) = (planning.config.get(ASSIGNABLE), planning.prior.get(ASSIGNABLE));
        let is_scope =
            |only: &Value| only.as_str().zip(planning.prior.text("scope")).is_some_and(|(a, b)| id::same(a, b));
        if !matches!(held.items(), [only] if is_scope(only)) {
            return Ok(());
        }
        if configured.items().iter().all(Value::is_null) && !configured.is_unknown() {
            planning.planned.set(ASSIGNABLE, held.clone());
        }
        Ok(())
    }
}
