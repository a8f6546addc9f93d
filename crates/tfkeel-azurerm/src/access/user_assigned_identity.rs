//! `azurerm_user_assigned_identity`, and its data source.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{self, Arm, fields, id, ids},
};

static ARM: Arm = Arm::new(&ids::USER_ASSIGNED_IDENTITY, "2024-11-30").patched();

const SCOPE: &str = "properties.isolationScope";

fn principal() -> impl Iterator<Item = Field> {
    let properties = [
        string("client_id").computed().doc("The ID of its application."),
        string("principal_id").computed().doc("The ID of its service principal."),
        string("tenant_id").computed().doc("Its tenant."),
    ];
    under("properties", properties)
}

pub(super) fn resource() -> Resource<Client> {
    let properties = [string("isolation_scope")
        .one_of(&["Regional"])
        .when_removed("None")
        .read_by(|reply, _| reply.text(SCOPE).filter(|scope| !scope.eq_ignore_ascii_case("None")).map(Json::from))
        .doc("`Regional` lets only resources in the identity's own region use it.")];
    let fields =
        fields::located(fields::name()).and(under("properties", properties)).and(principal()).constant(SCOPE, "None");
    arm::resource("A managed identity that several resources can share.", fields, ARM).upgrade(id::respell)
}

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        fields::name().length(3, 128).refers_to("azurerm_user_assigned_identity", "name"),
        fields::resource_group_name(),
        fields::location().computed(),
        fields::tags().computed(),
        string("isolation_scope").computed().at(SCOPE).doc("`Regional` if only its own region can use it, or `None`."),
    ]);
    arm::data_source("An existing user-assigned identity.", fields.and(principal()), ARM)
}
