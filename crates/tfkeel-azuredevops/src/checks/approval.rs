//! `azuredevops_check_approval`.

use tfkeel_sdk::prelude::*;

use super::check::{self, MONTH};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let settings = [
        string_list("approvers")
            .required()
            .at_least(1)
            .format(&format::UUID)
            .sent_as(codec::each(codec::wrapped("id")))
            .doc("The IDs of the users and groups who may approve."),
        string("instructions").always_sent().doc("What the approvers are told."),
        integer("minimum_required_approvers").always_sent().at("minRequiredApprovers").doc("How many must; 0 for all."),
        boolean("requester_can_approve")
            .default(false)
            .absent_means(true)
            .at("requesterCannotBeApprover")
            .sent_as(codec::negated())
            .doc("Whether one may approve one's own run."),
    ];
    let fields = Block::new(under("settings", settings)).and([check::timeout(MONTH, MONTH)]);
    let kind = "8c6f20a7-a545-4486-9777-f762fafe0d4d";
    check::resource("Makes runs wait for an approval.", kind, fields.constant("type.name", "Approval"))
}
