//! Licences: of a user, of a service principal, and of all the members of a group.

mod lifecycle;

use tfkeel_sdk::{Provider, codec::Codec, prelude::*};

use self::lifecycle::Holder;
use crate::{Client, fields::NAME};

const LICENCES: &[&str] = &["advanced", "earlyAdopter", "express", "none", "professional", "stakeholder"];
const SOURCES: &[&str] = &["account", "auto", "msdn", "none", "profile", "trial"];

static LICENCE: Format = Format::new(
    "one of `advanced`, `basic`, `earlyAdopter`, `express`, `none`, `professional` or `stakeholder`",
    |text| LICENCES.contains(&spelt(text)),
    &["stakeholder", "advanced"],
)
.same_if(|one, other| {
    // The service gives either of these for the other.
    let is_basic = |text| matches!(spelt(text), "express" | "earlyAdopter");
    spelt(one) == spelt(other) || is_basic(one) && is_basic(other)
});

/// The service's word for a licence.
fn spelt(licence: &str) -> &str {
    let licence = if licence.eq_ignore_ascii_case("basic") { "express" } else { licence };
    LICENCES.iter().copied().find(|word| word.eq_ignore_ascii_case(licence)).unwrap_or(licence)
}

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider
        .resource("azuredevops_group_entitlement", group)
        .resource("azuredevops_service_principal_entitlement", service_principal)
        .resource("azuredevops_user_entitlement", user)
}

fn user() -> Resource<Client> {
    let subject = [
        name("principal_name")
            .conflicts_with(&["origin"])
            .example("one-${n}@example.test")
            .example("two-${n}@example.test")
            .doc("The name with which the user signs in."),
        origin_id().requires(&["origin"]),
        origin().requires(&["origin_id"]),
    ];
    let fields = fields(Holder::User, subject).exactly_one_of(&["principal_name", "origin_id"]);
    Resource::new("A user's place in the organization, and licence.", fields, Holder::User)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
}

fn service_principal() -> Resource<Client> {
    let subject = [origin_id().required(), origin(), string("display_name").computed().doc("Its name.")];
    let fields = fields(Holder::ServicePrincipal, subject);
    Resource::new("A service principal's place in the organization, and licence.", fields, Holder::ServicePrincipal)
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
}

fn group() -> Resource<Client> {
    let subject = [
        name("display_name")
            .conflicts_with(&["origin"])
            .doc("The name of a new group, which is deleted with the rule."),
        origin_id().requires(&["origin"]),
        origin().requires(&["origin_id"]),
        string("principal_name").computed().doc("The group's name, after that of its scope."),
    ];
    let fields = fields(Holder::Group, subject).exactly_one_of(&["display_name", "origin_id"]);
    Resource::new("A rule that gives the members of a group a licence.", fields, Holder::Group)
        .timeouts(Timeouts::minutes(30, 5, 30, 30))
}

fn name(name: &'static str) -> Field {
    string(name).optional_computed().replaces().format(&NAME)
}

fn origin() -> Field {
    name("origin").example("aad").doc("The kind of directory, such as `aad`.")
}

fn origin_id() -> Field {
    name("origin_id")
        .example("7f2e3c74-9d50-4183-9c32-5e4d3f607182")
        .example("803f4d85-ae61-4294-8d43-6f5e40718293")
        .doc("The object ID in the directory.")
}

fn fields(holder: Holder, subject: impl IntoIterator<Item = Field>) -> Block {
    let descriptor = string("descriptor").computed().doc("The name by which memberships and permissions refer to it.");
    let as_spelt = Codec::new(|word| Ok(spelt(word.as_str().unwrap_or_default()).into()), |word| Some(word.clone()));
    let level = [
        string("account_license_type")
            .default("express")
            .format(&LICENCE)
            .sent_as(as_spelt)
            .doc("The licence. `basic` is `express`."),
        string("licensing_source").default("account").one_of_any_case(SOURCES).doc("Where the licence comes from."),
    ];
    Block::new(under(holder.subject(), subject.into_iter().chain([descriptor]))).and(under(holder.level(), level))
}
