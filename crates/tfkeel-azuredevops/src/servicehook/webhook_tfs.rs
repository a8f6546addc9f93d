//! `azuredevops_servicehook_webhook_tfs`.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{Hook, project, tfs_events};
use crate::Client;

const MESSAGE_FORMATS: &[&str] = &["all", "text", "html", "markdown", "none"];

/// What the service shows in place of an input that it holds confidential.
const MASK: &str = "********";

static HEADER_VALUE: Format =
    Format::new("one line", |text| !text.trim().contains(['\r', '\n']), &[]).same_if(|a, b| a.trim() == b.trim());

pub(super) fn resource() -> Resource<Client> {
    let request = [
        string("url").required().format(&format::HTTP_URL).doc("Where the events are posted."),
        boolean("accept_untrusted_certs")
            .default(false)
            .sent_as(codec::flag("true", "false"))
            .doc("Whether the server's certificate goes unchecked."),
        string("basic_auth_username").sent_as(unless_masked()).doc("The user name for basic authentication."),
        string("basic_auth_password").sensitive().never_returned().doc("The password for basic authentication."),
        string_map("http_headers").format(&HEADER_VALUE).sent_as(header_lines()).doc("Headers of each request."),
        string("resource_details_to_send")
            .default("all")
            .one_of(&["all", "minimal", "none"])
            .doc("How much of the event's object is sent."),
        string("messages_to_send").default("all").one_of(MESSAGE_FORMATS).doc("The formats of the short message."),
        string("detailed_messages_to_send")
            .default("all")
            .one_of(MESSAGE_FORMATS)
            .doc("The formats of the long message."),
    ];
    let version = string("resource_version").default("latest").always_returned().doc("The version of the payload.");
    let fields = Block::new([project(), version])
        .and(under("consumerInputs", request))
        .and(tfs_events::all())
        .exactly_one_of(tfs_events::NAMES)
        .rule(tfs_events::check_project);
    Hook { publisher: "tfs", consumer: "webHooks", action: "httpRequest" }
        .resource("Posts a project's events of one kind to a URL.", fields)
}

fn unless_masked() -> Codec {
    Codec::new(Ok, |sent| (sent != MASK).then(|| sent.clone()))
}

/// A map in Terraform; at the service lines of `name:value`.
fn header_lines() -> Codec {
    let line = |(name, value): (&String, &Json)| match name.contains([':', '\r', '\n']) || name.trim() != name {
        true => Err("keyed by header names, which have no colon or line break, and no space around them".to_owned()),
        false => Ok(format!("{name}:{}", value.as_str().unwrap_or_default().trim())),
    };
    Codec::new(
        move |plain| {
            let lines: Result<Vec<_>, _> = plain.as_object().into_iter().flatten().map(line).collect();
            Ok(lines?.join("\n").into())
        },
        |sent| {
            let lines = sent.as_str()?.lines().filter(|line| !line.trim().is_empty());
            lines.map(|line| line.split_once(':').map(|(name, value)| (name.trim(), value.trim()))).collect()
        },
    )
}
