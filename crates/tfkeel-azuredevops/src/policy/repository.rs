//! The `azuredevops_repository_policy_*` types, which govern pushes.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::configuration;
use crate::Client;

const MEGABYTE: i64 = 1 << 20;

fn policy(doc: &'static str, kind: &'static str, own: impl IntoIterator<Item = Field>) -> Resource<Client> {
    // The whole project is one scope without a repository.
    let scopes = Codec::new(
        |ids| match ids.items("") {
            [] => Ok(json!([{"repositoryId": ""}])),
            ids => Ok(ids.iter().map(|id| json!({"repositoryId": id})).collect()),
        },
        |scopes| Some(scopes.as_array()?.iter().filter_map(|scope| scope.text("repositoryId")).collect()),
    );
    let repositories = string_list("repository_ids")
        .format(&format::UUID)
        .always_sent()
        .at("scope")
        .sent_as(scopes)
        .doc("The repositories; unset for all of the project.");
    configuration::resource(doc, kind, Block::new(under("settings", own.into_iter().chain([repositories]))))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
}

fn patterns(name: &'static str) -> Field {
    string_list(name).required().at_least(1).not_empty()
}

pub(super) fn author_email_pattern() -> Resource<Client> {
    let allowed = patterns("author_email_patterns").doc("The addresses that pass, with `*` and `?`; `!` excludes one.");
    policy("Refuses commits by other authors.", "77ed4bd3-b063-4689-934a-175e4d0a78d7", [allowed])
}

pub(super) fn case_enforcement() -> Resource<Client> {
    let enforced = boolean("enforce_consistent_case").required().doc("Whether such names are refused.");
    policy("Refuses names that differ from others only in case.", "7ed39669-655c-494e-b4a0-a08b4da0fcce", [enforced])
}

pub(super) fn check_credentials() -> Resource<Client> {
    policy("Refuses pushes that hold credentials.", "e67ae10f-cf9a-40bc-8e66-6b3a8216956e", [])
        .deprecated("Azure DevOps has retired this policy, and makes no new ones.")
}

pub(super) fn file_path_pattern() -> Resource<Client> {
    let refused = patterns("filepath_patterns").at("filenamePatterns").doc("The paths that are refused.");
    policy("Refuses files at certain paths.", "51c78909-e838-41a2-9496-c647091e3c61", [refused])
}

pub(super) fn max_file_size() -> Resource<Client> {
    let in_bytes = Codec::new(
        |size| Ok(size.as_i64().map(|size| size.saturating_mul(MEGABYTE)).into()),
        |bytes| Some((bytes.as_i64()? / MEGABYTE).into()),
    );
    let size = integer("max_file_size")
        .required()
        .check(|size| match size.as_i64() {
            Some(1 | 2 | 5 | 10 | 50 | 100 | 200) => Ok(()),
            _ => Err("1, 2, 5, 10, 50, 100 or 200".to_owned()),
        })
        .example(1)
        .example(50)
        .at("maximumGitBlobSizeInBytes")
        .sent_as(in_bytes)
        .doc("The largest size in megabytes.");
    policy("Refuses large files.", "2e26e725-8201-4edd-8bf5-978563c34a80", [size])
}

pub(super) fn max_path_length() -> Resource<Client> {
    let length = integer("max_path_length").required().between(1, 10_000).doc("The most characters in a path.");
    policy("Refuses long paths.", "001a79cf-fda1-4c4e-9e7c-bac40ee5ead8", [length])
}

pub(super) fn reserved_names() -> Resource<Client> {
    policy("Refuses names that some systems reserve.", "db2b9b4c-180d-4529-9701-01541d19f36b", [])
}
