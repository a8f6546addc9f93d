//! A cron job.

use tfkeel_sdk::prelude::*;

use super::job_spec;
use crate::{
    Client, formats, pod_spec,
    shared::{count, metadata},
    typed::Kind,
};

const KIND: Kind = Kind::namespaced("batch/v1", "CronJob", "cronjobs");

pub fn resource() -> Resource<Client> {
    let zone = string("timezone").at("timeZone").example("Etc/UTC").example("Asia/Tokyo");
    declare(KIND, spec().and([zone.doc("The schedule's time zone, if not that of the cluster's controllers.")]))
}

/// The type of `batch/v1beta1`, which clusters no longer serve, and which `batch/v1` only adds to.
pub fn unversioned() -> Resource<Client> {
    declare(KIND.without_identity(), spec())
        .upgrade(|state| pod_spec::upgrade_resources(state, "spec[0].job_template[0].spec[0].template[0].spec[0]"))
}

fn declare(kind: Kind, spec: Block) -> Resource<Client> {
    let fields = kind.with([block("spec", spec).required().doc("What it runs, and when.")]);
    kind.resource("Jobs that run on a schedule.", fields, ()).timeouts(Timeouts::minutes(20, 20, 20, 1))
}

fn spec() -> Block {
    let template = Block::new([
        metadata::namespaced_template(),
        block("spec", job_spec::in_template()).required().doc("The spec of each job."),
    ]);
    Block::new([
        block("job_template", template).required().doc("The jobs that it makes."),
        string("schedule").required().format(&formats::SCHEDULE).doc("When it makes one, in cron's notation."),
        string("concurrency_policy")
            .default("Allow")
            .one_of(&["Allow", "Forbid", "Replace"])
            .doc("What happens if the last job still runs."),
        boolean("suspend").default(false).doc("Whether no new jobs are made."),
        count("starting_deadline_seconds", 0)
            .default(0)
            .omitted_at_default()
            .doc("How late a job may start; 0 for no limit."),
        count("successful_jobs_history_limit", 0).default(3).doc("How many jobs that succeeded are kept."),
        count("failed_jobs_history_limit", 0).default(1).doc("How many jobs that failed are kept."),
    ])
}
