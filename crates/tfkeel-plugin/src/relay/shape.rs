//! The values of a schema that another provider described.

use bytes::Bytes;
use prost::Message;
use tfkeel_value::{MAX_DEPTH, Type, Value, msgpack};

use crate::wire::schemas::{Attribute, Block, Schema};

/// The attributes and blocks of one type, or of a provider's settings.
#[derive(Clone, Default)]
pub struct Shape(pub(super) Block);

fn nested(nesting: i32, element: Type) -> Type {
    match nesting {
        2 => Type::list(element),
        3 => Type::set(element),
        4 => Type::map(element),
        _ => element,
    }
}

fn attribute_type(attribute: &Attribute) -> (String, Type) {
    let ty = match &attribute.nested {
        Some(inner) => nested(inner.nesting, Type::object(inner.attributes.iter().map(attribute_type))),
        None => Type::from_json(&attribute.ty).unwrap_or(Type::Dynamic),
    };
    (attribute.name.clone(), ty)
}

fn block_type(block: &Block) -> Type {
    let inner = |it: &crate::wire::schemas::NestedBlock| {
        nested(it.nesting, it.block.as_ref().map_or(Type::Dynamic, block_type))
    };
    Type::object(
        block.attributes.iter().map(attribute_type).chain(block.blocks.iter().map(|it| (it.name.clone(), inner(it)))),
    )
}

/// `object` with exactly the attributes of `block`.
fn fitted(block: &Block, object: &Value) -> Value {
    if object.as_map().is_none() {
        return object.clone();
    }
    let attributes = block.attributes.iter().map(attribute_type).map(|(name, ty)| {
        let value = object.get(&name).clone().convert(&ty).unwrap_or_default();
        (name, value)
    });
    let blocks = block.blocks.iter().map(|it| {
        let inner = |element: &Value| it.block.as_ref().map_or(Value::Null, |block| fitted(block, element));
        let value = match (it.nesting, object.get(&it.name)) {
            (_, Value::Unknown) => Value::Unknown,
            (2 | 3, value) => value.items().iter().map(inner).collect(),
            (4, value) => Value::object(value.entries().map(|(key, element)| (key.to_owned(), inner(element)))),
            (_, value) => inner(value),
        };
        (it.name.clone(), value)
    });
    Value::object(attributes.chain(blocks))
}

fn add_missing(ours: &mut Block, theirs: &Block, depth: usize) {
    let is_new = |ours: &Block, name: &str| {
        !ours.attributes.iter().any(|it| it.name == name) && !ours.blocks.iter().any(|it| it.name == name)
    };
    for attribute in &theirs.attributes {
        if is_new(ours, &attribute.name) {
            ours.attributes.push(attribute.clone());
        }
    }
    for nested in &theirs.blocks {
        let own = ours.blocks.iter_mut().find(|it| it.name == nested.name).and_then(|it| it.block.as_mut());
        if let (Some(own), Some(other), true) = (own, &nested.block, depth < MAX_DEPTH) {
            add_missing(own, other, depth + 1);
        } else if is_new(ours, &nested.name) {
            ours.blocks.push(nested.clone());
        }
    }
}

impl Shape {
    /// The settings of a provider in this process.
    pub fn of_settings(server: &dyn crate::Server) -> Self {
        Self(crate::wire::block(server.settings_schema()))
    }

    /// prost bounds the depth of what it decodes.
    pub(super) fn of_schema(schema: Bytes) -> Self {
        Self(Schema::decode(schema).ok().and_then(|schema| schema.block).unwrap_or_default())
    }

    pub(super) fn to_schema(&self) -> Vec<u8> {
        Schema { version: 0, block: Some(self.0.clone()) }.encode_to_vec()
    }

    /// This shape, with whatever only `other` has.
    #[must_use]
    pub fn joined(mut self, other: &Self) -> Self {
        add_missing(&mut self.0, &other.0, 0);
        self
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Option<Value> {
        msgpack::decode(bytes, &block_type(&self.0)).ok()
    }

    /// A value of shape `from` as one of this shape: what this lacks is dropped, and what it adds is unset.
    pub(super) fn recast(&self, bytes: Bytes, from: &Self) -> Bytes {
        let recast =
            from.decode(&bytes).and_then(|value| msgpack::encode(&fitted(&self.0, &value), &block_type(&self.0)).ok());
        // Whoever receives what could not be recast will say what is wrong with it.
        recast.map_or(bytes, Bytes::from)
    }
}
