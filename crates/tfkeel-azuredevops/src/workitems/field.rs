//! `azuredevops_workitemtracking_field`.

use tfkeel_sdk::prelude::*;

use super::tracked::{self, Tracked, id_at};
use crate::{
    client::{Client, Method, Refusal, Route},
    fields::NAME,
    rest::{already_exists, claim, create_unique},
};

const FIELDS: Route = Route::new("_apis/wit/fields", 3);
const FIELD: Route = Route::new("_apis/wit/fields/{id}", 3);

const TYPES: &[&str] = &[
    "string",
    "integer",
    "dateTime",
    "plainText",
    "html",
    "treePath",
    "history",
    "double",
    "guid",
    "boolean",
    "identity",
];

static REFERENCE_NAME: Format = Format::new(
    r#"from 1 to 128 characters, and none of ,;~:/\*|?"&%$!+=()[]{}<>-"#,
    |name| {
        let has_forbidden = name.contains(|letter| r#",;~:/\*|?"&%$!+=()[]{}<>-"#.contains(letter));
        !name.trim().is_empty() && name.chars().count() <= 128 && !has_forbidden
    },
    &["Custom.Cost${n}", "Custom.Risk${n}"],
)
.any_case();

pub(super) fn resource() -> Resource<Client> {
    let operation = Block::new([
        string("name").computed().doc("The operator as users see it."),
        string("reference_name").computed().doc("The operator's reference name."),
    ]);
    let fields = Block::new([
        string("name").required().replaces().format(&NAME).doc("The name that users see."),
        string("reference_name").required().replaces().format(&REFERENCE_NAME).doc("Its name in queries and the API."),
        string("type").required().replaces().one_of(TYPES).read_by(read_type).doc("What it holds."),
        string("description").replaces().doc("What the field is for."),
        string("usage")
            .default("workItem")
            .replaces()
            .one_of(&["none", "workItem", "workItemLink", "tree", "workItemTypeExtension"])
            .doc("What has the field."),
        boolean("read_only").default(false).replaces().doc("Whether its value cannot be changed."),
        string("picklist_id")
            .replaces()
            .format(&format::UUID)
            .refers_to("azuredevops_workitemtrackingprocess_list", "id")
            .doc("The ID of the list from which its value is picked."),
        boolean("is_picklist_suggested")
            .optional_computed()
            .example(false)
            .doc("Whether other values are allowed too. The service takes this from the list's `is_suggested`."),
        boolean("is_locked").default(false).doc("Whether its definition is locked against edits."),
        boolean("restore")
            .write_only("reference_name")
            .not_sent()
            .doc("Whether a deleted field of this reference name is brought back, with its values, if there is one."),
        boolean("can_sort_by").computed().doc("Whether a query can sort by it."),
        boolean("is_queryable").computed().doc("Whether a query can filter by it."),
        boolean("is_identity").computed().doc("Whether it holds a user or group."),
        boolean("is_picklist").computed().doc("Whether its value is picked from a list."),
        blocks("supported_operations", operation).computed().doc("The operators that a query can use on it."),
        string("url").computed().doc("Its address in the API."),
    ]);
    tracked::resource("A field that the organization's work item types can have.", fields, Definition)
        .replacing_loses("the value that each work item has in it")
}

/// The service has an identity as a string with a flag.
fn read_type(field: &Json, held: &Value) -> Option<Json> {
    let is_identity = field.at("isIdentity").as_bool().unwrap_or(held.text("type") == Some("identity"));
    if is_identity { Some("identity".into()) } else { field.text("type").map(Json::from) }
}

/// An argument, and the value that `field` has instead, for which every later plan would replace it.
fn fixed_difference(call: &Call, field: &Json) -> Option<(&'static str, Json)> {
    let held = [
        ("name", field.at("name").clone()),
        ("type", read_type(field, call.values()).into()),
        ("description", field.text("description").into()),
        ("usage", field.at("usage").clone()),
        ("read_only", field.at("readOnly").clone()),
        ("picklist_id", field.at("picklistId").clone()),
    ];
    held.into_iter().find(|(name, found)| {
        let wanted = call.values().at(name).to_json();
        !found.is_null() && !(NAME.same)(&found.to_string(), &wanted.to_string())
    })
}

struct Definition;

impl Definition {
    /// Brings back a deleted field, and says whether there was one.
    async fn restore(&self, client: &Client, call: &mut Call) -> Result<bool> {
        let name = call.required("reference_name")?.to_owned();
        let address = FIELDS.fixed()?.join(&name)?;
        if client.find(&address).await?.is_some() {
            return Err(already_exists("field", &name));
        }
        let restored = match client.send(Method::PATCH, &address, &json!({"isDeleted": false})).await {
            Err(refusal) if refusal.is_missing() => return Ok(false),
            written => claim(call, name, written)?,
        };
        if let Some((attribute, found)) = fixed_difference(call, &restored) {
            client.delete(&address).await?;
            call.discarded();
            let detail = format!(
                "The deleted field's {attribute} is {found}, which cannot be changed, so it stays deleted. \
                 Set {attribute} to that, or remove `restore`."
            );
            return Err(Error::new("The field cannot be restored", detail).at(attribute));
        }
        self.update(client, call, &restored).await.map(|()| true)
    }
}

#[async_trait]
impl Tracked for Definition {
    const IMPORT: &'static str = "ID";

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&FIELD.of(values)?).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        if call.flag("restore") && self.restore(client, call).await? {
            return Ok(());
        }
        let (name, fields) = (call.required("reference_name")?, FIELDS.fixed()?);
        let own = fields.clone().join(name)?;
        let find = || async { Ok(client.find(&own).await?.map(|_| name.to_owned())) };
        let what = format!("the field {name:?}");
        let id = create_unique(client, &what, (&fields, &call.body()?), find, id_at("referenceName")).await?;
        call.created(id);
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()> {
        let is_suggested = call.config().at("is_picklist_suggested").as_bool();
        if is_suggested.is_some_and(|wanted| wanted != live.flag("isPicklistSuggested")) {
            let detail = "The service takes it from the field's list. Set `is_suggested` there, and remove this one.";
            call.warn("is_picklist_suggested cannot be changed", detail);
        }
        if call.flag("is_locked") != live.flag("isLocked") {
            client.send(Method::PATCH, &FIELD.of(call.values())?, &json!({"isLocked": call.flag("is_locked")})).await?;
        }
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&FIELD.of(values)?).await
    }
}
