//! A provider's whole schema, of which only the parts that are asked for get decoded.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;

use super::{Peer, Shape, raw::Raw, request};
use crate::{Calls, Diagnostic, Status};

const PROVIDER: u32 = 1;
const DIAGNOSTICS: u32 = 4;
const PROVIDER_META: u32 = 5;
const CAPABILITIES: u32 = 6;

/// What a name in a provider's schema can stand for. The numbers are their fields in the schema's message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "Terraform's own words")]
pub enum Kind {
    Resource = 2,
    DataSource = 3,
    Function = 7,
    Ephemeral = 8,
    List = 9,
    Action = 11,
}

const KINDS: [Kind; 6] = [Kind::Resource, Kind::DataSource, Kind::Function, Kind::Ephemeral, Kind::List, Kind::Action];

/// Every type of a provider, with its identities, as protocol 6 describes them.
#[derive(Clone)]
pub struct Catalog {
    schema: Raw,
    identities: Raw,
    /// The entries of the schema's maps, each with its key.
    entries: BTreeMap<(Kind, String), Bytes>,
    /// The resource types that have an identity.
    identified: BTreeSet<String>,
}

/// Protocol 6 gave field 10 of an attribute to nested types, and moved the later ones up.
fn block_from_protocol_5(block: Raw, depth: usize) -> Raw {
    let block = block.edit(2, |attribute| attribute.retag(|tag| if tag >= 10 { tag + 1 } else { tag }));
    if depth > tfkeel_value::MAX_DEPTH {
        block
    } else {
        block.edit(3, |nested| nested.edit(2, |inner| block_from_protocol_5(inner, depth + 1)))
    }
}

fn from_protocol_5(reply: Raw) -> Raw {
    let schema = |schema: Raw| schema.edit(2, |block| block_from_protocol_5(block, 0));
    let reply = reply.edit(PROVIDER, schema).edit(PROVIDER_META, schema);
    KINDS.into_iter().fold(reply, |reply, kind| match kind {
        Kind::Function => reply,
        Kind::Action => reply.edit(kind as u32, |entry| entry.edit(2, |action| action.edit(1, schema))),
        _ => reply.edit(kind as u32, |entry| entry.edit(2, schema)),
    })
}

impl Catalog {
    fn new(schema: Raw, identities: Raw) -> Self {
        let of_kind = |kind: Kind| {
            schema.all(kind as u32).map(move |entry| ((kind, Raw::parse(entry.clone()).text(1)), entry.clone()))
        };
        let identified = identities.all(1).map(|entry| Raw::parse(entry.clone()).text(1)).collect();
        Self { entries: KINDS.into_iter().flat_map(of_kind).collect(), identified, schema, identities }
    }

    /// Asks a provider of protocol 6 for its schema.
    pub async fn of(provider: &dyn Calls) -> Result<Self, Diagnostic> {
        let first = |replies: Vec<Bytes>| Raw::parse(replies.into_iter().next().unwrap_or_default());
        let failed = |status: Status| Diagnostic::new("The provider gave no schema", status.message());
        let schema = provider.call("GetProviderSchema", Bytes::new()).await.map(first).map_err(failed)?;
        let identities = match provider.call("GetResourceIdentitySchemas", Bytes::new()).await {
            Err(status) if status.code() == tonic::Code::Unimplemented => Raw::default(),
            reply => reply.map(first).map_err(failed)?,
        };
        request::first_error(&schema, DIAGNOSTICS).map_or_else(|| Ok(Self::new(schema.clone(), identities)), Err)
    }

    /// Asks another process for its schema.
    pub async fn of_peer(peer: &Peer) -> Result<Self, Diagnostic> {
        let catalog = Self::of(peer).await?;
        Ok(if peer.protocol == 5 { Self::new(from_protocol_5(catalog.schema), catalog.identities) } else { catalog })
    }

    /// For a cache.
    pub fn to_bytes(&self) -> Bytes {
        Raw::default().with(1, self.schema.clone()).with(2, self.identities.clone()).into()
    }

    /// Reads [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: Bytes) -> Self {
        let both = Raw::parse(bytes);
        Self::new(both.message(1), both.message(2))
    }

    fn schema_of(&self, kind: Kind, name: &str) -> Option<Bytes> {
        Some(Raw::parse(self.entries.get(&(kind, name.to_owned()))?.clone()).bytes(2))
    }

    /// Whether it has this name.
    pub fn has(&self, kind: Kind, name: &str) -> bool {
        self.entries.contains_key(&(kind, name.to_owned()))
    }

    /// Whether it has this resource type, but no identity for it. Terraform would refuse it a state that holds one.
    pub fn lacks_identity(&self, name: &str) -> bool {
        self.has(Kind::Resource, name) && !self.identified.contains(name)
    }

    /// The schema version of a resource type.
    pub fn version(&self, name: &str) -> Option<u64> {
        Some(Raw::parse(self.schema_of(Kind::Resource, name)?).number(1))
    }

    /// The shape of a resource type.
    pub fn resource(&self, name: &str) -> Option<Shape> {
        self.schema_of(Kind::Resource, name).map(Shape::of_schema)
    }

    /// The shape of the provider's settings.
    pub fn settings(&self) -> Shape {
        Shape::of_schema(self.schema.bytes(PROVIDER))
    }

    /// Whether each new process of this provider must be asked for its schema before anything else.
    pub fn must_be_asked_first(&self) -> bool {
        self.schema.message(CAPABILITIES).number(2) == 0
    }

    /// One provider with these `settings`, which has our types where `is_ours` says so, and otherwise theirs.
    ///
    /// A type of ours has no identity where theirs [lacks](Self::lacks_identity) one.
    #[must_use]
    pub fn joined(&self, theirs: &Self, settings: &Shape, is_ours: impl Fn(Kind, &str) -> bool) -> Self {
        let mut schema =
            Raw::default().with(PROVIDER, settings.to_schema()).with(CAPABILITIES, self.schema.bytes(CAPABILITIES));
        theirs.schema.all(PROVIDER_META).for_each(|meta| schema.push(PROVIDER_META, meta.clone()));
        let mut identities = Raw::default();
        for (catalog, side) in [(self, true), (theirs, false)] {
            let kept = catalog.entries.iter().filter(|((kind, name), _)| is_ours(*kind, name) == side);
            kept.for_each(|((kind, _), entry)| schema.push(*kind as u32, entry.clone()));
            let is_shown = |name: &str| is_ours(Kind::Resource, name) == side && !theirs.lacks_identity(name);
            let kept = catalog.identities.all(1).filter(|entry| is_shown(&Raw::parse((*entry).clone()).text(1)));
            kept.for_each(|entry| identities.push(1, entry.clone()));
        }
        Self::new(schema, identities)
    }

    /// The reply to a call that asks about the schema; `None` for any other call.
    pub fn reply(&self, method: &str) -> Option<Bytes> {
        let mut functions = Raw::default();
        self.schema.all(Kind::Function as u32).for_each(|entry| functions.push(1, entry.clone()));
        match method {
            "GetProviderSchema" => Some(self.schema.clone().into()),
            "GetResourceIdentitySchemas" => Some(self.identities.clone().into()),
            "GetFunctions" => Some(functions.into()),
            _ => None,
        }
    }
}
