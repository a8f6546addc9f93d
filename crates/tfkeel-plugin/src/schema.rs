//! What a provider tells Terraform about its types. Plain data, with the protocol's own words.
#![expect(missing_docs, reason = "the fields are the protocol's, under their own names")]

use tfkeel_value::Type;

/// Everything that a provider serves.
#[derive(Debug, Default)]
pub struct ProviderSchema {
    pub provider: Block,
    pub resources: Vec<TypeSchema>,
    pub data_sources: Vec<TypeSchema>,
    pub ephemeral_resources: Vec<TypeSchema>,
    pub functions: Vec<Function>,
}

/// One resource, data source or ephemeral resource.
#[derive(Debug)]
pub struct TypeSchema {
    pub name: &'static str,
    pub version: i64,
    pub block: Block,
}

/// The body of a type or nested block.
#[derive(Debug, Default)]
pub struct Block {
    pub description: &'static str,
    pub deprecation: Option<String>,
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<NestedBlock>,
}

/// Something written `name = value`.
#[derive(Debug)]
pub struct Attribute {
    pub name: &'static str,
    pub ty: AttributeType,
    pub description: &'static str,
    pub deprecation: Option<String>,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
}

/// A plain type, or objects whose attributes have flags of their own.
#[derive(Debug)]
pub enum AttributeType {
    Plain(Type),
    Nested(Nesting, Vec<Attribute>),
}

/// Something written `name { ... }`. A `max_items` of 0 is no limit.
#[derive(Debug)]
pub struct NestedBlock {
    pub name: &'static str,
    pub nesting: Nesting,
    pub min_items: usize,
    pub max_items: usize,
    pub block: Block,
}

/// What holds the objects of a nested block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// Nothing: the value is one object, or null.
    Single,
    List,
    Set,
}

/// The attributes that identify an object of one type. All are strings.
#[derive(Debug, Clone)]
pub struct IdentitySchema {
    pub version: i64,
    pub attributes: Vec<IdentityAttribute>,
}

/// One part of an identity.
#[derive(Debug, Clone)]
pub struct IdentityAttribute {
    pub name: &'static str,
    pub description: &'static str,
    pub required_for_import: bool,
}

/// The signature of a function.
#[derive(Debug, Clone)]
pub struct Function {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

/// One parameter of a function. Terraform passes neither null nor unknown for it.
#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: &'static str,
    pub description: &'static str,
    pub ty: Type,
}
