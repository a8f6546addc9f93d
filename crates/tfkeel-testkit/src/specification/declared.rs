//! Checks a declaration: the path of each field, and the words that it sends there.
//!
//! A lifecycle may put other objects into its document, each at a key of its own. Such a key stands for whichever part
//! of the specification has the most of the paths below it.

use tfkeel_sdk::{
    Block, Field, Json, Type,
    declare::{Check, Law, Shape as Holds},
    json,
};

use super::{
    Verdict,
    catalog::Part,
    shape::{EACH, Shape, spelt},
};

/// How many steps into a document another object may lie, as `services.blob` does.
const DEEPEST_MOUNT: usize = 2;
/// Every type has these, so they do not tell which one lies at a key.
const ENVELOPE: [&str; 6] = ["id", "name", "type", "location", "tags", EACH];

/// What a declaration says of the service's JSON at one place.
pub(super) struct Claim {
    /// The field's dotted name.
    field: String,
    pub path: Vec<String>,
    /// In the service's form.
    values: Vec<Json>,
    is_sent: bool,
    /// So many of the path's steps are a field's that is mapped by hand, and need lead nowhere.
    by_hand: usize,
    pub is_exempt: bool,
}

fn steps(base: &[String], at: &str) -> Vec<String> {
    let mut path = base.to_vec();
    let mut is_selector = false;
    for piece in at.replace("\\.", "\0").split(['[', ']']) {
        match is_selector {
            true => path.push(EACH.to_owned()),
            false => path.extend(piece.split('.').filter(|key| !key.is_empty()).map(|key| key.replace('\0', "."))),
        }
        is_selector = !is_selector;
    }
    path
}

/// Each word or flag that the field can hold, as it is sent.
fn values(field: &Field, ty: &Type) -> Vec<Json> {
    let words = field.checks.iter().rev().find_map(|check| match check {
        Check::OneOf(words, _) => Some(words.iter().map(|word| json!(word)).collect()),
        _ => None,
    });
    let plain: Vec<Json> =
        words.unwrap_or_else(|| if *ty == Type::Bool { vec![json!(true), json!(false)] } else { Vec::new() });
    let whole =
        plain.into_iter().map(|word| if matches!(ty, Type::List(_) | Type::Set(_)) { json!([word]) } else { word });
    whole.filter_map(|value| field.codec.iter().try_fold(value, |value, codec| codec.encode(value)).ok()).collect()
}

/// The steps from a block's place to its fields; `None` if a codec gives it a form that only the requests show.
fn way_to_fields(field: &Field, is_single: bool) -> Option<Vec<String>> {
    let fields = json!({"probe": true});
    let plain = if is_single { fields.clone() } else { json!([fields]) };
    let sent = field.codec.iter().try_fold(plain, |plain, codec| codec.encode(plain)).ok()?;
    let (mut inner, mut way) = (&sent, Vec::new());
    while *inner != fields {
        let (step, next) = match inner {
            Json::Array(items) => (EACH, items.first()?),
            _ => inner.as_object().filter(|_| is_single)?.iter().next().map(|(key, next)| (key.as_str(), next))?,
        };
        way.push(step.to_owned());
        inner = next;
    }
    Some(way)
}

pub(super) fn claims(block: &Block) -> Vec<Claim> {
    let root = Claim {
        field: String::new(),
        path: Vec::new(),
        values: Vec::new(),
        is_sent: true,
        by_hand: 0,
        is_exempt: false,
    };
    let mut found = Vec::new();
    collect(block, &root, &mut found);
    found
}

fn collect(block: &Block, outer: &Claim, found: &mut Vec<Claim>) {
    for (at, value) in &block.constants {
        let (field, path) = (format!("the constant {}{at}", outer.field), steps(&outer.path, at));
        found.push(Claim { field, path, values: vec![value.clone()], is_sent: false, ..*outer });
    }
    for field in block.fields.iter().filter(|field| field.sent || field.read) {
        let path = steps(&outer.path, &field.at);
        let is_sent = field.sent && field.written_by.is_none();
        let is_by_hand = !is_sent && (!field.read || field.read_by.is_some());
        let mut claim = Claim {
            field: format!("{}{}", outer.field, field.name),
            by_hand: if is_by_hand { path.len() } else { outer.by_hand },
            path,
            values: field.when_removed.iter().cloned().collect(),
            is_sent: is_sent && outer.is_sent,
            is_exempt: outer.is_exempt || field.exemptions.iter().any(|(law, _)| *law == Law::Specification),
        };
        match &field.shape {
            Holds::Leaf(ty) if !is_by_hand && field.is_settable() => claim.values.extend(values(field, ty)),
            Holds::Leaf(_) => {}
            Holds::Nested(nested) => {
                if let Some(inward) = way_to_fields(field, nested.single) {
                    let (field, path) = (format!("{}.", claim.field), [claim.path.clone(), inward].concat());
                    collect(&nested.block, &Claim { field, path, values: Vec::new(), ..claim }, found);
                }
            }
        }
        found.push(claim);
    }
}

/// A part of the specification, as what lies `depth` steps into the document.
struct Place<'a> {
    part: &'a Part,
    shape: Shape,
    depth: usize,
    /// How many paths it has.
    score: usize,
}

/// The best place for the claims that start with `prefix`: a body, its properties or, at the root, one of those.
///
/// Of equals, one that can be written wins, then one that is named like the prefix, and else the last: prerequisites are made first.
fn best_place<'a>(parts: impl Iterator<Item = &'a Part>, claims: &[Claim], prefix: &[String]) -> Option<Place<'a>> {
    let rests = claims.iter().filter_map(|claim| claim.path.strip_prefix(prefix)).filter(|rest| !rest.is_empty());
    let is_telling = |rest: &&[String]| prefix.is_empty() || !rest.iter().all(|key| ENVELOPE.contains(&key.as_str()));
    let rests: Vec<&[String]> = rests.filter(is_telling).collect();
    let mut places = Vec::new();
    for part in parts {
        let properties = part.reply.as_ref().and_then(|body| body.child("properties"));
        let sections = properties.iter().filter(|_| prefix.is_empty()).flat_map(Shape::sections);
        for shape in sections.chain(properties.clone()).chain(part.reply.clone()) {
            let score = rests.iter().filter(|rest| shape.descend(rest).is_ok()).count();
            places.push(Place { part, shape, depth: prefix.len(), score });
        }
    }
    let is_namesake = |place: &Place<'_>| prefix.last().is_some_and(|key| place.part.name.contains(&format!("/{key}")));
    places
        .into_iter()
        .filter(|place| place.score > 0)
        .max_by_key(|place| (place.score, !place.shape.is_read_only, is_namesake(place)))
}

pub(super) fn check(claims: &[Claim], used: &[Part], related: &[Part], verdict: &mut Verdict) {
    let root = best_place(used.iter(), claims, &[]);
    for claim in claims {
        let Some(first) = claim.path.first() else { continue };
        let own = root.as_ref().filter(|root| root.shape.child(first).is_some());
        let mounted = || {
            let prefixes = (1..=DEEPEST_MOUNT).filter_map(|depth| claim.path.get(..depth));
            prefixes
                .filter_map(|prefix| best_place(related.iter().rev(), claims, prefix))
                .max_by_key(|place| place.score)
        };
        let mount = own.is_none().then(mounted).flatten();
        let holds_others =
            || claims.iter().any(|other| other.path.len() > claim.path.len() && other.path.starts_with(&claim.path));
        match own.or(mount.as_ref()) {
            _ if claim.is_exempt => _ = verdict.unchecked.insert(format!("{} (exempt)", claim.field)),
            Some(place) => check_at(place, claim, verdict),
            None if holds_others() => {}
            None => _ = verdict.unchecked.insert(claim.field.clone()),
        }
    }
}

fn check_at(place: &Place<'_>, claim: &Claim, verdict: &mut Verdict) {
    let (field, path) = (&claim.field, spelt(&claim.path));
    match place.shape.descend(claim.path.get(place.depth..).unwrap_or_default()) {
        Err(depth) if place.depth + depth < claim.by_hand => _ = verdict.unchecked.insert(field.clone()),
        Err(_) => _ = verdict.disagreements.insert(format!("{field}: {} has no {path}", place.part.title())),
        Ok(shape) => {
            verdict.paths += 1;
            verdict.parts.insert(place.part.title());
            // The name in a URL is sent, though a body's may be read-only.
            if claim.is_sent && shape.is_read_only && claim.path.last().is_none_or(|key| key != "name") {
                verdict.disagreements.insert(format!("{field}: {path} is read-only"));
            }
            claim.values.iter().for_each(|value| check_value(&shape, value, field, verdict));
        }
    }
}

fn check_value(shape: &Shape, value: &Json, field: &str, verdict: &mut Verdict) {
    let words = shape.words();
    let word = value.as_str().filter(|word| !word.is_empty() && !words.is_empty());
    if !shape.admits(value) || word.is_some_and(|word| !words.iter().any(|known| known.eq_ignore_ascii_case(word))) {
        verdict.disagreements.insert(format!("{field}: the specification has no {value} there, but {words:?}"));
        return;
    }
    verdict.words += usize::from(word.is_some());
    let entries = value.as_object().into_iter().flatten().map(|(key, part)| (key.as_str(), part));
    for (step, part) in entries.chain(value.as_array().into_iter().flatten().map(|item| (EACH, item))) {
        match shape.child(step) {
            Some(inner) => check_value(&inner, part, field, verdict),
            None => _ = verdict.disagreements.insert(format!("{field}: the specification has no {step} there")),
        }
    }
}
