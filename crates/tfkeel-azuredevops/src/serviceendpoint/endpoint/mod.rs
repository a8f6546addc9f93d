//! What all service connections share: the common fields, write-only forms of the secrets, and the lifecycle.

mod fields;
mod lifecycle;
pub(super) mod lookup;
mod probe;
pub(super) mod sharing;

use tfkeel_sdk::{declare::Nesting, prelude::*};

pub(super) use self::fields::*;
use crate::{
    client::{Client, Route},
    fields::project_id,
    rest::{Collection, Stock, id_in_project},
};

const REFERENCES: &str = "serviceEndpointProjectReferences";

pub(crate) const ENDPOINTS: Collection = Collection::at(Route::new("{project_id}/_apis/serviceendpoint/endpoints", 4))
    .shared_through(REFERENCES)
    .told_by(&["name", "type"])
    .filtered_by("endpointNames")
    .listed_with("includeFailed");

/// One type of service connection.
pub(super) struct Endpoint {
    /// `None` if the configuration names the type.
    kind: Option<&'static str>,
    url: Option<&'static str>,
    scheme: Option<&'static str>,
    /// Fields, and the scheme that giving each one selects.
    other_schemes: Vec<(&'static str, &'static str)>,
    derive: fn(&mut Call) -> Result<()>,
    amend: fn(&Call, &mut Json),
}

impl Endpoint {
    /// `kind` is the service's name for the type.
    pub(super) fn of_type(kind: &'static str) -> Self {
        Self { kind: Some(kind), ..Self::of_any_type() }
    }

    /// For a resource whose fields give the type.
    pub(super) fn of_any_type() -> Self {
        Self { kind: None, url: None, scheme: None, other_schemes: Vec::new(), derive: |_| Ok(()), amend: |_, _| {} }
    }

    /// The URL, for a type that has no field for it.
    pub(super) fn url(self, url: &'static str) -> Self {
        Self { url: Some(url), ..self }
    }

    /// The authorization scheme, for a type whose fields do not set it.
    pub(super) fn scheme(self, scheme: &'static str) -> Self {
        Self { scheme: Some(scheme), ..self }
    }

    /// The scheme instead while `field`, or its write-only form, is given.
    pub(super) fn scheme_with(mut self, field: &'static str, scheme: &'static str) -> Self {
        self.other_schemes.push((field, scheme));
        self
    }

    /// The type's own [`Steps::derive`](crate::rest::Steps::derive).
    pub(super) fn deriving(self, derive: fn(&mut Call) -> Result<()>) -> Self {
        Self { derive, ..self }
    }

    /// Has the last word on the body of each create and update, for what depends on several fields at once.
    pub(super) fn amending(self, amend: fn(&Call, &mut Json)) -> Self {
        Self { amend, ..self }
    }

    /// The resource with the type's `own` fields, which map to `url`, `data` and `authorization`.
    pub(super) fn resource(self, doc: &'static str, own: Block) -> Resource<Client> {
        let own = with_write_only_forms(own);
        let authorization = authorization().follows(&self.scheme_sources(&own));
        let common = [name("service_endpoint_name"), description().length(0, 1024), authorization, sharing::field()];
        let mut fields = own.and(common).constant("owner", "library");
        for (path, constant) in [("type", self.kind), ("url", self.url)] {
            fields = constant.into_iter().fold(fields, |fields, constant| fields.constant(path, constant));
        }
        self.bare_resource(doc, fields)
    }

    /// The resource with only a project beside `fields`.
    pub(super) fn bare_resource(self, doc: &'static str, fields: Block) -> Resource<Client> {
        Resource::new(doc, fields.and([project_id()]).rule(sharing::check), Stock(self))
            .timeouts(Timeouts::minutes(2, 1, 2, 2))
            .import_id(id_in_project)
            .import_form("PROJECT/ID")
    }

    /// The fields whose change can change the scheme in place.
    fn scheme_sources(&self, own: &Block) -> Vec<&'static str> {
        let selects = |field: &&Field| {
            let name = field.name.trim_end_matches("_wo_version");
            self.other_schemes.iter().any(|(selector, _)| *selector == name)
                || field.nested().is_some_and(|nested| nested.block.constants.iter().any(|(at, _)| *at == SCHEME))
        };
        own.fields.iter().filter(selects).map(|field| field.name).collect()
    }

    fn scheme_for(&self, values: &Value) -> Option<&'static str> {
        self.other_schemes.iter().find(|(field, _)| is_given(values, field)).map(|(_, scheme)| *scheme).or(self.scheme)
    }
}

/// Whether the field at `path` has a value, in either form.
pub(super) fn is_given(values: &Value, path: &str) -> bool {
    values.has(path) || values.has(&format!("{path}_wo"))
}

/// Gives each [`secret`] its write-only form, but for those in a set, where Terraform allows none.
fn with_write_only_forms(block: Block) -> Block {
    let is_secret =
        |field: &&Field| field.sent && !field.read && field.nested().is_none() && field.write_only.is_none();
    let secrets: Vec<_> = block.fields.iter().filter(is_secret).map(|field| field.name).collect();
    let block = block.map_fields(|field| match field.nested().map(|nested| nested.nesting) {
        Some(Nesting::List) => field.map_block(with_write_only_forms),
        _ => field,
    });
    secrets.into_iter().fold(block, Block::with_write_only_form)
}
