//! `azuredevops_check_required_template`.

use tfkeel_sdk::prelude::*;

use super::check;
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let template = Block::new([
        string("repository_type")
            .default("azuregit")
            .one_of(&["azuregit", "github", "githubenterprise", "bitbucket"])
            .sent_as(codec::renamed(&[("azuregit", "git")]))
            .doc("Who hosts the repository."),
        string("repository_name").required().not_empty().doc("The repository, as `PROJECT/NAME` or `OWNER/NAME`."),
        string("repository_ref").required().not_empty().doc("The branch or tag, such as `refs/heads/main`."),
        string("template_path").required().not_empty().doc("The template's file."),
    ]);
    let templates = blocks("required_template", template).required().at("settings.extendsChecks");
    let fields = Block::new([templates.doc("A template that will do.")]);
    check::resource("Admits only pipelines that extend a template.", "4020e66e-b0f3-47e1-bc88-48f3cc59b5f3", fields)
}
