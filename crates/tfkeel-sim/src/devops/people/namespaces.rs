//! The security namespaces that are simulated.

use serde_json::{Value, json};

pub(super) const IDENTITY: &str = "5a27515b-ccd7-42c9-84f1-54c998f03866";

/// Each with its permissions, in the order of their bits.
const NAMESPACES: &[(&str, &str, &str)] = &[
    (IDENTITY, "Identity", "Read Write Delete ManageMembership CreateScope"),
    (
        "33344d9c-fc72-4d6f-aba5-fa317101a7e9",
        "Build",
        "ViewBuilds EditBuildQuality RetainIndefinitely DeleteBuilds ManageBuildQualities DestroyBuilds \
        UpdateBuildInformation QueueBuilds ManageBuildQueue StopBuilds ViewBuildDefinition EditBuildDefinition \
        DeleteBuildDefinition OverrideBuildCheckInValidation AdministerBuildPermissions CreateBuildDefinition",
    ),
    (
        "83e28ad4-2d72-4ceb-97b0-c7726d5502c3",
        "CSS",
        "GENERIC_READ GENERIC_WRITE CREATE_CHILDREN DELETE WORK_ITEM_READ WORK_ITEM_WRITE MANAGE_TEST_PLANS \
        MANAGE_TEST_SUITES",
    ),
    (
        "2e9eb7ed-3c0a-47d4-87c1-0ffdd275fd87",
        "Git Repositories",
        "Administer GenericRead GenericContribute ForcePush CreateBranch CreateTag ManageNote PolicyExempt \
        CreateRepository DeleteRepository RenameRepository EditPolicies RemoveOthersLocks ManagePermissions \
        PullRequestContribute PullRequestBypassPolicy",
    ),
    ("bf7bfa03-b2b7-47db-8113-fa2e002cc5b1", "Iteration", "GENERIC_READ GENERIC_WRITE CREATE_CHILDREN DELETE"),
    ("b7e84409-6553-448a-bbb2-af228e07cbeb", "Library", "View Administer Create ViewSecrets Use Owner"),
    ("2dab47f9-bd70-49ed-9bd5-8eb051e59c02", "Process", "Edit Delete Create AdministerProcessPermissions"),
    (
        "52d39943-cb85-4d7f-8fa8-c6baac873819",
        "Project",
        "GENERIC_READ GENERIC_WRITE DELETE PUBLISH_TEST_RESULTS ADMINISTER_BUILD START_BUILD EDIT_BUILD_STATUS \
        UPDATE_BUILD DELETE_TEST_RESULTS VIEW_TEST_RESULTS MANAGE_TEST_ENVIRONMENTS MANAGE_TEST_CONFIGURATIONS \
        WORK_ITEM_DELETE WORK_ITEM_MOVE WORK_ITEM_PERMANENTLY_DELETE RENAME MANAGE_PROPERTIES",
    ),
    (
        "49b48001-ca20-4adc-8111-5b60c903a50c",
        "ServiceEndpoints",
        "Use Administer Create ViewAuthorization ViewEndpoint",
    ),
    (
        "cb594ebe-87dd-4fc9-ac2c-6a10a4c92046",
        "ServiceHooks",
        "ViewSubscriptions EditSubscriptions DeleteSubscriptions PublishEvents",
    ),
    ("bb50f182-8e5e-40b8-bc21-e8752a1e7ae2", "Tagging", "Enumerate Create Update Delete"),
    (
        "71356614-aad7-4757-8f2c-0fb3bff6f680",
        "WorkItemQueryFolders",
        "Read Contribute Delete ManagePermissions FullControl",
    ),
];

/// The namespace with this ID, or all of them.
pub(super) fn shown(only: Option<&str>) -> impl Iterator<Item = Value> {
    NAMESPACES.iter().filter(move |(id, ..)| only.is_none_or(|only| only.eq_ignore_ascii_case(id))).map(
        |(id, name, actions)| {
            let action =
                |(place, name)| json!({"bit": 1_i64 << place, "name": name, "displayName": name, "namespaceId": id});
            let actions: Vec<_> = (0_u32..).zip(actions.split_whitespace()).map(action).collect();
            json!({"namespaceId": id, "name": name, "displayName": name, "actions": actions})
        },
    )
}
