//! What all policies have in common.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Route},
    fields::project_id_or_name,
    rest::{Collection, Steps, Stock, id_in_project, refuse_other_kind},
};

const POLICIES: Collection = Collection::at(Route::new("{project_id}/_apis/policy/configurations", 1)).told_by(&[
    "type.id",
    "settings.scope[0].repositoryId",
    "settings.scope[0].refName",
    "settings.displayName",
    "settings.statusName",
]);

/// A policy of the service's type with this ID.
pub(super) fn resource(doc: &'static str, kind: &'static str, own: Block) -> Resource<Client> {
    let fields = own.constant("type.id", kind).and([
        project_id_or_name(),
        boolean("enabled").default(true).at("isEnabled").doc("Whether it is in force."),
        boolean("blocking").default(true).at("isBlocking").doc("Whether breaking it stops the change."),
    ]);
    Resource::new(doc, fields, Stock(Policy)).import_id(id_in_project).import_form("PROJECT/ID")
}

struct Policy;

#[async_trait]
impl Steps for Policy {
    fn collection(&self) -> &Collection {
        &POLICIES
    }

    /// A scope says "all repositories" or "all branches" with a null.
    async fn amend(&self, _client: &Client, _call: &mut Call, body: &mut Json) -> Result<()> {
        let scopes = body.at_mut("settings.scope").and_then(Json::as_array_mut).into_iter().flatten();
        for scope in scopes.filter(|scope| scope.text("matchKind").is_some()) {
            for key in ["repositoryId", "refName"] {
                let value = scope.take_at(key);
                scope.put(key, value);
            }
        }
        Ok(())
    }

    async fn find(&self, client: &Client, call: &Call) -> Result<Option<Json>> {
        let found = client.find(&POLICIES.item(call.values())?).await?;
        refuse_other_kind(call, found.filter(|policy| !policy.flag("isDeleted")), &["type.id"])
    }
}
