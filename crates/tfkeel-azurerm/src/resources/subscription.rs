//! `data.azurerm_subscription`.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{self, Arm, Steps, ids},
    client::SUBSCRIPTIONS_VERSION,
};

static ARM: Arm = Arm::new(&ids::SUBSCRIPTION, SUBSCRIPTIONS_VERSION);

pub(super) fn data_source() -> DataSource<Client> {
    let fields = Block::new([
        string("subscription_id")
            .optional_computed()
            .format(&format::UUID)
            .doc("The subscription; by default the provider's."),
        string("display_name").computed().doc("Its name."),
        string("tenant_id").computed().doc("Its tenant."),
        string("state").computed().doc("Its state, such as `Enabled`."),
        string_map("tags").computed().doc("Its tags."),
    ]);
    let policies = [
        string("location_placement_id").computed().doc("What decides the regions that it can use."),
        string("quota_id").computed().doc("The offer that sets its quotas."),
        string("spending_limit").computed().doc("Whether it has a spending limit."),
    ];
    arm::data_source("A subscription.", fields.and(under("subscriptionPolicies", policies)), Subscription)
}

struct Subscription;

#[async_trait]
impl Steps for Subscription {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn id(&self, client: &Client, call: &mut Call) -> Result<String> {
        ids::SUBSCRIPTION.build(&[call.text("subscription_id").unwrap_or(client.subscription_id())])
    }
}
