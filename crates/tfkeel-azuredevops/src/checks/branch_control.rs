//! `azuredevops_check_branch_control`.

use tfkeel_sdk::prelude::*;

use super::check::{self, DAY};
use crate::Client;

const TASK: [&str; 3] = ["86b05a0c-73e6-4f7d-b3cf-e38f3b39a75b", "evaluatebranchProtection", "0.0.1"];
const VERIFY: &str = "settings.inputs.ensureProtectionOfBranch";
const ALLOW_UNKNOWN: &str = "settings.inputs.allowUnknownStatusBranch";

pub(super) fn resource() -> Resource<Client> {
    let flag = |name, path| boolean(name).default(false).at(path).sent_as(codec::text()).written_by(write_protection);
    let fields = Block::new([
        check::display_name(),
        string("allowed_branches")
            .default("*")
            .at("settings.inputs.allowedBranches")
            .doc("The branches, such as `refs/heads/main`, with commas between them."),
        flag("verify_branch_protection", VERIFY).doc("Whether the branch must have policies."),
        flag("ignore_unknown_protection_status", ALLOW_UNKNOWN).doc("Whether it passes when that cannot be told."),
        check::timeout(DAY, i32::MAX.into()),
    ]);
    check::task("Admits only runs from certain branches.", TASK, fields)
}

fn write_protection(writing: Writing<'_>, check: &mut Json) -> Result<(), String> {
    let [verify, allow_unknown] =
        ["verify_branch_protection", "ignore_unknown_protection_status"].map(|name| writing.siblings.flag(name));
    check.put(VERIFY, verify.to_string());
    check.take_at(ALLOW_UNKNOWN);
    if verify || allow_unknown {
        check.put(ALLOW_UNKNOWN, allow_unknown.to_string());
    }
    Ok(())
}
