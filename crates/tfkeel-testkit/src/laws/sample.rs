//! Valid configurations, made from a declaration alone. Each is JSON in which every block is an array.

use std::collections::BTreeSet;

use fastrand::Rng;
use tfkeel_sdk::{
    Block, Document, Field, Json, Type, Value,
    declare::{Check, Nested, Relation, Shape},
    json,
};

/// How often the relations between fields are gone through; they form short chains.
const PASSES: usize = 8;

/// The dotted path of every field that users can set, parents first.
pub(super) fn settable_paths(block: &Block) -> Vec<String> {
    let settable = block
        .fields
        .iter()
        .filter(|field| field.is_settable() && !(field.local && matches!(field.name, "id" | "timeouts")));
    let with_inner = |field: &Field| {
        let inner = field.nested().map(|nested| settable_paths(&nested.block)).unwrap_or_default();
        [field.name.to_owned()]
            .into_iter()
            .chain(inner.into_iter().map(|path| format!("{}.{path}", field.name)))
            .collect::<Vec<_>>()
    };
    settable.flat_map(with_inner).collect()
}

/// The fields on the way to `path`, and its own last.
pub(super) fn lineage<'a>(block: &'a Block, path: &'a str) -> impl Iterator<Item = &'a Field> {
    prefixes(path).filter_map(|prefix| block.field(prefix))
}

fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('.').filter_map(|(end, _)| path.get(..end)).chain([path])
}

/// Where the first instance of the field at `path` is in a configuration.
pub(super) fn located(path: &str) -> String {
    path.replace('.', "[0].")
}

/// The path that `relative` names from the field at `of`. Each leading `../` leaves one block.
pub(super) fn sibling(of: &str, relative: &str) -> String {
    if let (Some(rest), Some((parent, _))) = (relative.strip_prefix("../"), of.rsplit_once('.')) {
        return sibling(parent, rest);
    }
    match (relative.strip_prefix('/'), of.rsplit_once('.')) {
        (Some(absolute), _) => absolute.to_owned(),
        (None, Some((parent, _))) => format!("{parent}.{relative}"),
        (None, None) => relative.to_owned(),
    }
}

fn scalars(field: &Field, ty: &Type) -> Vec<Json> {
    let mut found: Vec<Json> = Vec::new();
    for check in &field.checks {
        match check {
            Check::OneOf(words, _) => found.extend(words.iter().map(|word| json!(word))),
            Check::Between(range) => {
                let (least, most) = (*range.start(), *range.end());
                let numbers = [2.clamp(least, most), 3.clamp(least, most), least.saturating_add(1).min(most), least];
                found.extend(
                    numbers.map(|number| if *ty == Type::String { json!(number.to_string()) } else { json!(number) }),
                );
            }
            _ => {}
        }
    }
    found.extend(field.format.iter().flat_map(|format| format.examples).map(|example| json!(example)));
    // Two fields that were declared at one path would agree if their values did.
    let tag: String = field.name.split('_').filter_map(|word| word.chars().next()).collect();
    match ty {
        _ if !found.is_empty() => {}
        Type::Bool => found.extend([json!(true), json!(false)]),
        Type::Number => found.extend([json!(2), json!(3)]),
        _ if field.sensitive => found.extend([json!("Hidden-one-${n}"), json!("Hidden-two-${n}")]),
        _ => found.extend([json!(format!("one{tag}${{n}}")), json!(format!("two{tag}${{n}}")), json!("2"), json!("3")]),
    }
    found.retain(|scalar| {
        let filled = scalar.as_str().map_or_else(|| scalar.clone(), |text| text.replace("${n}", "n00000").into());
        let is_sendable = || {
            ty != &field.value_type() || field.codec.as_ref().is_none_or(|codec| codec.encode(filled.clone()).is_ok())
        };
        field.accepts(&Value::from_json(&filled)) && is_sendable()
    });
    found
}

/// Values of a leaf that all mean something different, and something other than leaving it out.
fn leaf_values(field: &Field, ty: &Type) -> Vec<Json> {
    let element = ty.element().unwrap_or(ty);
    let mut given = if field.examples.is_empty() { scalars(field, element) } else { field.examples.clone() };
    if field.zero_counts() && *ty == Type::Number && field.accepts(&0.into()) && field.examples.is_empty() {
        given.push(json!(0));
    }
    let whole = |(index, value): (usize, &Json)| match (ty, value) {
        (Type::List(_) | Type::Set(_), Json::Array(_)) | (Type::Map(_), Json::Object(_)) => value.clone(),
        (Type::List(_) | Type::Set(_), _) => {
            given.iter().cycle().skip(index).take(field.at_least.max(1)).cloned().collect()
        }
        (Type::Map(_), _) => json!({ if index % 2 == 0 { "first" } else { "second" }: value }),
        _ => value.clone(),
    };
    let unset = field.default.as_ref().map_or_else(
        || {
            if field.zero_differs || field.is_required() || field.is_computed() {
                Json::Null
            } else {
                ty.zero().to_json()
            }
        },
        Value::to_json,
    );
    let mut values: Vec<Json> = Vec::new();
    // What means the same as unset still serves as a second value.
    let (telling, idle): (Vec<Json>, Vec<Json>) =
        given.iter().enumerate().map(whole).partition(|value| *value != unset);
    for value in telling.into_iter().chain(idle) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

/// A configuration in the making.
#[derive(Clone)]
pub(crate) struct Sample {
    block: Block,
    pub json: Json,
    /// Paths that were set on purpose, and that others must make way for.
    pinned: BTreeSet<String>,
    /// The path that was set last, which keeps its value even against those.
    focus: String,
}

impl Sample {
    /// The least that the declaration allows. Another `variant` names another object.
    pub(crate) fn minimal(block: &Block, hints: &[(&'static str, Json)], variant: usize) -> Self {
        let mut sample =
            Self { block: block.clone(), json: element(block, 0), pinned: BTreeSet::new(), focus: String::new() };
        if variant > 0 {
            sample.vary_own_names(variant);
        }
        // A wait depends on more than the type under test.
        for field in block.fields.iter().filter(|field| field.local && field.default == Some(true.into())) {
            sample.json.put(field.name, false);
        }
        hints.iter().for_each(|(path, value)| sample.hint(path, value));
        sample.settled()
    }

    /// Gives the required fields other values, but for those that name a parent.
    fn vary_own_names(&mut self, variant: usize) {
        for field in self.block.clone().fields.iter().filter(|field| field.is_required() && field.nested().is_none()) {
            let is_free = !field
                .examples
                .iter()
                .any(|example| example.as_str().is_some_and(|text| text.starts_with("${") && text.contains('.')));
            let is_choice = field.checks.iter().any(|check| matches!(check, Check::OneOf(..)));
            if let Some(value) = values(field).get(variant).filter(|_| is_free && !is_choice) {
                self.json.put(field.name, value.clone());
            }
        }
    }

    /// How many values there are to try for the field at `path`.
    pub(super) fn variants(&self, path: &str) -> usize {
        self.block.field(path).map_or(0, |field| values(field).len())
    }

    /// With the field at `path` set to the value of this `variant`, and whatever that needs.
    pub(super) fn with(&self, path: &str, variant: usize) -> Option<Self> {
        let value = values(self.block.field(path)?).into_iter().nth(variant)?;
        let mut sample = self.clone();
        sample.put(path, value);
        sample.focus = path.to_owned();
        Some(sample.settled())
    }

    /// With `value` at `path`, valid or not, and nothing else changed.
    pub(super) fn with_exactly(&self, path: &str, value: Json) -> Self {
        let mut sample = self.clone();
        sample.put(path, value);
        sample
    }

    /// Without the field at `path`, and with nothing else changed.
    pub(super) fn without(&self, path: &str) -> Self {
        let mut sample = self.clone();
        sample.json.take_at(&located(path));
        sample
    }

    /// With up to `count` more fields, picked at random.
    pub(super) fn enriched(&self, paths: &[String], count: usize, rng: &mut Rng) -> Self {
        (0..count).fold(self.clone(), |sample, _| {
            // A local flag asks for a wait, which depends on more than the type under test.
            let is_wait = |field: &Field| field.local && field.value_type() == Type::Bool;
            let Some(path) = rng.choice(paths).filter(|path| !self.block.field(path).is_some_and(is_wait)) else {
                return sample;
            };
            sample.with(path, rng.usize(..sample.variants(path).max(1))).unwrap_or(sample)
        })
    }

    pub(super) fn value(&self, path: &str) -> &Json {
        self.json.at(&located(path))
    }

    pub(super) fn has(&self, path: &str) -> bool {
        !self.value(path).is_null()
    }

    fn leads_to_focus(&self, path: &str) -> bool {
        prefixes(&self.focus).any(|prefix| prefix == path)
    }

    fn put(&mut self, path: &str, value: Json) {
        for prefix in prefixes(path) {
            self.pinned.insert(prefix.to_owned());
            let is_missing = prefix != path && self.value(prefix).items("").is_empty();
            if let Some(nested) = self.block.field(prefix).and_then(|field| field.nested()).filter(|_| is_missing) {
                let first = json!([element(&nested.block, 0)]);
                self.json.put(&located(prefix), first);
            }
        }
        self.json.put(&located(path), value);
    }

    /// `path`, or that of its write-only form if that is set instead.
    fn as_given(&self, path: &str) -> String {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        let block = self.block.field(parent).and_then(|field| field.nested()).map_or(&self.block, |it| &it.block);
        let form = block.stand_in(name).map(|form| sibling(path, form.name));
        form.filter(|form| self.has(form) && !self.has(path)).unwrap_or_else(|| path.to_owned())
    }

    fn ensure(&mut self, path: &str) {
        let path = &self.as_given(path);
        if let Some(value) =
            self.block.field(path).and_then(|field| values(field).into_iter().next()).filter(|_| !self.has(path))
        {
            self.put(path, value);
        }
    }

    /// Sets what is only required, so that neither it nor the blocks around it count as set on purpose.
    fn supply(&mut self, path: &str) {
        let pinned = self.pinned.clone();
        self.ensure(path);
        self.pinned = pinned;
        self.pinned.remove(path);
    }

    fn clear(&mut self, path: &str) {
        self.json.take_at(&located(path));
    }

    fn hint(&mut self, path: &str, value: &Json) {
        let is_block = self.block.field(path).is_some_and(|field| field.nested().is_some());
        match value {
            Json::Null => self.clear(path),
            Json::Object(entries) if is_block => {
                self.ensure(path);
                entries.iter().for_each(|(name, value)| self.hint(&format!("{path}.{name}"), value));
            }
            _ => self.put(path, value.clone()),
        }
    }

    fn spelling(&self, path: &str) -> String {
        let default = self.block.field(path).and_then(|field| field.default.as_ref()).map(Value::to_json);
        match Some(self.value(path).clone()).filter(|value| !value.is_null()).or(default) {
            Some(Json::String(text)) => text,
            Some(other) => other.to_string(),
            None if self.block.field(path).is_some_and(|field| field.value_type() == Type::Bool) => "false".to_owned(),
            None => String::new(),
        }
    }

    /// With what the relations, groups and hints of its fields ask for.
    fn settled(mut self) -> Self {
        let block = self.block.clone();
        let mut hinted = BTreeSet::new();
        for _ in 0..PASSES {
            let before = self.json.clone();
            self.settle(&block, "", &mut hinted);
            if self.json == before {
                break;
            }
        }
        self
    }

    fn settle(&mut self, block: &Block, prefix: &str, hinted: &mut BTreeSet<String>) {
        for field in &block.fields {
            let path = format!("{prefix}{}", field.name);
            self.relate(field, &self.as_given(&path));
            if !self.has(&path) {
                continue;
            }
            if !field.tried_with.is_empty() && hinted.insert(path.clone()) {
                for (other, value) in &field.tried_with {
                    let other = sibling(&path, other);
                    // Of two fields that need each other, the one under test keeps its value.
                    let needs_this = |it: &Field| it.tried_with.iter().any(|(back, _)| sibling(&other, back) == path);
                    if !(self.has(&other) && self.block.field(&other).is_some_and(needs_this)) {
                        self.hint(&other, value);
                    }
                }
            }
            if let Some(nested) = field.nested() {
                self.settle(&nested.block, &format!("{path}."), hinted);
            }
        }
        for group in &block.groups {
            let members: Vec<String> =
                group.paths.iter().map(|member| self.as_given(&sibling(&format!("{prefix}_"), member))).collect();
            let mut set: Vec<&String> = members.iter().filter(|member| self.has(member)).collect();
            set.sort_by_key(|member| (!self.leads_to_focus(member), !self.pinned.contains(*member)));
            set.iter().skip(group.most).for_each(|member| self.clear(member));
            if let Some(first) = members.first().filter(|_| set.len() < group.least) {
                self.supply(first);
            }
        }
    }

    fn relate(&mut self, field: &Field, path: &str) {
        let is_set = self.has(path);
        let conflict = |sample: &mut Self, other: &str| {
            let loser = if sample.pinned.contains(other) && !sample.pinned.contains(path) { path } else { other };
            if sample.has(other) {
                sample.clear(loser);
            }
        };
        if let (true, Some((target, _))) = (is_set, field.stands_for) {
            conflict(self, &sibling(path, target));
        }
        if let (true, Some(version)) = (is_set, field.write_only) {
            self.ensure(&sibling(path, version));
        }
        for relation in &field.relations {
            match relation {
                Relation::ConflictsWith(other) if is_set => {
                    let other = self.as_given(&sibling(path, other));
                    conflict(self, &other);
                }
                Relation::InsteadOf(other) if is_set => conflict(self, &sibling(path, other)),
                Relation::Requires(other) if is_set => self.ensure(&sibling(path, other)),
                Relation::OnlyWhen(other, allowed) if is_set => {
                    let other = sibling(path, other);
                    match allowed.first().filter(|_| !allowed.contains(&self.spelling(&other).as_str())) {
                        Some(_) if other == self.focus => self.clear(path),
                        Some(_) if self.pinned.contains(&other) && !self.pinned.contains(path) => self.clear(path),
                        Some(&"") => self.clear(&other),
                        Some(first) if self.block.field(&other).is_some_and(|it| it.value_type() == Type::Bool) => {
                            self.put(&other, json!(*first == "true"));
                        }
                        Some(first) => self.put(&other, json!(first)),
                        None => {}
                    }
                }
                Relation::RequiredWhen(other, values)
                    if !is_set && values.contains(&self.spelling(&sibling(path, other)).as_str()) =>
                {
                    self.supply(path);
                }
                _ => {}
            }
        }
    }
}

/// An object with the fields that the schema or the service requires.
fn element(block: &Block, variant: usize) -> Json {
    let required = block.fields.iter().filter(|field| field.is_required() || field.needed);
    let pick = |field: &Field| {
        let all = values(field);
        let variant = if field.nested().is_some() { 0 } else { variant };
        Some((field.name, all.get(variant).or(all.first())?.clone()))
    };
    required.filter_map(pick).collect()
}

/// An element that is told from the others by its key, and says more than its absence would.
fn telling_element(field: &Field, nested: &Nested, variant: usize) -> Json {
    let mut sample = Sample {
        block: nested.block.clone(),
        json: element(&nested.block, variant),
        pinned: BTreeSet::new(),
        focus: String::new(),
    };
    let is_bare = sample.json == json!({})
        && !(field.zero_differs && nested.single)
        && nested.block.groups.iter().all(|group| group.least == 0);
    let first = nested.block.fields.iter().find(|inner| inner.reaches_service()).map(|inner| inner.name);
    for path in nested.key.iter().copied().take(1).chain(first.filter(|_| is_bare && nested.key.is_empty())) {
        if let Some(all) = nested.block.field(path).map(values)
            && let Some(value) = all.get(variant).or(all.first())
        {
            sample.put(path, value.clone());
        }
    }
    sample.json
}

/// The values to try for a field. For blocks: one, and then another put before it.
fn values(field: &Field) -> Vec<Json> {
    match &field.shape {
        Shape::Leaf(ty) => leaf_values(field, ty),
        Shape::Nested(_) if !field.examples.is_empty() => field
            .examples
            .iter()
            .map(|example| if example.is_array() { example.clone() } else { json!([example]) })
            .collect(),
        Shape::Nested(nested) => {
            let of = |variant| {
                if field.is_required() && nested.single {
                    element(&nested.block, 0)
                } else {
                    telling_element(field, nested, variant)
                }
            };
            let first: Vec<Json> = (0..field.at_least.max(1)).map(of).collect();
            let more: Vec<Json> = [of(first.len())].into_iter().chain(first.iter().cloned()).collect();
            let has_room =
                !nested.single && field.at_most.is_none_or(|most| most > first.len()) && more.first() != first.first();
            [Json::Array(first)].into_iter().chain(has_room.then_some(Json::Array(more))).collect()
        }
    }
}
