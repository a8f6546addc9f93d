//! The schema that Terraform is shown.

use tfkeel_plugin::schema::{self, Attribute, AttributeType, NestedBlock};

use crate::{
    Block, Field,
    declare::{Nesting, Syntax},
};

pub(crate) fn describe(block: &Block, description: &'static str, deprecation: Option<&str>) -> schema::Block {
    let mut described =
        schema::Block { description, deprecation: deprecation.map(str::to_owned), ..Default::default() };
    for field in &block.fields {
        match field.nested().filter(|nested| nested.syntax == Syntax::Block) {
            Some(nested) => {
                let is_counted = nested.nesting != Nesting::Single;
                described.blocks.push(NestedBlock {
                    name: field.name,
                    nesting: nested.nesting,
                    min_items: if is_counted && is_required(block, field) { field.at_least.max(1) } else { 0 },
                    max_items: field.at_most.filter(|_| is_counted).unwrap_or(0),
                    block: describe(&nested.block, field.doc, field.deprecation.as_deref()),
                });
            }
            None => described.attributes.push(attribute(block, field)),
        }
    }
    described
}

/// Where a variable or another field can give the value, our own validation requires it instead of Terraform's.
fn is_required(block: &Block, field: &Field) -> bool {
    let has_former =
        || block.fields.iter().any(|other| other.stands_for.is_some_and(|(target, _)| target == field.name));
    field.is_required() && field.env.is_empty() && !has_former() && block.stand_in(field.name).is_none()
}

fn attribute(block: &Block, field: &Field) -> Attribute {
    let ty = match field.nested().filter(|nested| nested.syntax == Syntax::NestedType) {
        Some(nested) => AttributeType::Nested(
            nested.nesting,
            nested.block.fields.iter().map(|inner| attribute(&nested.block, inner)).collect(),
        ),
        None => AttributeType::Plain(field.value_type()),
    };
    let required = is_required(block, field);
    Attribute {
        name: field.name,
        ty,
        description: field.doc,
        deprecation: field.deprecation.as_deref().map(str::to_owned),
        required,
        optional: field.is_settable() && !required,
        computed: field.is_computed(),
        // A plain type cannot hide a part of itself.
        sensitive: field.sensitive
            || field.nested().is_some_and(|nested| nested.syntax == Syntax::Attribute)
                && field.any(&|inner| inner.sensitive),
        write_only: field.write_only.is_some(),
    }
}
