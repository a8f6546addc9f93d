//! The jobs of a classic pipeline, which has no YAML file. Their steps are not managed here, and are kept.

use tfkeel_sdk::{codec::Codec, prelude::*};

const CLASSIC_PROCESS: i64 = 1;
const YAML_PROCESS: i64 = 2;
const AGENT: &str = "process.target.agentSpecification.identifier";
const PARALLEL: &[&str] = &["Multi-Configuration", "Multi-Agent"];
/// The service's fixed limit for a job without an agent.
const AGENTLESS_CONCURRENCY: i64 = 50;

pub(super) fn field() -> Field {
    let dependency = Block::new([string("scope").required().not_empty().doc("The other job's `ref_name`.")]);
    let job = Block::new([
        string("name").required().not_empty().doc("The job's name."),
        string("ref_name").required().not_empty().doc("The name by which other jobs refer to it."),
        string("condition").required().not_empty().doc("When it runs, such as `succeeded()`."),
        blocks("dependencies", dependency.constant("event", "Completed")).doc("A job that must end first."),
        block("target", target()).required().doc("Where and how it runs."),
        integer("job_timeout_in_minutes").default(0).between(0, 1_000_000_000).doc("How long it may run; 0 for ever."),
        integer("job_cancel_timeout_in_minutes").default(0).between(0, 60).doc("How long it may take to cancel."),
        authorization_scope(),
        boolean("allow_scripts_auth_access_option")
            .default(false)
            .at("target.allowScriptsAuthAccessOption")
            .omitted_at_default()
            .tried_with("target.type", "AgentJob")
            .doc("Whether scripts may use the job's token."),
    ]);
    blocks("jobs", job)
        .at("process.phases")
        .key(&["ref_name"])
        .conflicts_with(&["repository.yml_path"])
        .doc("A job of a classic pipeline.")
}

pub(super) fn authorization_scope() -> Field {
    string("job_authorization_scope")
        .default("projectCollection")
        .one_of(&["project", "projectCollection"])
        .doc("What a job's token reaches.")
}

pub(super) fn agent_specification() -> Field {
    string("agent_specification")
        .required_when("repository.repo_type", &["Git"])
        .tried_with("repository.repo_type", "Git")
        .at(AGENT)
        .read_by(|definition, held| match definition.at("process.type") == CLASSIC_PROCESS {
            true => Some(definition.at(AGENT).clone()),
            false => Some(held.at("agent_specification").to_json()),
        })
        .doc("The agent image of a classic pipeline, such as `ubuntu-latest`.")
}

fn target() -> Block {
    Block::new([
        numbered(string("type"), &["AgentJob", "AgentlessJob"], 1).required().doc("Whether it needs an agent."),
        string_list("demands").only_when("type", &["AgentJob"]).doc("What the agent must have."),
        block("execution_options", execution_options()).required().doc("How it is run in parallel."),
    ])
    .rule(|target, report| match (target.text("type"), target.text("execution_options.type")) {
        (Some("AgentlessJob"), Some("Multi-Agent")) => {
            report.error("execution_options.0.type", "is `Multi-Agent`, which needs the type `AgentJob`.");
        }
        (Some("AgentJob"), Some("Multi-Configuration")) if target.at("execution_options.max_concurrency").is_null() => {
            report.error("execution_options.0.max_concurrency", "is required for a parallel `AgentJob`. Add it.");
        }
        _ => {}
    })
}

fn execution_options() -> Block {
    Block::new([
        numbered(string("type"), &["None", "Multi-Configuration", "Multi-Agent"], 0)
            .required()
            .absent_means("None")
            .written_by(write_parallelism)
            .doc("Once, once for each value of `multipliers`, or on several agents."),
        integer("max_concurrency")
            .optional_computed()
            .follows(&["type"])
            .between(1, 99)
            .only_when("type", PARALLEL)
            .required_when("type", &["Multi-Agent"])
            .doc("How many run at once."),
        string("multipliers")
            .only_when("type", &["Multi-Configuration"])
            .tried_with("max_concurrency", 2)
            .sent_as(codec::wrapped("[0]"))
            .doc("The variables whose values make the configurations, with commas between them."),
        boolean("continue_on_error")
            .only_when("type", PARALLEL)
            .tried_with("max_concurrency", 2)
            .doc("Whether the others go on when one fails."),
    ])
}

/// One of `words` in Terraform; at the service its position, counted from `first`.
fn numbered(field: Field, words: &'static [&'static str], first: i64) -> Field {
    let numbers = move || words.iter().copied().zip(first..);
    field.one_of(words).sent_as(Codec::new(
        move |word| Ok(numbers().find(|pair| word == pair.0).map(|pair| pair.1).into()),
        move |number| numbers().find(|pair| *number == pair.1).map(|pair| pair.0.into()),
    ))
}

/// Writes the type with the defaults that go with it. The fields after it overwrite those that are set.
fn write_parallelism(writing: Writing<'_>, options: &mut Json) -> Result<(), String> {
    options.put("type", writing.value);
    if writing.siblings.text("type") == Some("None") {
        options.take_at("continueOnError");
    } else {
        options.put("continueOnError", writing.siblings.flag("continue_on_error"));
        options.put("maxConcurrency", writing.siblings.at("max_concurrency").as_i64().unwrap_or(AGENTLESS_CONCURRENCY));
    }
    Ok(())
}

fn is_classic(pipeline: &Value) -> bool {
    pipeline.text("repository.repo_type") == Some("Git") || pipeline.has("jobs")
}

/// Leaves in the process only what belongs to its kind.
pub(super) fn shape_process(pipeline: &Value, definition: &mut Json) {
    let (kind, (needed, empty), foreign) = match is_classic(pipeline) {
        true => (CLASSIC_PROCESS, ("process.phases", json!([])), &["process.yamlFilename"][..]),
        false => (YAML_PROCESS, ("process.yamlFilename", json!("")), &["process.phases", "process.target"][..]),
    };
    definition.put("process.type", kind);
    foreign.iter().for_each(|path| _ = definition.take_at(path));
    if definition.at(needed).is_null() {
        definition.put(needed, empty);
    }
    if let Some(agent) = pipeline.text("agent_specification").filter(|_| kind == CLASSIC_PROCESS) {
        definition.put(AGENT, agent);
    }
}

pub(super) fn warn_of_unused_agent(pipeline: &Value, report: &mut Report<'_>) {
    if pipeline.has("agent_specification") && pipeline.has("repository.yml_path") {
        report.warning("agent_specification", "is not sent for a YAML pipeline. Name the image in the YAML file.");
    }
}
