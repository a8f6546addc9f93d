//! The fields that many types share.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{IdType, ids};

/// A region, in which case and spaces mean nothing.
pub static LOCATION: Format =
    Format::new("an Azure region, such as westeurope", |text| !text.trim().is_empty(), &["westeurope", "northeurope"])
        .same_if(|a, b| squeezed(a) == squeezed(b))
        .stored_as(squeezed);

static EDGE_ZONE: Format =
    Format::new("the name of an edge zone", LOCATION.accepts, &["microsoftlosangeles1", "microsoftvancouver1"])
        .same_if(LOCATION.same)
        .stored_as(squeezed);

/// The name of a resource group.
pub static GROUP_NAME: Format = Format::new(
    "1 to 90 letters, digits, hyphens, underscores, periods and parentheses, with no period at the end",
    |text| {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.()".contains(letter);
        (1..=90).contains(&text.len()) && text.chars().all(is_allowed) && !text.ends_with('.')
    },
    &["one", "two"],
)
.any_case();

/// One name in an ID.
pub static NAME: Format = Format::new(
    "a name that is not empty and has no slash or line break",
    |text| tfkeel_sdk::transport::path_segment(text).is_ok(),
    &[],
)
.any_case();

/// A location as Azure's replies spell it.
pub fn squeezed(location: &str) -> String {
    location.replace(' ', "").to_lowercase()
}

/// An argument that fills the placeholder of its name in the ID.
pub fn id_part(name: &'static str) -> Field {
    string(name).required().replaces().unmapped().format(&NAME)
}

/// `name`. Add the type's own checks.
pub fn name() -> Field {
    id_part("name").doc("The name.")
}

/// `resource_group_name`.
pub fn resource_group_name() -> Field {
    id_part("resource_group_name")
        .format(&GROUP_NAME)
        .refers_to("azurerm_resource_group", "name")
        .doc("The resource group that holds it.")
}

/// The argument that holds the ID of the [parent](super::Arm::child_of).
pub fn parent_id(name: &'static str, kind: &'static IdType) -> Field {
    id_part(name).format(kind.format())
}

/// `location`.
pub fn location() -> Field {
    string("location").required().replaces().format(&LOCATION).doc("The Azure region.")
}

/// `tags`.
pub fn tags() -> Field {
    let limited = Codec::new(
        |tags| {
            let keys = || tags.as_object().into_iter().flat_map(|entries| entries.keys());
            let is_valid = keys().count() <= 50 && keys().all(|key| key.chars().count() <= 512);
            if is_valid { Ok(tags) } else { Err("at most 50 tags, with keys of at most 512 characters".to_owned()) }
        },
        |sent| Some(sent.clone()),
    );
    string_map("tags").length(0, 256).sent_as(limited).always_sent().doc("Tags.")
}

/// `name`, `resource_group_name`, `location` and `tags`, with the type's own `name`.
pub fn located(name: Field) -> Block {
    Block::new([name, resource_group_name(), location(), tags()])
}

/// For a data source: `name` and `resource_group_name`, and the fields at `paths` of `resource`, which `declared` has.
pub fn found_by_name(resource: &str, declared: &Block, paths: &[&str]) -> Block {
    let arguments = [name(), resource_group_name()].map(|argument| {
        let attribute = argument.name;
        argument.without_examples().refers_to(resource, attribute)
    });
    Block::new(arguments).and(declared.reported(paths).fields.iter().cloned())
}

/// `zones`. A change replaces.
pub fn zones() -> Field {
    string_set("zones")
        .replaces()
        .not_empty()
        .example(json!(["1"]))
        .example(json!(["2"]))
        .doc("The availability zones.")
}

/// `edge_zone`.
pub fn edge_zone() -> Field {
    let extended =
        Codec::new(|name| Ok(json!({"name": name, "type": "EdgeZone"})), |sent| sent.text("name").map(Json::from));
    let field = string("edge_zone").replaces().format(&EDGE_ZONE).at("extendedLocation").sent_as(extended);
    field.doc("The edge zone within the region.")
}

/// The ID of another resource, which the service holds as `{"id": ...}`.
pub fn reference(name: &'static str, kind: &'static IdType) -> Field {
    string(name).format(kind.format()).sent_as(codec::wrapped("id"))
}

/// A set of [references](reference).
pub fn references(name: &'static str, kind: &'static IdType) -> Field {
    string_set(name).format(kind.format()).sent_as(codec::each(codec::wrapped("id")))
}

/// A flag that the service spells `Enabled` or `Disabled`.
pub fn enabled(name: &'static str) -> Field {
    boolean(name).sent_as(codec::flag("Enabled", "Disabled"))
}

/// Which managed identities a type can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Identities {
    /// Only its own.
    System,
    /// Only those of the user.
    User,
    /// Either kind.
    SystemOrUser,
    /// Either kind, or both.
    SystemAndUser,
    /// Either kind, or both, at a service that spells "both" without a space, as Storage does.
    SystemAndUserUnspaced,
}

const BOTH: &str = "SystemAssigned, UserAssigned";

/// The `identity` block.
pub fn identity(allowed: Identities) -> Field {
    let types: &[&str] = match allowed {
        Identities::System => &["SystemAssigned"],
        Identities::User => &["UserAssigned"],
        Identities::SystemOrUser => &["SystemAssigned", "UserAssigned"],
        Identities::SystemAndUser | Identities::SystemAndUserUnspaced => &["SystemAssigned", "UserAssigned", BOTH],
    };
    let is_unspaced = allowed == Identities::SystemAndUserUnspaced;
    let spacing = Codec::new(
        move |plain| Ok(if is_unspaced && plain == BOTH { squeezed_list(BOTH).into() } else { plain }),
        |sent| Some(squeezed_list(sent.as_str()?).replace(',', ", ").into()),
    );
    let fields = Block::new([
        string("type").required().one_of(types).sent_as(spacing).doc("The kinds of identity."),
        string_set("identity_ids")
            .format(ids::USER_ASSIGNED_IDENTITY.format())
            .only_when("type", &["UserAssigned", BOTH])
            .required_when("type", &["UserAssigned", BOTH])
            .at("userAssignedIdentities")
            .sent_as(codec::keys())
            .when_removed(Json::Null)
            .doc("The user-assigned identities."),
        string("principal_id").computed().follows(&["type"]).doc("The principal of the system-assigned identity."),
        string("tenant_id").computed().follows(&["type"]).doc("The tenant of the system-assigned identity."),
    ]);
    let fields = match allowed {
        Identities::System => fields.without(&["identity_ids"]),
        Identities::User => fields.without(&["principal_id", "tenant_id"]).adjust("identity_ids", Field::required),
        _ => fields,
    };
    block("identity", fields)
        .read_by(|reply, _| {
            let is_none = reply.text("identity.type").is_some_and(|kind| kind.eq_ignore_ascii_case("None"));
            (!is_none).then(|| reply.at("identity").clone())
        })
        .when_removed(json!({"type": "None"}))
        .doc("The managed identities.")
}

/// The `identity` block as data sources have it, in which the IDs are a list.
pub fn reported_identity(allowed: Identities) -> Field {
    let listed = string_list("identity_ids")
        .format(ids::USER_ASSIGNED_IDENTITY.format())
        .at("userAssignedIdentities")
        .sent_as(codec::keys())
        .doc("The user-assigned identities.");
    identity(allowed).map_block(|fields| fields.without(&["identity_ids"]).and([listed])).reported()
}

fn squeezed_list(words: &str) -> String {
    words.replace(' ', "")
}
