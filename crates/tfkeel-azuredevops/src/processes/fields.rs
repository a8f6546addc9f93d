//! Fields that several parts of a process have.

use tfkeel_sdk::{codec::Codec, prelude::*};

use crate::fields::NAME;

/// Why a type that customizes what a parent process has cannot obey [`Law::NothingStolen`].
pub(super) const ALWAYS_THERE: &str = "It customizes something that is always there.";

static COLOR: Format = Format::new(
    "a color in hexadecimal, such as #009ccc",
    |text| text.strip_prefix('#').is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|it| it.is_ascii_hexdigit())),
    &["#cc293d", "#339947"],
)
.any_case();

pub(super) fn process_id() -> Field {
    string("process_id")
        .required()
        .replaces()
        .format(&format::UUID)
        .unmapped()
        .refers_to("azuredevops_workitemtrackingprocess_process", "id")
        .doc("The process's ID.")
}

/// A part of the object's address, which the lifecycle sends.
pub(super) fn address_part(name: &'static str) -> Field {
    string(name).required().replaces().format(&NAME).unmapped()
}

/// The process, and the work item type in the attribute `name`.
pub(super) fn in_type(name: &'static str) -> Block {
    let kind = address_part(name)
        .example("${azuredevops_workitemtrackingprocess_workitemtype.id}")
        .doc("The reference name of the work item type, which must not be a built-in one.");
    Block::new([process_id(), kind])
}

pub(super) fn color() -> Field {
    let without_hash = Codec::new(
        |color| Ok(color.as_str().map(|color| color.trim_start_matches('#')).into()),
        |sent| sent.text("").map(|hex| format!("#{hex}").into()),
    );
    string("color").format(&COLOR).sent_as(without_hash).doc("Its color, as `#` and six hexadecimal digits.")
}

pub(super) fn is_enabled() -> Field {
    boolean("is_enabled").default(true).at("isDisabled").sent_as(codec::negated())
}

pub(super) fn order() -> Field {
    integer("order").optional_computed().zero_differs()
}

/// The body of a write, with an `order` only if one is configured: the service renumbers as siblings come and go.
pub(super) fn ordered_body(call: &Call) -> Result<Json> {
    let mut body = call.body()?;
    if call.config().at("order").is_null() {
        body.take_at("order");
    }
    Ok(body)
}

pub(super) fn label() -> Field {
    string("label").required().format(&format::NOT_BLANK).doc("What the form calls it.")
}

pub(super) fn visible() -> Field {
    boolean("visible").default(true).doc("Whether the form shows it.")
}

pub(super) fn url() -> Field {
    string("url").computed().doc("Its address in the API.")
}
