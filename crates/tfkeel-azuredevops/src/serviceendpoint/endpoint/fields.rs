//! The fields that several types of connection have, and where a connection keeps them.

use tfkeel_sdk::prelude::*;

pub(crate) const SCHEME: &str = "authorization.scheme";
pub(crate) const PARAMETERS: &str = "authorization.parameters";
pub(crate) const BASIC: &str = "UsernamePassword";
pub(crate) const TOKEN: &str = "Token";

/// A URL to which pipeline tasks append their own paths.
pub(crate) static BASE_URL: Format = Format::new(
    "a URL that starts with http:// or https:// and does not end with a slash",
    |text| (format::HTTP_URL.accepts)(text) && !text.ends_with('/'),
    format::HTTP_URL.examples,
);

/// A field at `name` in the connection's `data`, where the service keeps everything as text.
pub(crate) fn data(field: Field, name: &str) -> Field {
    field.at(format!("data.{name}")).sent_as(codec::text())
}

/// A field at `name` in the parameters of the connection's authorization.
pub(crate) fn parameter(field: Field, name: &str) -> Field {
    field.at(format!("{PARAMETERS}.{name}")).sent_as(codec::text())
}

/// The segment after `key` in the Azure resource ID at `path`.
pub(crate) fn segment_after(endpoint: &Json, path: &str, key: &str) -> Option<Json> {
    let segments: Vec<&str> = endpoint.text(path)?.strip_prefix('/')?.split('/').collect();
    segments.as_chunks().0.iter().find(|[name, _]| name.eq_ignore_ascii_case(key)).map(|[_, value]| (*value).into())
}

/// A string that the service never shows again. It also gets a write-only form.
pub(crate) fn secret(name: &'static str) -> Field {
    string(name).sensitive().never_returned()
}

/// A [`secret`] that upstream does not mark as sensitive: Terraform plans an update when such a mark comes or goes.
pub(crate) fn unmarked_secret(name: &'static str) -> Field {
    string(name).never_returned()
}

pub(crate) fn name(name: &'static str) -> Field {
    string(name).required().format(&format::NOT_BLANK).at("name").doc("Its name.")
}

pub(crate) fn description() -> Field {
    string("description").default("Managed by Terraform").absent_means("").doc("What it is for.")
}

pub(super) fn authorization() -> Field {
    string_map("authorization")
        .computed()
        .read_by(|endpoint, _| endpoint.text(SCHEME).map(|scheme| json!({"scheme": scheme})))
        .doc("The `scheme` by which it signs in.")
}

pub(crate) fn url(name: &'static str) -> Field {
    string(name).required().format(&format::HTTP_URL).at("url").doc("The server's URL.")
}

pub(crate) fn username(name: &'static str) -> Field {
    parameter(string(name), "username").doc("The user name.")
}

pub(crate) fn password(name: &'static str) -> Field {
    parameter(secret(name), "password").doc("The password.")
}

pub(crate) fn token(name: &'static str) -> Field {
    parameter(secret(name), "apitoken").doc("The access token.")
}

/// The block that holds the parameters of one authorization `scheme`.
pub(crate) fn scheme_block(name: &'static str, scheme: &'static str, fields: Block) -> Field {
    block(name, fields.marked_by(SCHEME, scheme)).inline().always_returned()
}

/// `fields`, with a choice between a token and a password for `user`.
pub(crate) fn token_or_basic(fields: impl IntoIterator<Item = Field>, user: Field) -> Block {
    let basic = Block::new([user.required(), password("password").required()]);
    Block::new(fields)
        .and([
            scheme_block("authentication_token", TOKEN, Block::new([token("token").required()]))
                .doc("Access by a token."),
            scheme_block("authentication_basic", BASIC, basic).doc("Access by a user name and password."),
        ])
        .exactly_one_of(&["authentication_token", "authentication_basic"])
}

/// `auth_personal`, and the write-only form of its token, which has to be outside that set.
pub(crate) fn personal_access(parameter_name: &str, variables: &'static [&'static str]) -> [Field; 3] {
    let token = parameter(secret("personal_access_token"), parameter_name)
        .required()
        .format(&format::NOT_BLANK)
        .env(variables)
        .doc("The token.");
    let [form, version] = token.write_only_form();
    let personal = block("auth_personal", Block::new([token])).as_set().inline().never_returned();
    [personal.doc("Access by a personal access token."), form, version]
}
