//! `azurerm_role_assignment`.
//!
//! The ID of one that is delegated across tenants ends in `|` and the tenant, which Azure takes as a parameter.

use tfkeel_azure::Request;
use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::{role_definition, role_lookup};
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
    client::SUBSCRIPTIONS_VERSION,
};

static ARM: Arm = Arm::new(&ids::ROLE_ASSIGNMENT, "2022-04-01");

/// Azure answers with the ID as it is seen from the assignment's scope, whichever scope it was given with.
static ROLE: Format = Format::new(
    "the ID of a role definition",
    |text| ids::ROLE_DEFINITION.matches(text) || (format::UUID.accepts)(text),
    &[
        "/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7",
        "/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c",
    ],
)
.same_if(|a, b| id::same(id::name(a), id::name(b)));

static PRINCIPAL: Format = Format::new("an object ID", format::NOT_BLANK.accepts, format::UUID.examples).any_case();

pub(super) fn resource() -> Resource<Client> {
    let properties = [
        string("role_definition_id").optional_computed().format(&ROLE).doc("The role, by its ID."),
        string("principal_id")
            .required()
            .format(&PRINCIPAL)
            .doc("The user, group or service principal that gets the role."),
        string("principal_type")
            .optional_computed()
            .one_of(&["User", "Group", "ServicePrincipal"])
            .doc("What the principal is. With it, Azure need not find the principal first."),
        string("delegated_managed_identity_resource_id")
            .format(&id::ANY)
            .doc("The resource whose managed identity the principal is, for a delegation across tenants."),
        string("description").always_sent().doc("A description."),
        string("condition").doc("A condition that limits the role."),
        string("condition_version")
            .optional_computed()
            .one_of(&["1.0", "2.0"])
            .requires(&["condition"])
            .doc("The condition's syntax; by default `2.0`."),
    ];
    let fields = Block::new([
        fields::name().optional_computed().format(&format::UUID).doc("A UUID; by default a random one."),
        fields::id_part("scope")
            .format(&id::ANY)
            .refers_to("azurerm_resource_group", "id")
            .doc("The ID of what the role applies to."),
        string("role_definition_name")
            .optional_computed()
            .replaces()
            .not_sent()
            .format(&format::ANY_CASE)
            .example("Reader")
            .example("Contributor")
            .doc("The role, by its name."),
        boolean("skip_service_principal_aad_check")
            .optional_computed()
            .local()
            .doc("Whether to take the principal for a service principal, which may be too new for Azure to find."),
    ]);
    let fields = fields
        .and(under("properties", properties.map(Field::replaces)))
        .exactly_one_of(&["role_definition_id", "role_definition_name"]);
    arm::resource("A role, given to a principal within a scope.", fields, Assignment)
}

/// The ID in Azure, and the tenant of a delegation.
fn split(id: &str) -> (&str, Option<&str>) {
    id.rsplit_once('|')
        .filter(|(_, tenant)| !tenant.contains('/'))
        .map_or((id, None), |(id, tenant)| (id, Some(tenant)))
}

fn request(client: &Client, method: Method, id: &str) -> Result<Request> {
    let (id, tenant) = split(id);
    let mut request = client.request(method, id, ARM.version)?;
    request.url.query_pairs_mut().extend_pairs(tenant.map(|tenant| ("tenantId", tenant)));
    Ok(request)
}

struct Assignment;

#[async_trait]
impl Steps for Assignment {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn id(&self, client: &Client, call: &mut Call) -> Result<String> {
        if call.text("name").is_none() {
            call.set("name", uuid::Uuid::new_v4().to_string());
        }
        let id = ARM.id(client, call)?;
        if call.text("delegated_managed_identity_resource_id").is_none() {
            return Ok(id);
        }
        let own = ids::SUBSCRIPTION.build(&[client.subscription_id()])?;
        match client.existing(&own, SUBSCRIPTIONS_VERSION).await?.text("tenantId") {
            Some(tenant) => Ok(format!("{id}|{tenant}")),
            None => {
                Err(Error::new("Unexpected reply", format!("Azure did not say which tenant {own} is in. Try again.")))
            }
        }
    }

    async fn fetch(&self, client: &Client, _call: &Call, id: &str) -> Result<Option<Json>> {
        Ok(client.find(request(client, Method::GET, id)?).await?)
    }

    async fn complete(&self, client: &Client, _call: &mut Call, _id: &str, document: &mut Json) -> Result<()> {
        let role = document.text("properties.roleDefinitionId").filter(|role| ids::ROLE_DEFINITION.matches(role));
        let Some(role) = role else { return Ok(()) };
        let definition = match client.find(client.request(Method::GET, role, role_definition::ARM.version)?).await {
            // A role on one resource need not let its holder read the definitions above it.
            Err(refusal) if refusal.is_forbidden() => None,
            found => found?,
        };
        document.put("roleDefinitionName", definition.unwrap_or_default().take_at("properties.roleName"));
        Ok(())
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        if self.fetch(client, call, id).await?.is_some() {
            return Err(arm::already_exists(ARM.kind.noun(), id));
        }
        if let Some(name) = call.text("role_definition_name") {
            let role = role_lookup::named(client, call.required("scope")?, name, "role_definition_name").await?;
            body.put("properties.roleDefinitionId", role.text("id"));
        }
        if call.text("condition").is_some() && call.text("condition_version").is_none() {
            body.put("properties.conditionVersion", "2.0");
        }
        if call.flag("skip_service_principal_aad_check") && call.text("principal_type").is_none() {
            body.put("properties.principalType", "ServicePrincipal");
        }
        let made = ARM.put_new(client, call, split(id).0, &body).await;
        if call.text("id").is_some() {
            call.set("id", id);
        }
        made?;
        client.note_role(call.required("principal_id")?).await;
        Ok(())
    }

    /// Every argument that Azure holds replaces.
    async fn update(&self, _client: &Client, _call: &mut Call, _id: &str, _live: Json, _wanted: Json) -> Result<()> {
        Ok(())
    }

    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        client.remove(request(client, Method::DELETE, id)?).await?;
        client.note_remedy("RoleDefinitionHasAssignments");
        Ok(())
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        ARM.import(call)?;
        let name = split(call.required("name")?).0.to_owned();
        call.set("name", name);
        Ok(())
    }
}
