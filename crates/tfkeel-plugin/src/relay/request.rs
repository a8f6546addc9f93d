//! What a router needs to know of a call, and the reply that fails it without losing anything.

use bytes::Bytes;
use prost::Message;
use tfkeel_value::Value;

use super::{Kind, Shape, raw::Raw};
use crate::{Diagnostic, wire};

/// A call of the provider service, as it came.
#[derive(Clone)]
pub struct Request {
    /// The method's name in protocol 6.
    pub method: String,
    /// The message.
    pub bytes: Bytes,
}

/// For each method: the kind of name in its request, and the field of its reply that holds diagnostics.
const METHODS: [(&str, Option<Kind>, u32); 25] = [
    ("GetProviderSchema", None, 4),
    ("GetResourceIdentitySchemas", None, 2),
    ("GetFunctions", None, 2),
    ("ValidateProviderConfig", None, 2),
    ("ConfigureProvider", None, 1),
    ("ValidateResourceConfig", Some(Kind::Resource), 1),
    ("UpgradeResourceState", Some(Kind::Resource), 2),
    ("UpgradeResourceIdentity", Some(Kind::Resource), 2),
    ("ReadResource", Some(Kind::Resource), 2),
    ("PlanResourceChange", Some(Kind::Resource), 4),
    ("ApplyResourceChange", Some(Kind::Resource), 3),
    ("ImportResourceState", Some(Kind::Resource), 2),
    ("MoveResourceState", Some(Kind::Resource), 2),
    ("GenerateResourceConfig", Some(Kind::Resource), 2),
    ("ValidateDataResourceConfig", Some(Kind::DataSource), 1),
    ("ReadDataSource", Some(Kind::DataSource), 2),
    ("ValidateEphemeralResourceConfig", Some(Kind::Ephemeral), 1),
    ("OpenEphemeralResource", Some(Kind::Ephemeral), 1),
    ("RenewEphemeralResource", Some(Kind::Ephemeral), 1),
    ("CloseEphemeralResource", Some(Kind::Ephemeral), 1),
    ("ValidateListResourceConfig", Some(Kind::List), 1),
    ("ListResource", Some(Kind::List), 4),
    ("ValidateActionConfig", Some(Kind::Action), 1),
    ("PlanAction", Some(Kind::Action), 1),
    ("InvokeAction", Some(Kind::Action), 1),
];

pub(super) fn first_error(reply: &Raw, tag: u32) -> Option<Diagnostic> {
    let mut all = reply.all(tag).filter_map(|bytes| wire::Diagnostic::decode(bytes.clone()).ok());
    all.find(|diagnostic| diagnostic.severity == 1).map(|error| Diagnostic::new(error.summary, error.detail))
}

impl Request {
    fn fields(&self) -> Raw {
        Raw::parse(self.bytes.clone())
    }

    fn diagnostics_tag(&self) -> u32 {
        METHODS.iter().find(|known| known.0 == self.method).map_or(1, |known| known.2)
    }

    /// The type or function that it is about; `None` if it is about the provider as a whole.
    pub fn subject(&self) -> Option<(Kind, String)> {
        match self.method.as_str() {
            "CallFunction" => Some((Kind::Function, self.fields().text(1))),
            "MoveResourceState" => Some((Kind::Resource, self.fields().text(5))),
            method => Some((METHODS.iter().find(|known| known.0 == method)?.1?, self.fields().text(1))),
        }
    }

    /// Whether it may change something, so that it must never be made twice.
    pub fn is_write(&self) -> bool {
        matches!(self.method.as_str(), "ApplyResourceChange" | "InvokeAction" | "OpenEphemeralResource")
    }

    /// The prior and the planned state of an apply.
    pub fn states(&self, shape: &Shape) -> Vec<Value> {
        let fields = self.fields();
        let tags = [2, 3].into_iter().filter(|_| self.method == "ApplyResourceChange");
        tags.filter_map(|tag| shape.decode(&fields.message(tag).bytes(1))).collect()
    }

    /// This call about the provider's settings, for a provider whose settings have another shape.
    #[must_use]
    pub fn with_settings(&self, from: &Shape, to: &Shape) -> Self {
        let recast = |value: Raw| Raw::default().with(1, to.recast(value.bytes(1), from));
        let tag = if self.method == "ConfigureProvider" { 2 } else { 1 };
        Self { method: self.method.clone(), bytes: self.fields().edit(tag, recast).into() }
    }

    /// One result of this listing, with its resource in another shape.
    pub fn recast_listed(result: Bytes, from: &Shape, to: &Shape) -> Bytes {
        Raw::parse(result).edit(3, |value| Raw::default().with(1, to.recast(value.bytes(1), from))).into()
    }

    /// A reply to this call, without the resource's identity.
    pub fn without_identity(&self, reply: Bytes) -> Bytes {
        let reply = Raw::parse(reply);
        Bytes::from(match self.method.as_str() {
            "ReadResource" | "ApplyResourceChange" => reply.without(5),
            "PlanResourceChange" => reply.without(7),
            "MoveResourceState" => reply.without(4),
            "ImportResourceState" => reply.edit(1, |imported| imported.without(4)),
            _ => reply,
        })
    }

    /// The first error in a reply to this call.
    pub fn error_in(&self, reply: &Bytes) -> Option<Diagnostic> {
        first_error(&Raw::parse(reply.clone()), self.diagnostics_tag())
    }

    /// A reply that fails this call with `error`, and keeps the resource as it was.
    pub fn failure(&self, error: Diagnostic) -> Bytes {
        let (request, mut reply, text) = (self.fields(), Raw::default(), error.to_string());
        wire::diagnostics(vec![error]).iter().for_each(|it| reply.push(self.diagnostics_tag(), it.encode_to_vec()));
        // From the request's field to the reply's: the state, the private data and the identity.
        let kept: &[(u32, u32)] = match self.method.as_str() {
            "ApplyResourceChange" if *request.message(2).bytes(1) == [0xc0] => &[(2, 1)],
            "ApplyResourceChange" => &[(2, 1), (5, 2), (7, 5)],
            "ReadResource" => &[(2, 1), (3, 3), (6, 5)],
            "CallFunction" => return Raw::default().with(2, Raw::default().with(1, text)).into(),
            "InvokeAction" => return Raw::default().with(2, reply).into(),
            _ => &[],
        };
        kept.iter().for_each(|(from, to)| request.all(*from).for_each(|bytes| reply.push(*to, bytes.clone())));
        reply.into()
    }
}
