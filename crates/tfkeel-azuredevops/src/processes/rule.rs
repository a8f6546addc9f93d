//! `azuredevops_workitemtrackingprocess_rule`.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::fields::{in_type, is_enabled, url};
use crate::{
    client::{Client, Refusal, Route},
    rest::Collection,
    workitems::tracked::{self, Tracked},
};

const RULES: Collection =
    Collection::at(Route::new("_apis/work/processes/{process_id}/workItemTypes/{work_item_type_id}/rules", 2));

// The specification has more of both, which the service refuses.
const CONDITIONS: &[&str] = &[
    "when",
    "whenNot",
    "whenChanged",
    "whenNotChanged",
    "whenWas",
    "whenCurrentUserIsMemberOfGroup",
    "whenCurrentUserIsNotMemberOfGroup",
];
const ACTIONS: &[&str] = &[
    "makeRequired",
    "makeReadOnly",
    "setDefaultValue",
    "setDefaultFromClock",
    "setDefaultFromField",
    "copyValue",
    "copyFromClock",
    "copyFromCurrentUser",
    "copyFromField",
    "setValueToEmpty",
    "copyFromServerClock",
    "copyFromServerCurrentUser",
    "hideTargetField",
    "disallowValue",
];

/// A kind of condition or action, which earlier api-versions return after a `$`.
fn kind(name: &'static str, words: &'static [&'static str]) -> Field {
    let bare = Codec::new(Ok, |sent| sent.as_str().map(|word| word.trim_start_matches('$').into()));
    string(name).required().one_of(words).sent_as(bare)
}

pub(super) fn resource() -> Resource<Client> {
    let field = |name| string(name).example("System.State").example("System.Title");
    let condition = Block::new([
        kind("condition_type", CONDITIONS).doc("What is tested."),
        field("field").needed().doc("The reference name of the field that is tested."),
        string("value").doc("What the field is compared with, or the group's ID."),
    ]);
    let action = Block::new([
        kind("action_type", ACTIONS).doc("What is done."),
        field("target_field").required().doc("The reference name of the field that it is done to."),
        string("value").doc("The value, or the field that it is taken from."),
    ]);
    let fields = in_type("work_item_type_id").and([
        string("name").required().format(&format::NOT_BLANK).doc("The rule's name."),
        is_enabled().doc("Whether the rule applies."),
        block_set("condition", condition).required().at_least(1).at("conditions").doc("What must hold."),
        block_set("action", action).required().at_least(1).at("actions").doc("What happens when all conditions hold."),
        url(),
    ]);
    tracked::resource("A rule of a work item type.", fields, Rule)
}

struct Rule;

#[async_trait]
impl Tracked for Rule {
    const IMPORT: &'static str = "PROCESS_ID/WORK_ITEM_TYPE_ID/ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&RULES.item(values)?).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (id, _) = RULES.create(client, call.values(), call.body()?).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let mut body = call.body()?;
        body.put("id", call.id()?);
        RULES.update(client, call.values(), live, body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&RULES.item(values)?).await
    }
}
