//! `azuredevops_deployment_group`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Route},
    fields::project_id,
    rest::{Collection, Stock, id_in_project},
};

const GROUPS: Collection = Collection::at(Route::new("{project_id}/_apis/distributedtask/deploymentgroups", 1))
    .patching(&["name", "description"])
    .filtered_by("name");

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("name").required().format(&format::NOT_BLANK).doc("The group's name."),
        string("description").default("").always_sent().doc("What the group is for."),
        integer("pool_id")
            .optional_computed()
            .replaces()
            .omitted_at_default()
            .read_by(|group, _| Some(group.at("pool.id").clone()))
            .refers_to("azuredevops_agent_pool", "id")
            .doc("The deployment pool of its agents; unset for a new one."),
        integer("machine_count").computed().doc("How many targets it has."),
    ]);
    Resource::new("A group of machines to which releases deploy.", fields, Stock(GROUPS))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}
