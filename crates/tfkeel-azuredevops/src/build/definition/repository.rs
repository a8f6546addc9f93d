//! Where a pipeline's code is.

use tfkeel_azure::Url;
use tfkeel_sdk::prelude::*;

fn short_branch(name: &str) -> &str {
    name.strip_prefix("refs/heads/").unwrap_or(name)
}

static BRANCH: Format = Format::new("a branch", |_| true, &["main", "trunk"])
    .same_if(|a, b| short_branch(a) == short_branch(b))
    .stored_as(|name| short_branch(name).to_owned());

pub(super) fn field() -> Field {
    let own = [
        string("repo_type")
            .required()
            .one_of(&["GitHub", "TfsGit", "Bitbucket", "GitHubEnterprise", "Git"])
            .at("type")
            .written_by(write_source)
            .doc("Who hosts it: `TfsGit` is Azure Repos, and `Git` any other server."),
        string("repo_id")
            .required()
            .at("id")
            .written_by(write_source)
            .doc("The repository: its ID in Azure Repos, and `OWNER/NAME` elsewhere."),
        string("url")
            .optional_computed()
            .follows(&["repo_type", "repo_id", "github_enterprise_url"])
            .required_when("repo_type", &["Git"])
            .conflicts_with(&["github_enterprise_url"])
            .tried_with("repo_type", "Git")
            .written_by(write_source)
            .doc("The URL for cloning it."),
        string("github_enterprise_url")
            .default("")
            .format(&format::HTTP_URL)
            .required_when("repo_type", &["GitHubEnterprise"])
            .only_when("repo_type", &["GitHubEnterprise"])
            .written_by(write_source)
            .read_by(read_enterprise_url)
            .doc("The URL of the GitHub Enterprise server."),
        string("branch_name").default("master").format(&BRANCH).at("defaultBranch").doc("The default branch."),
        string("service_connection_id")
            .default("")
            .always_sent()
            .required_when("repo_type", &["Bitbucket", "GitHubEnterprise"])
            .at("properties.connectedServiceId")
            .doc("The service connection that gives access to it."),
        boolean("report_build_status")
            .default(true)
            .absent_means(false)
            .at("properties.reportBuildStatus")
            .sent_as(codec::text())
            .doc("Whether the host is told how runs end."),
    ];
    let yml_path = string("yml_path")
        .only_when("repo_type", &["GitHub", "TfsGit", "Bitbucket", "GitHubEnterprise"])
        .at("process.yamlFilename")
        .doc("The pipeline's YAML file.");
    block("repository", Block::new(under("repository", own)).and([yml_path]))
        .inline()
        .required()
        .doc("The code to build.")
}

/// The state has the branch's short name, but the service is given it as it was written.
pub(super) fn spell_branch(config: &Value, definition: &mut Json) {
    const AT: &str = "repository.defaultBranch";
    if let Some(written) =
        config.text("repository.branch_name").filter(|name| Some(short_branch(name)) == definition.text(AT))
    {
        definition.put(AT, written);
    }
}

fn write_source(writing: Writing<'_>, definition: &mut Json) -> Result<(), String> {
    let [kind, id, server] =
        ["repo_type", "repo_id", "github_enterprise_url"].map(|name| writing.siblings.text(name).unwrap_or_default());
    let server = server.trim_end_matches('/');
    let (derived_url, api_url) = match kind {
        "GitHub" => (format!("https://github.com/{id}.git"), format!("https://api.github.com/repos/{id}")),
        "GitHubEnterprise" => (format!("{server}/{id}.git"), format!("{server}/api/v3/repos/{id}")),
        "Bitbucket" => {
            (format!("https://bitbucket.org/{id}.git"), format!("https://api.bitbucket.org/2.0/repositories/{id}"))
        }
        _ => Default::default(),
    };
    let url = writing.siblings.text("url").unwrap_or(&derived_url);
    let mut repository = definition.take_at("repository");
    for (path, text) in [("type", kind), ("id", id), ("name", id), ("url", url), ("properties.apiUrl", &api_url)] {
        repository.put(path, text);
    }
    for (path, text) in [("properties.cloneUrl", url), ("properties.fullName", "repository"), ("clean", "true")] {
        if kind == "Git" {
            repository.put(path, text);
        } else if path != "clean" || writing.prior.text("repo_type") == Some("Git") {
            // What the service noted of the earlier repository does not hold for this one.
            repository.take_at(path);
        }
    }
    definition.put("repository", repository);
    Ok(())
}

fn read_enterprise_url(definition: &Json, held: &Value) -> Option<Json> {
    let url =
        definition.text("repository.url").filter(|_| definition.text("repository.type") == Some("GitHubEnterprise"))?;
    match held.text("github_enterprise_url") {
        Some(server) if url.starts_with(&format!("{}/", server.trim_end_matches('/'))) => Some(server.into()),
        _ => Some(Url::parse(url).ok()?.origin().ascii_serialization().into()),
    }
}
