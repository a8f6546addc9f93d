//! The `azuredevops_branch_policy_*` types, which govern pull requests.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::configuration;
use crate::Client;

const RESET_APPROVALS: &str = "resetOnSourcePush";
const RESET_ALL: &str = "resetRejectionsOnSourcePush";

fn policy(doc: &'static str, kind: &'static str, own: impl IntoIterator<Item = Field>) -> Resource<Client> {
    let named = |field: Field| field.only_when("match_type", &["Exact", "Prefix"]);
    let scope = Block::new([
        string("match_type")
            .default("Exact")
            .one_of_any_case(&["Exact", "Prefix", "DefaultBranch"])
            .at("matchKind")
            .doc("Whether it is the branch `repository_ref`, all that start so, or each default branch."),
        named(string("repository_id"))
            .format(&format::ANY_CASE)
            .refers_to("azuredevops_git_repository", "id")
            .doc("The repository; unset for all."),
        named(string("repository_ref")).at("refName").doc("The branch or prefix, such as `refs/heads/main`."),
    ]);
    let settings = Block::new(own).and([blocks("scope", scope).required().doc("Where the policy applies.")]);
    configuration::resource(doc, kind, Block::new([block("settings", settings).required().doc("What it demands.")]))
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
}

fn flag(name: &'static str, path: &'static str) -> Field {
    boolean(name).default(false).at(path)
}

fn paths(name: &'static str) -> Field {
    string_list(name).not_empty().at("filenamePatterns").doc("Only for changes to these paths; `!` excludes one.")
}

fn submitter_can_vote() -> Field {
    flag("submitter_can_vote", "creatorVoteCounts").doc("Whether the author's own vote counts.")
}

pub(super) fn auto_reviewers() -> Resource<Client> {
    let settings = [
        string_list("auto_reviewer_ids")
            .required()
            .not_empty()
            .format(&format::ANY_CASE)
            .at("requiredReviewerIds")
            .doc("The IDs of the users and groups."),
        paths("path_filters"),
        string("message").default("").always_sent().doc("What the pull request says of them."),
        submitter_can_vote(),
        integer("minimum_number_of_reviewers")
            .default(1)
            .between(1, i64::MAX)
            .at("minimumApproverCount")
            .doc("How many members of a group must approve."),
    ];
    policy("Adds reviewers to pull requests.", "fd2167ab-b0be-447a-8ec8-39368250530e", settings)
}

pub(super) fn build_validation() -> Resource<Client> {
    let settings = [
        integer("build_definition_id").required().doc("The pipeline's ID."),
        string("display_name").required().not_empty().doc("The policy's name."),
        flag("manual_queue_only", "manualQueueOnly").doc("Whether the run must be started by hand."),
        boolean("queue_on_source_update_only")
            .default(true)
            .absent_means(false)
            .doc("Whether a result outlives a change of the target branch."),
        integer("valid_duration")
            .default(720)
            .absent_means(0_i64)
            .between(0, i64::MAX)
            .doc("For how many minutes it does; 0 for ever."),
        paths("filename_patterns").always_sent(),
    ];
    policy("Makes pull requests pass a pipeline.", "0609b952-1397-4640-95ec-e00a01b2c241", settings)
}

pub(super) fn comment_resolution() -> Resource<Client> {
    policy("Makes pull requests resolve their comments.", "c6a1889d-b943-4856-b76f-9e46bb6b0df2", [])
}

pub(super) fn merge_types() -> Resource<Client> {
    let settings = [
        flag("allow_squash", "allowSquash").doc("Whether all commits may become one."),
        flag("allow_rebase_and_fast_forward", "allowRebase").doc("Whether they may be rebased, with no merge commit."),
        flag("allow_basic_no_fast_forward", "allowNoFastForward").doc("Whether they may be merged as they are."),
        flag("allow_rebase_with_merge", "allowRebaseMerge").doc("Whether they may be rebased and then merged."),
    ];
    policy("Limits how pull requests are merged.", "fa4e907d-c16b-4a4c-9dfa-4916e5d171ab", settings)
}

pub(super) fn min_reviewers() -> Resource<Client> {
    let reset =
        |name, path| flag(name, path).conflicts_with(&["on_last_iteration_require_vote"]).written_by(write_resets);
    let settings = [
        integer("reviewer_count")
            .between(1, i64::MAX)
            .always_sent()
            .at("minimumApproverCount")
            .doc("How many approve."),
        submitter_can_vote(),
        flag("last_pusher_cannot_approve", "blockLastPusherVote").doc("Whether the last pusher's vote is void."),
        flag("allow_completion_with_rejects_or_waits", "allowDownvotes").doc("Whether votes against are passed over."),
        flag("on_last_iteration_require_vote", "requireVoteOnLastIteration").doc("Whether the last push needs a vote."),
        flag("on_each_iteration_require_vote", "requireVoteOnEachIteration").doc("Whether every push needs a vote."),
        reset("on_push_reset_approved_votes", RESET_APPROVALS)
            .read_by(|settings, held| match held.at("on_push_reset_approved_votes").as_bool() {
                Some(held) if settings.flag(RESET_ALL) && settings.flag(RESET_APPROVALS) => Some(held.into()),
                _ => Some(settings.at(RESET_APPROVALS).clone()),
            })
            .doc("Whether a push resets approvals."),
        reset("on_push_reset_all_votes", RESET_ALL)
            .tried_with("on_push_reset_approved_votes", true)
            .doc("Whether a push resets all votes, approvals too."),
    ];
    policy("Makes pull requests gather approvals.", "fa4e907d-c16b-4a4c-9dfa-4906e5d171dd", settings)
}

fn write_resets(writing: Writing<'_>, settings: &mut Json) -> Result<(), String> {
    let all = writing.siblings.flag("on_push_reset_all_votes");
    settings.put(RESET_ALL, all);
    settings.put(RESET_APPROVALS, all || writing.siblings.flag("on_push_reset_approved_votes"));
    Ok(())
}

pub(super) fn status_check() -> Resource<Client> {
    let conditional =
        Codec::new(|_| Ok(1.into()), |sent| Some(if *sent == 1 { "conditional" } else { "default" }.into()));
    let settings = [
        string("name").required().at("statusName").doc("The status's name."),
        string("genre").always_sent().at("statusGenre").doc("The status's genre."),
        string("author_id").format(&format::UUID).always_sent().doc("The only identity that may post it."),
        flag("invalidate_on_update", "invalidateOnSourceUpdate").doc("Whether a push resets it."),
        string("applicability")
            .default("default")
            .one_of(&["default", "conditional"])
            .omitted_at_default()
            .at("policyApplicability")
            .sent_as(conditional)
            .doc("Whether the policy applies at once, or only when the status has been posted."),
        paths("filename_patterns").always_sent(),
        string("display_name").default("").always_sent().at("defaultDisplayName").doc("The policy's name."),
    ];
    policy("Makes pull requests wait for a status.", "cbdc66da-9728-4af8-aada-9a5a32e4a226", settings)
}

pub(super) fn work_item_linking() -> Resource<Client> {
    policy("Makes pull requests name a work item.", "40e92b44-2fe1-4dd6-b3d8-74a9c21d0c6e", [])
}
