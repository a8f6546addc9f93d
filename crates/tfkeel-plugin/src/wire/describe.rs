//! Schemas as messages.

use std::collections::BTreeMap;

use prost::Message;
use tfkeel_value::Type;

use super::schemas as wire;
use crate::schema::{Attribute, AttributeType, Block, Function, IdentitySchema, Nesting, ProviderSchema, TypeSchema};

/// The encoded reply. Messages that follow one another are one message, so only one type at a time is held as a tree.
pub fn provider_schema(schema: ProviderSchema) -> Vec<u8> {
    let mut bytes = wire::SchemaReply {
        provider: Some(wire::Schema { version: 0, block: Some(block(schema.provider)) }),
        functions: functions(schema.functions).functions,
        server: Some(wire::ServerCapabilities { get_provider_schema_optional: true, move_resource_state: true }),
        ..Default::default()
    }
    .encode_to_vec();
    let parts = (entries(schema.resources).map(|resources| wire::SchemaReply { resources, ..Default::default() }))
        .chain(
            entries(schema.data_sources).map(|data_sources| wire::SchemaReply { data_sources, ..Default::default() }),
        )
        .chain(
            entries(schema.ephemeral_resources)
                .map(|ephemeral_resources| wire::SchemaReply { ephemeral_resources, ..Default::default() }),
        );
    parts.for_each(|part| bytes.extend(part.encode_to_vec()));
    bytes
}

pub fn functions(functions: Vec<Function>) -> wire::FunctionsReply {
    let describe = |function: Function| {
        let parameters = function.parameters.into_iter().map(|parameter| wire::Parameter {
            name: parameter.name.into(),
            ty: parameter.ty.to_json(),
            description: parameter.description.into(),
        });
        let described = wire::Function {
            parameters: parameters.collect(),
            returns: Some(wire::Returns { ty: function.returns.to_json() }),
            summary: function.description.into(),
            description: function.description.into(),
        };
        (function.name.to_owned(), described)
    };
    wire::FunctionsReply { functions: functions.into_iter().map(describe).collect() }
}

pub fn identity_schemas(schemas: Vec<(&str, IdentitySchema)>) -> wire::IdentitySchemasReply {
    let describe = |(name, schema): (&str, IdentitySchema)| {
        let attributes = schema.attributes.into_iter().map(|attribute| wire::IdentityAttribute {
            name: attribute.name.into(),
            ty: Type::String.to_json(),
            required_for_import: attribute.required_for_import,
            optional_for_import: !attribute.required_for_import,
            description: attribute.description.into(),
        });
        (name.to_owned(), wire::IdentitySchema { version: schema.version, attributes: attributes.collect() })
    };
    wire::IdentitySchemasReply { schemas: schemas.into_iter().map(describe).collect() }
}

/// Each type as a map of its own.
fn entries(types: Vec<TypeSchema>) -> impl Iterator<Item = BTreeMap<String, wire::Schema>> {
    let describe =
        |ty: TypeSchema| (ty.name.into(), wire::Schema { version: ty.version, block: Some(block(ty.block)) });
    types.into_iter().map(move |ty| BTreeMap::from([describe(ty)]))
}

pub fn block(body: Block) -> wire::Block {
    let blocks = body.blocks.into_iter().map(|nested| wire::NestedBlock {
        name: nested.name.into(),
        nesting: nesting(nested.nesting),
        min_items: i64::try_from(nested.min_items).unwrap_or(0),
        max_items: i64::try_from(nested.max_items).unwrap_or(0),
        block: Some(block(nested.block)),
    });
    wire::Block {
        attributes: body.attributes.into_iter().map(attribute).collect(),
        blocks: blocks.collect(),
        description: body.description.into(),
        deprecated: body.deprecation.is_some(),
        deprecation_message: body.deprecation.unwrap_or_default(),
    }
}

fn attribute(declared: Attribute) -> wire::Attribute {
    let (ty, nested) = match declared.ty {
        AttributeType::Plain(ty) => (ty.to_json(), None),
        AttributeType::Nested(mode, attributes) => {
            let attributes = attributes.into_iter().map(attribute).collect();
            (Vec::new(), Some(wire::NestedType { attributes, nesting: nesting(mode) }))
        }
    };
    wire::Attribute {
        name: declared.name.into(),
        ty,
        nested,
        description: declared.description.into(),
        required: declared.required,
        optional: declared.optional,
        computed: declared.computed,
        sensitive: declared.sensitive,
        write_only: declared.write_only,
        deprecated: declared.deprecation.is_some(),
        deprecation_message: declared.deprecation.unwrap_or_default(),
    }
}

fn nesting(mode: Nesting) -> i32 {
    match mode {
        Nesting::Single => 1,
        Nesting::List => 2,
        Nesting::Set => 3,
    }
}
