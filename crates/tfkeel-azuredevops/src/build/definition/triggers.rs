//! The events that start a pipeline. The service has them all in one list, told apart by their type.

use tfkeel_sdk::{codec::Codec, prelude::*};

const SOURCE: &str = "settingsSourceType";
const FROM_YAML: i64 = 2;
const ALL_COMMENT: &str = "isCommentRequiredForPullRequest";
const OUTSIDERS_COMMENT: &str = "requireCommentsForNonTeamMembersOnly";

pub(super) fn continuous_integration() -> Field {
    let own = Block::new([
        boolean("batch").default(true).at("batchChanges").doc("Whether changes wait together for a run to end."),
        integer("max_concurrent_builds_per_branch").default(1).doc("How many runs a branch may have at once."),
        integer("polling_interval").always_sent().doc("The seconds between looks at an external repository."),
        string("polling_job_id").computed().follows(&["polling_interval"]).doc("The job that looks."),
        branch_filter(),
        path_filter(),
    ]);
    let fields = Block::new([use_yaml().written_by(write_push_source), overriding(own)]);
    block("ci_trigger", fields.marked_by("triggerType", "continuousIntegration"))
        .at("triggers[triggerType=continuousIntegration]")
        .left_out_if_empty()
        .doc("Runs it on a push.")
}

pub(super) fn pull_request() -> Field {
    let auto_cancel = boolean("auto_cancel").default(true).doc("Whether a new push cancels a run under way.");
    let forks = Block::new([
        boolean("enabled").required().doc("Whether they are built."),
        boolean("share_secrets").required().at("allowSecrets").doc("Whether their runs get secrets."),
    ]);
    let fields = Block::new([
        use_yaml().written_by(write_pull_request_source),
        string("initial_branch")
            .default("Managed by Terraform")
            .tried_with("use_yaml", true)
            .written_by(write_pull_request_source)
            .read_by(|trigger, held| match is_from_yaml(trigger) {
                true => {
                    trigger.text("branchFilters[0]").map(|filter| filter.strip_prefix('+').unwrap_or(filter).into())
                }
                false => Some(held.at("initial_branch").to_json()),
            })
            .doc("With `use_yaml`, the branch filter that the service needs until it has read the file."),
        overriding(Block::new([auto_cancel, branch_filter(), path_filter()])),
        block("forks", forks).required().doc("Pull requests from forks."),
        string("comment_required")
            .one_of(&["All", "NonTeamMembers"])
            .written_by(|writing, trigger| {
                trigger.put(ALL_COMMENT, !writing.value.is_null());
                trigger.put(OUTSIDERS_COMMENT, writing.value == "NonTeamMembers");
                Ok(())
            })
            .read_by(|trigger, _| {
                let whose = if trigger.flag(OUTSIDERS_COMMENT) { "NonTeamMembers" } else { "All" };
                trigger.flag(ALL_COMMENT).then(|| whose.into())
            })
            .doc("Whose pull requests are built only after a team member's comment."),
    ]);
    block("pull_request_trigger", fields.marked_by("triggerType", "pullRequest"))
        .at("triggers[triggerType=pullRequest]")
        .zero_differs()
        .doc("Runs it on a pull request.")
}

pub(super) fn build_completion() -> Field {
    let other = integer("build_definition_id").required().between(1, i64::MAX).at("definition.id");
    let fields = Block::new([other.doc("The other pipeline."), branch_filter()])
        .marked_by("triggerType", "buildCompletion")
        .constant("requiresSuccessfulBuild", true);
    blocks("build_completion_trigger", fields).at("triggers").doc("Runs it when another pipeline succeeds.")
}

fn is_from_yaml(trigger: &Json) -> bool {
    trigger.at(SOURCE) == FROM_YAML
}

fn use_yaml() -> Field {
    boolean("use_yaml")
        .default(false)
        .conflicts_with(&["override"])
        .read_by(|trigger, _| Some(is_from_yaml(trigger).into()))
        .doc("Whether the YAML file has the trigger's settings.")
}

fn overriding(fields: Block) -> Field {
    block("override", fields)
        .inline()
        .zero_differs()
        .read_by(|trigger, _| {
            let has_settings =
                ["branchFilters[0]", "batchChanges", "autoCancel"].iter().any(|at| !trigger.at(at).is_null());
            (has_settings && !is_from_yaml(trigger)).then(|| trigger.clone())
        })
        .doc("The trigger's settings, in place of those in the YAML file.")
}

fn write_push_source(writing: Writing<'_>, trigger: &mut Json) -> Result<(), String> {
    if write_source(&writing, trigger, json!([])) {
        trigger.put("batchChanges", false);
        trigger.put("maxConcurrentBuildsPerBranch", 1);
    }
    Ok(())
}

fn write_pull_request_source(writing: Writing<'_>, trigger: &mut Json) -> Result<(), String> {
    let branch = writing.siblings.text("initial_branch").unwrap_or_default();
    write_source(&writing, trigger, json!([format!("+{branch}")]));
    Ok(())
}

/// Returns whether the settings are the YAML file's, in which case the trigger has only these `branches`.
fn write_source(writing: &Writing<'_>, trigger: &mut Json, branches: Json) -> bool {
    let uses_yaml = writing.siblings.flag("use_yaml");
    if uses_yaml {
        trigger.put(SOURCE, FROM_YAML);
        trigger.put("branchFilters", branches);
        trigger.put("pathFilters", json!([]));
    } else if trigger.take_at(SOURCE) == FROM_YAML {
        trigger.put("branchFilters", json!([]));
    }
    uses_yaml
}

pub(super) fn branch_filter() -> Field {
    filter("branch_filter").at("branchFilters").required().doc("The branches that count.")
}

fn path_filter() -> Field {
    filter("path_filter").at("pathFilters").always_sent().doc("The paths that count.")
}

/// Two sets in Terraform; at the service one list, with a sign before each pattern.
fn filter(name: &'static str) -> Field {
    let encode = |sets: Json| {
        let signed =
            |set, sign| sets.items(set).iter().filter_map(Json::as_str).map(move |text| format!("{sign}{text}"));
        Ok(signed("include", '+').chain(signed("exclude", '-')).collect())
    };
    let decode = |signed: &Json| {
        let (mut include, mut exclude) = (Vec::new(), Vec::new());
        for pattern in signed.as_array()?.iter().filter_map(Json::as_str) {
            match pattern.strip_prefix('-') {
                Some(excluded) => exclude.push(excluded),
                None => include.push(pattern.strip_prefix('+').unwrap_or(pattern)),
            }
        }
        Some(json!({"include": include, "exclude": exclude}))
    };
    let sets = [
        string_set("include").not_empty().doc("Patterns to include."),
        string_set("exclude").not_empty().doc("Patterns to exclude."),
    ];
    block(name, Block::new(sets)).as_set().sent_as(Codec::new(encode, decode))
}
