//! Turning a plan into the service's JSON.
//!
//! An update is laid over the object as the service holds it, and touches only what changed. A create is an update
//! of nothing.

use super::{
    compare::{self, Likeness, Side},
    pair, read,
    validate::invalid,
};
use crate::{
    Block, Document, Json, Path, Result, Step, Type, Value,
    declare::{Nested, Nesting, Shape, Spec, Writing},
    json,
};

/// Writes `wanted` into `out`. `prior` is what we wrote there last, if anything.
pub(crate) fn write(block: &Block, wanted: &Value, prior: Option<&Value>, out: &mut Json, path: &Path) -> Result<()> {
    if !out.is_object() {
        *out = json!({});
    }
    let due: Vec<_> = block.fields.iter().filter(|field| is_due(field, wanted, prior)).collect();
    // Fields may share a place, so everything that goes is gone before anything is added.
    if let Some(prior) = prior {
        due.iter().for_each(|field| retract(field, wanted.get(field.name), prior.get(field.name), out));
    }
    if prior.is_none() {
        block.constants.iter().for_each(|(at, constant)| out.put(at, constant.clone()));
    }
    due.iter().try_for_each(|field| assert(field, wanted, prior, out, &path.join(Step::Attribute(field.name.into()))))
}

fn is_due(field: &Spec, wanted: &Value, prior: Option<&Value>) -> bool {
    let Some(prior) = prior.filter(|_| field.sent) else { return field.sent };
    if let Some(version) = field.write_only {
        return wanted.at(version) != prior.at(version);
    }
    let value = wanted.get(field.name);
    // The service's copy lacks what it never returns, and no comparison sees a write-only value.
    let has_unseen = !value.is_empty() && field.any(&|inner| inner.sent && !inner.read);
    has_unseen || compare::fields(field, value, prior.get(field.name), Side::State) != Likeness::Same
}

/// A value as plain JSON, without the elements that are null.
pub(crate) fn plain(value: &Value) -> Json {
    match value {
        Value::List(items) => items.iter().filter(|item| !item.is_null()).map(Value::to_json).collect(),
        Value::Map(_) => {
            value.entries().filter(|entry| !entry.1.is_null()).map(|(key, item)| (key, item.to_json())).collect()
        }
        _ => value.to_json(),
    }
}

fn encode(field: &Spec, plain: Json) -> Result<Json, String> {
    field.codec.iter().try_fold(plain, |plain, codec| codec.encode(plain))
}

/// What is sent for a leaf, as plain JSON; null for nothing. An unknown is left to the service.
fn leaf(field: &Spec, ty: &Type, value: &Value) -> Json {
    match field.or_default(value) {
        Value::Unknown => Json::Null,
        value if field.omitted_at_default && field.default.as_ref().map_or(value.is_zero(), |own| own == value) => {
            Json::Null
        }
        Value::Null if field.always_sent => plain(&ty.zero()),
        value if value.is_empty() && !(field.always_sent || field.zero_counts() || field.is_required()) => Json::Null,
        value => plain(value),
    }
}

fn retract(field: &Spec, wanted: &Value, prior: &Value, out: &mut Json) {
    if field.written_by.is_some() {
        return;
    }
    let is_gone = match &field.shape {
        Shape::Leaf(ty @ Type::Map(_)) if let Some(Json::Object(entries)) = out.at_mut(&field.at) => {
            let sent = |value| encode(field, leaf(field, ty, value)).unwrap_or_default();
            let (before, after) = (sent(prior), sent(wanted));
            entries.retain(|key, _| before.get(key).is_none() || after.get(key).is_some());
            // Others' keys may be left, so the map itself stays.
            entries.is_empty() && after.is_null() && (field.zero_differs || field.when_removed.is_some())
        }
        Shape::Leaf(ty) => leaf(field, ty, wanted).is_null(),
        Shape::Nested(nested) if nested.single => single(field, nested, wanted).is_none(),
        Shape::Nested(_) => wanted.is_unknown(),
    };
    match (&field.shape, &field.when_removed) {
        _ if !is_gone => {}
        (Shape::Nested(nested), None) if field.inline => {
            let Some(out) = out.at_mut(&field.at) else { return };
            let prior = nested.elements(prior).first().unwrap_or(&Value::Null);
            nested.block.fields.iter().filter(|inner| inner.sent).for_each(|inner| {
                retract(inner, &Value::Unknown, prior.get(inner.name), out);
            });
            nested.block.constants.iter().for_each(|(at, _)| _ = out.take_at(at));
        }
        (_, Some(Json::Object(entries))) if field.inline => {
            entries.iter().for_each(|(at, sent)| out.put(&format!("{}.{at}", field.at), sent.clone()))
        }
        (_, Some(sent)) => out.put(&field.at, sent.clone()),
        // Most services take a missing list as "keep", and an empty one as "clear".
        (Shape::Leaf(Type::List(_) | Type::Set(_)), None) if !wanted.is_unknown() && !field.zero_differs => {
            out.put(&field.at, encode(field, json!([])).unwrap_or_default());
        }
        (_, None) => _ = out.take_at(&field.at),
    }
}

fn assert(field: &Spec, siblings: &Value, prior: Option<&Value>, out: &mut Json, path: &Path) -> Result<()> {
    let (wanted, before) = (siblings.get(field.name), prior.map(|prior| prior.get(field.name)));
    let refuse = |expected: String| invalid(path, None, &expected);
    let value = match &field.shape {
        Shape::Leaf(ty) => leaf(field, ty, wanted),
        Shape::Nested(_) if wanted.is_unknown() => Json::Null,
        Shape::Nested(nested) if field.at.is_empty() && field.written_by.is_none() && field.codec.is_none() => {
            let Some(element) = single(field, nested, wanted) else { return Ok(()) };
            let before = before.and_then(|before| nested.elements(before).first());
            return write(&nested.block, element, before, out, &path.join(Step::Index(0)));
        }
        Shape::Nested(nested) => {
            let live = read::locate(field, out, prior.unwrap_or(&Value::Null))
                .map(|live| live.into_owned())
                .unwrap_or_default();
            nested_json(field, nested, wanted, before, live, path)?
        }
    };
    let value = encode(field, value).map_err(refuse)?;
    match (field.written_by, value, out.at_mut(&field.at)) {
        (Some(write), value, _) => {
            write(Writing { value, siblings, prior: prior.unwrap_or(&Value::Null) }, out).map_err(refuse)?
        }
        (None, Json::Null, _) => {}
        (None, Json::Object(ours), Some(Json::Object(held))) if matches!(field.shape, Shape::Leaf(Type::Map(_))) => {
            held.extend(ours)
        }
        (None, value, _) => out.put(&field.at, value),
    }
    Ok(())
}

fn single<'a>(field: &Spec, nested: &Nested, wanted: &'a Value) -> Option<&'a Value> {
    let element = nested.elements(wanted).first().filter(|element| !compare::is_left_out(nested, element));
    element.or(field.always_sent.then_some(&Value::Null))
}

/// The plain JSON of nested objects, made from the `live` ones where they are there; null for nothing.
fn nested_json(
    field: &Spec,
    nested: &Nested,
    wanted: &Value,
    prior: Option<&Value>,
    live: Json,
    path: &Path,
) -> Result<Json> {
    let held = prior.map_or(&[][..], |prior| nested.elements(prior));
    let written = |index: usize, element: &Value, before: Option<&Value>, mut base: Json| {
        let at = if nested.nesting == Nesting::List { path.join(Step::Index(index)) } else { path.clone() };
        write(&nested.block, element, before.filter(|_| base.is_object()), &mut base, &at).map(|()| base)
    };
    if nested.single {
        return single(field, nested, wanted).map_or(Ok(Json::Null), |element| written(0, element, held.first(), live));
    }

    let Json::Array(live) = (if live.is_array() { live } else { json!([]) }) else { return Ok(Json::Null) };
    let (mut live, mut foreign): (Vec<Json>, Vec<Json>) =
        live.into_iter().partition(|item| read::bears_marker(&nested.block, item) == Some(true));
    let replied = read::for_pairing(nested, &live);
    let owners = pair::with_reply(nested, &replied, held);
    let mut items = Vec::new();
    for (index, element) in
        nested.elements(wanted).iter().enumerate().filter(|(_, element)| !compare::is_left_out(nested, element))
    {
        let before = pair::position(nested, element, index, held, Side::State);
        let place = match before {
            Some(_) => owners.iter().position(|owner| *owner == before),
            None => pair::position(nested, element, index, &replied, Side::State)
                .filter(|place| owners.get(*place) == Some(&None)),
        };
        let base = place.and_then(|place| live.get_mut(place)).map(Json::take).unwrap_or_default();
        items.push(written(index, element, before.and_then(|before| held.get(before)), base)?);
    }
    // Elements that the state never held are someone else's.
    items.extend(
        live.into_iter().zip(owners).filter(|(item, owner)| owner.is_none() && !item.is_null()).map(|(item, _)| item),
    );
    foreign.append(&mut items);
    let is_explicit = prior.is_some() || field.always_sent || field.zero_differs && !wanted.is_null();
    Ok(if foreign.is_empty() && !is_explicit { Json::Null } else { Json::Array(foreign) })
}
