//! Writing a work item. Each write is a JSON patch, which must not arrive twice.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use super::{
    extra_fields::{entries, is_result_of, value_of, warn_of_kept_values},
    tracked::{IN_PROJECT, Tracked, create_another, gone},
};
use crate::client::{Client, LAG, Method, Refusal, Route, malformed, spelling};

const ITEMS: Route = Route::new("{project_id}/_apis/wit/workitems", 3);
const ITEM: Route = Route::new("{project_id}/_apis/wit/workitems/{id}", 3);
const SEARCH: Route = Route::new("{project_id}/_apis/wit/wiql", 2);

const TO_PARENT: &str = "System.LinkTypes.Hierarchy-Reverse";

/// The operations that turn the `live` item into the `wanted` one.
fn operations(client: &Client, call: &Call, live: &Json, wanted: &Json) -> Vec<Json> {
    let changed = entries(wanted.at("fields")).filter_map(|(name, value)| {
        let held = value_of(live.at("fields"), name);
        let path = format!("/fields/{}", name.replace('~', "~0").replace('/', "~1"));
        match (held, value) {
            _ if held == value || is_result_of(held, value) => None,
            (_, Json::Null) => Some(json!({"op": "remove", "path": path})),
            (Json::Null, _) => Some(json!({"op": "add", "path": path, "value": value})),
            // To add tags would keep the earlier ones.
            _ => Some(json!({"op": "replace", "path": path, "value": value})),
        }
    });
    let mut operations: Vec<Json> = changed.collect();

    let parent = call.values().at("parent_id").as_i64().filter(|id| *id > 0);
    if call.changed("parent_id") && live.at(r"fields.System\.Parent").as_i64() != parent {
        let earlier = live.items("relations").iter().position(|link| link.text("rel") == Some(TO_PARENT));
        if let Some(index) = earlier {
            // In another revision, the index may be that of another link.
            operations.insert(0, json!({"op": "test", "path": "/rev", "value": live.at("rev")}));
            operations.push(json!({"op": "remove", "path": format!("/relations/{index}")}));
        }
        operations.extend(parent.map(|id| {
            let url = format!("{}/_apis/wit/workItems/{id}", client.configured_url.trim_end_matches('/'));
            json!({"op": "add", "path": "/relations/-", "value": {"rel": TO_PARENT, "url": url}})
        }));
    }
    operations
}

/// The IDs of the items that this identity has made with the same type and title.
async fn namesakes(client: &Client, values: &Value) -> Result<Vec<String>> {
    let [kind, title] = ["type", "title"].map(|name| values.text(name).unwrap_or_default().replace('\'', "''"));
    let query = format!(
        "select [System.Id] from WorkItems where [System.TeamProject] = @project and [System.CreatedBy] = @me \
         and [System.WorkItemType] = '{kind}' and [System.Title] = '{title}'"
    );
    let address = SEARCH.of(values)?;
    let found = client.send(Method::POST, &address, &json!({"query": query})).await?;
    let ids = found.at("workItems").as_array().and_then(|items| items.iter().map(|it| spelling(it.at("id"))).collect());
    ids.ok_or_else(|| malformed(address.path(), "a list of work items"))
}

/// Whether the item may no longer be as the refused patch took it to be.
fn needs_another_look(refusal: &Refusal) -> bool {
    refusal.may_have_taken_effect || refusal.is_conflict() || refusal.is_stale()
}

pub(super) struct WorkItem;

#[async_trait]
impl Tracked for WorkItem {
    const IMPORT: &'static str = IN_PROJECT;

    // After a lost reply, a new item is known by its title.
    fn queue(&self, values: &Value) -> Option<String> {
        Some(format!("the work item {:?} of {}", values.text("title")?, values.text("project_id")?))
    }

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&ITEM.of(values)?.query("$expand", "all")).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let address = ITEMS.of(call.values())?.join(&format!("${}", call.required("type")?))?;
        let patch = operations(client, call, &Json::Null, &call.body()?).into();
        let post = || client.json_patch_once(Method::POST, &address, &patch);
        let id = create_another("the work item", post, || namesakes(client, call.values())).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        warn_of_kept_values(call, live);
        let (address, mut live, mut backoff) = (ITEM.of(call.values())?, live.clone(), Backoff::default());
        loop {
            let patch = operations(client, call, &live, &call.updated(&live)?);
            if patch.is_empty() {
                return Ok(());
            }
            match client.json_patch_once(Method::PATCH, &address, &patch.into()).await {
                Err(refusal) if needs_another_look(&refusal) && backoff.elapsed() < LAG => {
                    backoff.pause("the work item to take the change").await?;
                    live = self.find(client, call.values()).await?.ok_or_else(gone)?;
                }
                written => return Ok(written.map(drop)?),
            }
        }
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&ITEM.of(values)?).await
    }
}
