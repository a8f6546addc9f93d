//! `azuredevops_workitem`.

use tfkeel_sdk::prelude::*;

use super::{
    extra_fields::{self, additional, value_of},
    item_writes::WorkItem,
    tracked,
};
use crate::{
    Client,
    fields::{NAME, project_id},
};

pub(super) fn resource() -> Resource<Client> {
    let relation = Block::new([
        string("rel").computed().doc("The kind of link."),
        string("url").computed().doc("Where it leads."),
    ]);
    let fields = Block::new([
        project_id(),
        string("type")
            .required()
            .replaces()
            .format(&NAME)
            .at(r"fields.System\.WorkItemType")
            .not_sent()
            .example("Task")
            .example("Bug")
            .doc("The name of its type, which the project's process must have."),
        string("title").required().format(&format::NOT_BLANK).at(r"fields.System\.Title").doc("The title."),
        string("description").optional_computed().at(r"fields.System\.Description").doc("The description, in HTML."),
        string("state")
            .optional_computed()
            .format(&NAME)
            .at(r"fields.System\.State")
            .example("New")
            .example("Active")
            .doc("One of its type's states."),
        string("area_path")
            .optional_computed()
            .format(&NAME)
            .at(r"fields.System\.AreaPath")
            .refers_to("azuredevops_area", "path")
            .doc("Its area: the project's name and the areas below it, with backslashes."),
        string("iteration_path")
            .optional_computed()
            .format(&NAME)
            .at(r"fields.System\.IterationPath")
            .example(r"${azuredevops_project.name}\Iteration 1")
            .example(r"${azuredevops_project.name}\Iteration 2")
            .doc("Its iteration, spelt like `area_path`."),
        string_set("tags")
            .at_least(1)
            .format(&NAME)
            .at(r"fields.System\.Tags")
            .sent_as(codec::joined("; "))
            .read_by(|item, held| {
                let is_ours = value_of(&additional(held), "System.Tags").is_null() || held.has("tags");
                is_ours.then(|| item.at(r"fields.System\.Tags").clone())
            })
            .doc("Its tags."),
        integer("parent_id")
            .between(1, i64::MAX)
            .at(r"fields.System\.Parent")
            .not_sent()
            .refers_to("azuredevops_workitem", "id")
            .doc("The `id` of its parent."),
        blocks("relations", relation).computed().follows(&["parent_id"]).doc("Its links."),
        string("url").computed().doc("Its address in the API."),
    ]);
    let doc = "A work item. Deleting it moves it to the recycle bin.";
    tracked::resource(doc, fields.and(extra_fields::fields()), WorkItem)
}
