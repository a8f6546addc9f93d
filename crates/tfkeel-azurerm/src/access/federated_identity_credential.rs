//! `azurerm_federated_identity_credential`.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
};

const IDENTITY: &str = "user_assigned_identity_id";

static ARM: Arm = Arm::new(&ids::FEDERATED_CREDENTIAL, "2024-11-30")
    .child_of(IDENTITY, &ids::USER_ASSIGNED_IDENTITY)
    .queued_by_parent();

pub(super) fn resource() -> Resource<Client> {
    let properties = [
        string("issuer")
            .required()
            .example("https://one.example.test")
            .example("https://two.example.test")
            .doc("The URL of whoever issues the outside tokens."),
        string("subject")
            .required()
            .doc("The subject of those tokens, such as `system:serviceaccount:NAMESPACE:NAME`."),
        string_list("audience")
            .required()
            .at_least(1)
            .at_most(1)
            .at("audiences")
            .doc("The one audience of those tokens, usually `api://AzureADTokenExchange`."),
    ];
    let fields = Block::new([
        fields::name(),
        fields::parent_id(IDENTITY, &ids::USER_ASSIGNED_IDENTITY)
            .optional_computed()
            .refers_to("azurerm_user_assigned_identity", "id")
            .doc("The identity that the outside tokens can be exchanged for."),
        fields::resource_group_name()
            .optional_computed()
            .updates_in_place()
            .local()
            .deprecated("The identity's ID names the group. Remove it.")
            .doc("The identity's resource group."),
    ]);
    let fields = fields
        .and(under("properties", properties))
        .formerly("parent_id", IDENTITY)
        .at_least_one_of(&[IDENTITY, "parent_id"]);
    arm::resource("Lets a workload sign in as a managed identity with a token from another issuer.", fields, Credential)
}

struct Credential;

#[async_trait]
impl Steps for Credential {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn complete(&self, _client: &Client, call: &mut Call, id: &str, _document: &mut Json) -> Result<()> {
        let group = ARM.kind.parse(id)?.get("resource_group_name").unwrap_or_default();
        for (name, value) in [(IDENTITY, id::parent(id)), ("parent_id", id::parent(id)), ("resource_group_name", group)]
        {
            if call.text(name).is_none() {
                call.set(name, value);
            }
        }
        Ok(())
    }
}
