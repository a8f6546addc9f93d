//! The events of the publisher `tfs`: builds, code, service connections and work items.

use tfkeel_sdk::prelude::*;

use super::event;

pub(super) const NAMES: &[&str] = &[
    "build_completed",
    "git_pull_request_commented",
    "git_pull_request_created",
    "git_pull_request_merge_attempted",
    "git_pull_request_updated",
    "git_push",
    "repository_created",
    "repository_deleted",
    "repository_forked",
    "repository_renamed",
    "repository_status_changed",
    "service_connection_created",
    "service_connection_updated",
    "tfvc_checkin",
    "work_item_commented",
    "work_item_created",
    "work_item_deleted",
    "work_item_restored",
    "work_item_updated",
];

pub(super) fn all() -> impl Iterator<Item = Field> {
    let build = [
        string("definition_name").doc("Only of the pipeline with this name."),
        string("build_status")
            .one_of(&["Succeeded", "PartiallySucceeded", "Failed", "Stopped"])
            .doc("Only with this result."),
    ];
    let project = || [string("project_id").at("project").format(&format::ANY_CASE).doc("Only in this project.")];
    let others = [
        event("build_completed", "build.complete", build).doc("A build ends."),
        event("service_connection_created", "ms.vss-endpoint.endpoint-created", project())
            .doc("A service connection is made."),
        event("service_connection_updated", "ms.vss-endpoint.endpoint-updated", project())
            .doc("A service connection is changed."),
        event("tfvc_checkin", "tfvc.checkin", [string("path").required().doc("Only of files below this path.")])
            .doc("Code is checked in to TFVC."),
    ];
    others.into_iter().chain(of_code()).chain(of_repositories()).chain(of_work_items())
}

/// The service has one input for the subscription's project and for this filter.
pub(super) fn check_project(hook: &Value, report: &mut Report<'_>) {
    const FILTER: &str = "repository_created.0.project_id";
    if hook.text(FILTER).zip(hook.text("project_id")).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b)) {
        report.error(FILTER, "names another project than `project_id`, whose events alone are seen. Remove it.");
    }
}

fn repository() -> Field {
    string("repository_id").at("repository").format(&format::ANY_CASE).doc("Only in the repository with this ID.")
}

fn of_code() -> [Field; 5] {
    let place = || [repository(), string("branch").doc("Only on this branch.")].into_iter();
    let pull_request = || {
        place().chain([
            string("pull_request_created_by").at("pullrequestCreatedBy").doc("Only if its author is in this group."),
            string("pull_request_reviewers_contains")
                .at("pullrequestReviewersContains")
                .doc("Only if a reviewer is in this group."),
        ])
    };
    let result = string("merge_result")
        .one_of(&["Succeeded", "Unsuccessful", "Conflicts", "Failure", "RejectedByPolicy"])
        .doc("Only with this result.");
    let change = string("notification_type")
        .one_of(&[
            "PushNotification",
            "ReviewersUpdateNotification",
            "StatusUpdateNotification",
            "ReviewerVoteNotification",
        ])
        .doc("Only this kind of change.");
    let pusher = string("pushed_by").doc("Only by members of this group.");
    [
        event("git_push", "git.push", place().chain([pusher])).doc("Commits are pushed."),
        event("git_pull_request_created", "git.pullrequest.created", pull_request()).doc("A pull request is opened."),
        event("git_pull_request_updated", "git.pullrequest.updated", pull_request().chain([change]))
            .doc("A pull request changes."),
        event("git_pull_request_merge_attempted", "git.pullrequest.merged", pull_request().chain([result]))
            .doc("The merge of a pull request is tried."),
        event("git_pull_request_commented", "ms.vss-code.git-pullrequest-comment-event", place())
            .doc("A pull request gets a comment."),
    ]
}

fn of_repositories() -> [Field; 5] {
    let project = string("project_id")
        .optional_computed()
        .not_sent()
        .format(&format::ANY_CASE)
        .follows(&["/project_id"])
        .example("${azuredevops_project.id}")
        .exempt(Law::NothingIgnored, "It has only one valid value.")
        .doc("The same as the resource's `project_id`.");
    [
        event("repository_created", "git.repo.created", [project]).doc("A repository is made."),
        event("repository_deleted", "git.repo.deleted", [repository()]).doc("A repository is deleted."),
        event("repository_forked", "git.repo.forked", [repository()]).doc("A repository is forked."),
        event("repository_renamed", "git.repo.renamed", [repository()]).doc("A repository is renamed."),
        event("repository_status_changed", "git.repo.statuschanged", [repository()])
            .doc("A repository is disabled or enabled."),
    ]
}

fn of_work_items() -> [Field; 5] {
    let item = || {
        [
            string("area_path").doc("Only in or below this area."),
            string("work_item_type").doc("Only of this type."),
            string("tag").doc("Only with this tag."),
        ]
        .into_iter()
    };
    let links = || {
        boolean("links_changed")
            .omitted_at_default()
            .sent_as(codec::flag("true", "false"))
            .doc("Only if links were added or removed.")
    };
    let field = string("changed_fields").doc("Only if this field changed.");
    let pattern = string("comment_pattern").doc("Only if the comment has this text.");
    [
        event("work_item_created", "workitem.created", item().chain([links()])).doc("A work item is made."),
        event("work_item_updated", "workitem.updated", item().chain([field, links()])).doc("A work item changes."),
        event("work_item_commented", "workitem.commented", item().chain([pattern])).doc("A work item gets a comment."),
        event("work_item_deleted", "workitem.deleted", item()).doc("A work item is deleted."),
        event("work_item_restored", "workitem.restored", item()).doc("A work item is restored."),
    ]
}
