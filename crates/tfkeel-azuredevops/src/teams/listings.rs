//! `azuredevops_team_members` and `azuredevops_team_administrators`.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    fields::project_id,
    graph::roster::{self, Listing, Roster},
};

pub(super) fn members() -> Resource<Client> {
    let listing = Listing { field: "members", roster: |call| Ok(Roster::Team { id: call.required("team_id")? }) };
    resource("Members of a team.", listing)
}

pub(super) fn administrators() -> Resource<Client> {
    let listing = Listing {
        field: "administrators",
        roster: |call| {
            Ok(Roster::Administrators { project_id: call.required("project_id")?, team_id: call.required("team_id")? })
        },
    };
    resource("Administrators of a team.", listing)
}

fn resource(doc: &'static str, listing: Listing) -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("team_id")
            .required()
            .replaces()
            .format(&format::UUID)
            .unmapped()
            .refers_to("azuredevops_team", "id")
            .doc("The team's ID."),
        roster::field(listing.field).required().at_least(1).doc("The descriptors of users and groups."),
    ]);
    listing.resource(doc, fields).timeouts(Timeouts::minutes(10, 5, 10, 10))
}
