//! What a configuration says once earlier spellings, variables and defaults are taken into account.

use std::collections::BTreeSet;

use crate::{
    Block, Surroundings, Value,
    declare::{Nesting, Shape, Spec},
};

/// Calls `visit` on the objects of `value`, inner ones last.
fn each_object(block: &Block, value: &mut Value, visit: &dyn Fn(&Block, &mut Value)) {
    if value.as_map().is_none() {
        return;
    }
    visit(block, value);
    let Value::Map(entries) = value else { return };
    for field in &block.fields {
        match (field.nested(), entries.get_mut(field.name)) {
            (Some(nested), Some(Value::List(items))) => {
                items.iter_mut().for_each(|item| each_object(&nested.block, item, visit))
            }
            (Some(nested), Some(single)) => each_object(&nested.block, single, visit),
            _ => {}
        }
    }
}

/// Gives each unset field the value of its earlier spelling, or else of its variable.
pub(crate) fn resolve(block: &Block, config: &mut Value, surroundings: &Surroundings) {
    respell(block, config);
    each_object(block, config, &|block, object| {
        for field in block.fields.iter().filter(|field| !field.env.is_empty()) {
            let is_free = field.is_unset(object.get(field.name)) && given_instead(block, field, object).is_none();
            if let (true, Some(value)) = (is_free, from_variables(field, surroundings)) {
                object.set(field.name, value.unwrap_or_default());
            }
        }
    });
}

/// The value that `object` has for the write-only form of `field`, if any.
pub(crate) fn given_instead<'a>(block: &Block, field: &Spec, object: &'a Value) -> Option<&'a Value> {
    let form = block.stand_in(field.name)?;
    Some(object.get(form.name)).filter(|value| !form.is_unset(value))
}

/// Gives each unset secret the value of its write-only form. This is for checks alone: it must never reach a plan.
pub(crate) fn assume_write_only_forms(block: &Block, config: &mut Value) {
    each_object(block, config, &|block, object| {
        for field in block.fields.iter().filter(|field| !field.read) {
            let value = given_instead(block, field, object).filter(|_| field.is_unset(object.get(field.name)));
            if let Some(value) = value.cloned() {
                object.set(field.name, value);
            }
        }
    });
}

/// The value of the first of a field's variables that is set, or its name if it does not fit the field's type.
pub(crate) fn from_variables(field: &Spec, surroundings: &Surroundings) -> Option<Result<Value, &'static str>> {
    let (name, text) = field.env.iter().find_map(|name| Some((*name, surroundings.variable(name)?)))?;
    let Shape::Leaf(ty) = &field.shape else { return None };
    let value = match (ty, text) {
        (crate::Type::Bool, "1" | "t" | "T") => true.into(),
        (crate::Type::Bool, "0" | "f" | "F") => false.into(),
        _ => Value::from(text),
    };
    Some(value.convert(ty).ok_or(name))
}

/// Gives each unset field the value of its earlier spelling.
pub(crate) fn respell(block: &Block, value: &mut Value) {
    each_object(block, value, &|block, object| {
        for field in &block.fields {
            let Some((target, convert)) = field.stands_for else { continue };
            let former = object.get(field.name);
            let is_free = block.field(target).is_some_and(|current| current.is_unset(object.at(target)));
            if is_free && !field.is_unset(former) {
                let converted = if former.has_unknown() { Value::Unknown } else { convert(former) };
                // An unknown may turn out to be nothing, and a block made only to hold it would then not be there.
                let holder =
                    target.rsplit_once('.').map(|(holder, _)| holder).filter(|holder| object.at(holder).is_empty());
                if !converted.is_null() {
                    object.set(holder.filter(|_| converted.is_unknown()).unwrap_or(target), converted);
                }
            }
        }
    });
}

/// Unsets each earlier spelling whose field is set too. In a plan, that is `ignore_changes` naming the other of the two.
pub(crate) fn drop_overruled(block: &Block, config: &mut Value) {
    each_object(block, config, &|block, object| {
        for field in &block.fields {
            let Some((target, _)) = field.stands_for else { continue };
            let current = object.at(target);
            let is_overruled = !current.is_unknown() && block.field(target).is_some_and(|it| !it.is_unset(current));
            if is_overruled && field.nested().is_none() {
                object.set(field.name, Value::Null);
            }
        }
    });
}

/// Gives each null field its default.
pub(crate) fn fill_defaults(block: &Block, config: &mut Value) {
    each_object(block, config, &|block, object| {
        for field in &block.fields {
            if let (true, Some(default)) = (object.get(field.name).is_null(), &field.default) {
                object.set(field.name, default.clone());
            }
        }
    });
}

/// The way to a value of a state, which is spelt out only when it is needed.
#[derive(Clone, Copy)]
pub(crate) enum Trail<'a> {
    Root,
    Field(&'a Trail<'a>, &'a str),
    Element(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    pub(crate) fn element(&self, nesting: Nesting, index: usize) -> Trail<'_> {
        if nesting == Nesting::List { Trail::Element(self, index) } else { *self }
    }

    pub(crate) fn spelt(&self) -> String {
        match self {
            Self::Root => String::new(),
            Self::Field(Self::Root, name) => (*name).to_owned(),
            Self::Field(parent, name) => format!("{}.{name}", parent.spelt()),
            Self::Element(parent, index) => format!("{}.{index}", parent.spelt()),
        }
    }
}

/// The paths of the arguments whose removal a state alone could not show: zeros that count, and values that the
/// service might as well have filled in.
pub(crate) fn deliberate_paths(block: &Block, config: &Value) -> BTreeSet<String> {
    fn collect(block: &Block, object: &Value, trail: Trail<'_>, paths: &mut BTreeSet<String>) {
        for field in &block.fields {
            let (value, trail) = (object.get(field.name), Trail::Field(&trail, field.name));
            let is_telling_zero = field.zero_differs && field.nested().is_none() && value.is_zero();
            let is_former_default = field.formerly_default.as_ref() == Some(value);
            if !field.is_unset(value) && (is_telling_zero || is_former_default || field.cleared_when_removed) {
                paths.insert(trail.spelt());
            }
            let Some(nested) = field.nested() else { continue };
            for (index, element) in nested.elements(value).iter().enumerate() {
                collect(&nested.block, element, trail.element(nested.nesting, index), paths);
            }
        }
    }
    let mut paths = BTreeSet::new();
    collect(block, config, Trail::Root, &mut paths);
    paths
}
