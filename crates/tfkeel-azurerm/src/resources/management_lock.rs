//! `azurerm_management_lock`.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
};

static ARM: Arm = Arm::new(&ids::MANAGEMENT_LOCK, "2020-05-01");

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        fields::name().length(1, 259),
        fields::id_part("scope")
            .format(&id::ANY)
            .refers_to("azurerm_resource_group", "id")
            .doc("The ID of the subscription, group or resource to lock."),
        string("lock_level")
            .required()
            .replaces()
            .one_of(&["CanNotDelete", "ReadOnly"])
            .at("properties.level")
            .doc("`CanNotDelete` stops deletes, and `ReadOnly` all changes."),
        string("notes").replaces().length(0, 512).at("properties.notes").always_sent().doc("Why the lock is there."),
    ]);
    arm::resource("A lock that keeps everything within a scope from being deleted or changed.", fields, Lock)
}

struct Lock;

#[async_trait]
impl Steps for Lock {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn delete(&self, client: &Client, _call: &mut Call, id: &str) -> Result<()> {
        ARM.delete_visibly(client, id).await?;
        client.note_remedy("ScopeLocked");
        Ok(())
    }
}
