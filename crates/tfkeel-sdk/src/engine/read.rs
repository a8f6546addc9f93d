//! Turning a reply into a state. A reply may lack anything, and what means the same keeps its prior spelling.

use std::borrow::Cow;

use super::{
    compare::{self, Likeness, Side},
    pair,
};
use crate::{
    Block, Document, Json, Type, Value,
    declare::{Absent, Check, Nested, Replace, Shape, Spec},
    document::spells,
};

/// How to take what a reply leaves out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    /// The service leaves out whatever is empty, even if it is required or computed.
    pub omits_empty: bool,
    /// Nothing is known of the configuration, so what is unset is stored as a zero, as upstream does.
    pub unconfigured: bool,
    /// A change here would replace the object, which a gap in a reply must never do.
    pub replaces: bool,
}

/// The service's value of a field as plain JSON: null if it is absent, and `None` if it makes no sense.
pub(crate) fn locate<'a>(field: &Spec, reply: &'a Json, siblings: &Value) -> Option<Cow<'a, Json>> {
    let found = match field.read_by {
        Some(read) => Cow::Owned(read(reply, siblings).unwrap_or_default()),
        None => Cow::Borrowed(reply.at(&field.at)),
    };
    match &field.codec {
        Some(codec) => codec.decode(&found).map(Cow::Owned),
        None => Some(found),
    }
}

/// Whether `json` is one of these blocks; `None` if it lacks the marker that would say.
pub(crate) fn bears_marker(block: &Block, json: &Json) -> Option<bool> {
    let Some((path, marker)) = &block.marker else { return Some(true) };
    let found = Some(json.at(path)).filter(|found| !(found.is_null() || found.is_object() || found.is_array()))?;
    Some(found == marker || marker.as_str().is_some_and(|marker| spells(found, marker)))
}

/// As much of each element as tells which one it is.
pub(crate) fn for_pairing<'a>(nested: &Nested, items: impl IntoIterator<Item = &'a Json>) -> Vec<Value> {
    let tells = |field: &&crate::Field| {
        nested.key.is_empty() || nested.key.iter().any(|path| path.split('.').next() == Some(field.name))
    };
    let read = |item| {
        Value::object(
            nested
                .block
                .fields
                .iter()
                .filter(tells)
                .map(|field| (field.name, Reading::default().field(field, item, &Value::Null))),
        )
    };
    items.into_iter().map(read).collect()
}

/// `value` with `respell` applied to each string in it.
pub(crate) fn respelt(value: Value, respell: &dyn Fn(&str) -> Option<String>) -> Value {
    match value {
        Value::String(text) => Value::String(respell(&text).unwrap_or(text)),
        Value::List(items) => items.into_iter().map(|item| respelt(item, respell)).collect(),
        Value::Map(entries) => Value::object(entries.into_iter().map(|(key, item)| (key, respelt(item, respell)))),
        other => other,
    }
}

fn tidy(field: &Spec, text: &str) -> Option<String> {
    let declared = field.checks.iter().find_map(|check| match check {
        Check::OneOf(words, _) if !words.contains(&text) => words.iter().find(|word| word.eq_ignore_ascii_case(text)),
        _ => None,
    });
    declared.map(|word| (*word).to_owned()).or_else(|| field.format?.tidy.map(|tidy| tidy(text)))
}

impl Reading {
    /// `held` is the prior state, or the plan, whose unknowns the reply fills. The result has no unknown.
    pub(crate) fn block(self, block: &Block, reply: &Json, held: &Value) -> Value {
        block.build(|field| self.field(field, reply, held))
    }

    fn field(self, field: &Spec, reply: &Json, siblings: &Value) -> Value {
        let held = siblings.get(field.name);
        let this = Self {
            replaces: self.replaces || matches!(field.replace, Replace::Always),
            unconfigured: self.unconfigured || !field.is_settable(),
            ..self
        };
        let found = if field.read { locate(field, reply, siblings) } else { None };
        match &field.shape {
            _ if field.write_only.is_some() => Value::Null,
            Shape::Leaf(ty) => this.leaf(field, ty, found.as_deref(), held),
            Shape::Nested(nested) => match found {
                Some(found) if nested.single && (found.is_object() || found.is_null()) => {
                    this.single(field, nested, &found, held)
                }
                Some(found) if !nested.single && (found.is_array() || found.is_null()) => {
                    this.several(field, nested, &found, held)
                }
                _ => kept(nested, held),
            },
        }
    }

    /// Whether a reply without this field says nothing about it.
    fn is_silent_on(self, field: &Spec) -> bool {
        match field.absent {
            Absent::Nothing => true,
            Absent::Means(_) => false,
            Absent::ByPresence if self.replaces || matches!(field.replace, Replace::If(_)) => true,
            Absent::ByPresence if self.omits_empty => false,
            // Services leave out an empty collection, whoever fills it.
            Absent::ByPresence => match &field.shape {
                Shape::Leaf(ty) if ty.element().is_some() => !field.is_settable() || field.is_required(),
                Shape::Nested(nested) if !nested.single => !field.is_settable() || field.is_required(),
                _ => field.is_required() || field.is_computed(),
            },
        }
    }

    fn leaf(self, field: &Spec, ty: &Type, found: Option<&Json>, held: &Value) -> Value {
        let seen = match (found, &field.absent) {
            (None, _) => None,
            (Some(Json::Null), Absent::Means(value)) => Some(value.clone()),
            // Any service may drop an empty string.
            (Some(Json::Null), _) if self.is_silent_on(field) || held.as_str() == Some("") && !field.zero_differs => {
                None
            }
            (Some(Json::Null), _) => Some(Value::Null),
            (Some(json), _) => {
                Value::from_json(json).convert(ty).map(|value| respelt(value, &|text| tidy(field, text)))
            }
        };
        let seen = seen.map(|seen| if self.replaces { with_held_keys(seen, held) } else { seen });
        let value = match seen {
            Some(seen) if compare::fields(field, &seen, held, Side::Reply) != Likeness::Same => seen,
            _ if held.has_unknown() => Value::Null,
            _ => held.clone(),
        };
        match &field.default {
            _ if !value.is_null() => value,
            Some(default) => default.clone(),
            None if field.zero_differs => Value::Null,
            None if field.is_computed() || self.unconfigured && field.read => ty.zero(),
            None => Value::Null,
        }
    }

    /// Whether prior objects outlive a reply that lacks them. Losing one that has a field which replaces would replace.
    fn keeps(self, field: &Spec) -> bool {
        self.is_silent_on(field) || field.any(&|inner| matches!(inner.replace, Replace::Always | Replace::If(_)))
    }

    fn single(self, field: &Spec, nested: &Nested, found: &Json, held: &Value) -> Value {
        let before = nested.elements(held).first();
        let unheld = if held.is_unknown() { held } else { &Value::Null };
        let read = || self.block(&nested.block, found, before.unwrap_or(unheld));
        let is_missing =
            found.is_null() || before.is_some() && lacks_all_required(&nested.block, found, before.unwrap_or(unheld));
        let element = match (bears_marker(&nested.block, found).filter(|is_marked| !is_missing || !is_marked), before) {
            (Some(false), _) => None,
            (Some(true), Some(_)) => Some(read()),
            // Services send blocks that say nothing, which a configuration without them must not be shown.
            (Some(true), None) => Some(read()).filter(|element| {
                let is_there = field.zero_differs || self.unconfigured || field.is_computed();
                field.is_required()
                    || is_there && (!field.inline || nested.block.marker.is_some() || field.read_by.is_some())
                    || !compare::is_vacant(&nested.block, element)
                    || !field.is_settable() && element.entries().any(|(_, value)| !value.is_zero())
            }),
            (None, Some(before)) => {
                let is_unseen = field.any(&|inner| inner.sent && !inner.read && inner.is_required());
                let says_nothing =
                    !field.zero_differs && compare::is_vacant(&nested.block, before) && field.is_settable();
                (self.keeps(field) || is_unseen || says_nothing).then(read)
            }
            (None, None) => field.is_required().then(read),
        };
        element.map_or_else(|| none(nested, held), |element| nested.holding(vec![element]))
    }

    fn several(self, field: &Spec, nested: &Nested, found: &Json, held: &Value) -> Value {
        if found.is_null() && self.keeps(field) {
            return kept(nested, held);
        }
        let before = nested.elements(held);
        let items: Vec<&Json> =
            found.items("").iter().filter(|item| bears_marker(&nested.block, item) == Some(true)).collect();
        let owners = match before {
            [] => vec![None; items.len()],
            _ => pair::with_reply(nested, &for_pairing(nested, items.iter().copied()), before),
        };
        let mut read: Vec<(Option<usize>, Value)> = (items.into_iter().zip(owners))
            .map(|(item, owner)| {
                (
                    owner,
                    self.block(&nested.block, item, owner.and_then(|owner| before.get(owner)).unwrap_or(&Value::Null)),
                )
            })
            .collect();
        if field.unordered {
            read.sort_by_key(|(owner, _)| owner.unwrap_or(usize::MAX));
        }
        let mut elements: Vec<Value> = read.into_iter().map(|(_, element)| element).collect();
        for (index, element) in before.iter().enumerate().filter(|(_, element)| compare::is_left_out(nested, element)) {
            elements.insert(index.min(elements.len()), self.block(&nested.block, &Json::Null, element));
        }
        if elements.is_empty() { none(nested, held) } else { nested.holding(elements) }
    }
}

/// A map with the keys of `held` that it lacks, or has only null for.
fn with_held_keys(mut seen: Value, held: &Value) -> Value {
    if let (Value::Map(entries), Value::Map(held)) = (&mut seen, held) {
        entries.retain(|_, item| !item.is_null());
        held.iter().for_each(|(key, item)| _ = entries.entry(key.clone()).or_insert_with(|| item.clone()));
    }
    seen
}

/// Whether an object has none of the fields without which it cannot be, as is so of what a removed block leaves behind.
fn lacks_all_required(block: &Block, json: &Json, held: &Value) -> bool {
    let mut required = block
        .fields
        .iter()
        .filter(|field| field.is_required() && field.read && !held.get(field.name).is_zero())
        .peekable();
    required.peek().is_some() && required.all(|field| locate(field, json, held).is_some_and(|found| found.is_null()))
}

/// No objects, spelt as `held` if that has none either.
fn none(nested: &Nested, held: &Value) -> Value {
    if held.is_null() && nested.syntax == crate::declare::Syntax::NestedType {
        Value::Null
    } else {
        nested.holding(Vec::new())
    }
}

/// The prior objects, of which the reply says nothing.
fn kept(nested: &Nested, held: &Value) -> Value {
    match nested.elements(held) {
        [] => none(nested, held),
        _ if held.has_unknown() => nested.holding(
            nested.elements(held).iter().map(|element| super::settle::known(&nested.block, element)).collect(),
        ),
        _ => held.clone(),
    }
}
