//! `azurerm_monitor_data_collection_rule`.

mod destinations;
mod sources;

use tfkeel_sdk::prelude::*;

use super::{COLLECTION_VERSION, description};
use crate::{
    Client,
    arm::{
        self, Arm, Steps,
        fields::{self, Identities},
        ids,
    },
};

static ARM: Arm = Arm::new(&ids::DATA_COLLECTION_RULE, COLLECTION_VERSION);

fn text(name: &'static str) -> Field {
    string(name).required().not_empty()
}

fn texts(name: &'static str) -> Field {
    string_list(name).required().at_least(1).not_empty()
}

fn data_flow() -> Field {
    let flow = Block::new([
        texts("streams").example("Microsoft-Syslog").example("Microsoft-Perf").doc("The streams that flow."),
        texts("destinations").doc("The names of the destinations that get them."),
        string("transform_kql").doc("A query that transforms each record."),
        string("built_in_transform").doc("One of Azure's own transformations."),
        string("output_stream").doc("The stream that results, if its columns are others."),
    ]);
    blocks("data_flow", flow).required().at("dataFlows").doc("Which streams go to which destinations.")
}

fn stream_declaration() -> Field {
    let column = Block::new([
        text("name").doc("The column's name."),
        string("type")
            .required()
            .one_of(&["string", "int", "long", "real", "boolean", "datetime", "dynamic"])
            .doc("Its type."),
    ]);
    let stream = Block::new([
        text("stream_name").example("Custom-One").example("Custom-Two").doc("A name that starts with `Custom-`."),
        blocks("column", column).required().key(&["name"]).at("columns").doc("The columns."),
    ]);
    block_set("stream_declaration", stream)
        .key(&["stream_name"])
        .at("streamDeclarations")
        .sent_as(codec::keyed_by("streamName"))
        .doc("Streams of your own.")
}

pub(super) fn resource() -> Resource<Client> {
    let properties = [
        description(),
        string("data_collection_endpoint_id")
            .format(ids::DATA_COLLECTION_ENDPOINT.format())
            .doc("The endpoint through which the data comes."),
        string("immutable_id").computed().doc("The ID by which senders name it, which no other rule ever has."),
        sources::field(),
        stream_declaration(),
        destinations::field(),
        data_flow(),
    ];
    let kind = string("kind")
        .one_of(&["Linux", "Windows", "AgentDirectToStore", "WorkspaceTransforms"])
        .exempt(Law::Specification, "Its open list of kinds lacks two that upstream offers.")
        .replaces_if(|old, _| !old.is_zero())
        .doc("What it is for, which limits its sources and destinations. Once it is set, a change replaces the rule.");
    let fields = fields::located(fields::name())
        .and([kind, fields::identity(Identities::SystemOrUser)])
        .and(under("properties", properties))
        .constant("identity.type", "None");
    arm::resource("Says which logs and metrics are collected, how they are changed, and where they go.", fields, Rule)
}

struct Rule;

#[async_trait]
impl Steps for Rule {
    fn arm(&self) -> &Arm {
        &ARM
    }

    /// A rule is written whole, so what has gone is left out, as it would be from a new one.
    async fn update(&self, client: &Client, call: &mut Call, id: &str, live: Json, mut wanted: Json) -> Result<()> {
        for at in ["properties.dataSources", "properties.destinations", "properties"] {
            if let Some(Json::Object(parts)) = wanted.at_mut(at) {
                parts.retain(|_, part| *part != json!([]) && *part != json!({}));
            }
        }
        ARM.update(client, call, id, live, wanted).await
    }
}
