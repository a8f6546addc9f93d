//! Reading and changing JSON by dotted path, without any way to panic.

use serde_json::{Map, Value};

/// Access by paths such as `properties.pools.0.name`. A `null` counts as absent.
pub(crate) trait Json {
    fn at(&self, path: &str) -> Option<&Value>;
    fn at_mut(&mut self, path: &str) -> Option<&mut Value>;
    /// Sets a field, making the objects that lead to it.
    fn set(&mut self, path: &str, value: impl Into<Value>);
    /// Removes a field and returns it.
    fn unset(&mut self, path: &str) -> Option<Value>;
    /// Adds what `defaults` has and this lacks, at any depth.
    fn fill(&mut self, defaults: Value);
    /// Lays `changes` over this, object by object; a `null` removes its field (RFC 7386).
    fn merge(&mut self, changes: Value);

    fn has(&self, path: &str) -> bool {
        self.at(path).is_some()
    }

    /// The text at a path, or `""`.
    fn text(&self, path: &str) -> &str {
        self.at(path).and_then(Value::as_str).unwrap_or_default()
    }

    /// Whether the text at a path is `expected`, in any case.
    fn is(&self, path: &str, expected: &str) -> bool {
        self.text(path).eq_ignore_ascii_case(expected)
    }

    fn flag(&self, path: &str) -> bool {
        self.at(path).and_then(Value::as_bool).unwrap_or_default()
    }

    fn integer(&self, path: &str) -> Option<i64> {
        self.at(path).and_then(Value::as_i64)
    }

    /// A text or a number as text, since Azure DevOps takes IDs in either form.
    fn scalar(&self, path: &str) -> String {
        match self.at(path) {
            Some(Value::Number(number)) => number.to_string(),
            _ => self.text(path).to_owned(),
        }
    }

    /// A copy of the value at a path, or `null`.
    fn copy(&self, path: &str) -> Value {
        self.at(path).cloned().unwrap_or_default()
    }

    fn items(&self, path: &str) -> &[Value] {
        self.at(path).and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default()
    }

    fn items_mut(&mut self, path: &str) -> &mut [Value] {
        self.at_mut(path).and_then(Value::as_array_mut).map(Vec::as_mut_slice).unwrap_or_default()
    }

    fn fields(&self, path: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.at(path).and_then(Value::as_object).into_iter().flatten()
    }

    fn fields_mut(&mut self, path: &str) -> impl Iterator<Item = (&String, &mut Value)> {
        self.at_mut(path).and_then(Value::as_object_mut).into_iter().flatten()
    }

    fn set_default(&mut self, path: &str, value: impl Into<Value>) {
        if !self.has(path) {
            self.set(path, value);
        }
    }

    /// Takes from `earlier` those of `paths` that this leaves out.
    fn inherit(&mut self, earlier: &Value, paths: &[&str]) {
        for path in paths {
            if let Some(value) = earlier.at(path) {
                self.set_default(path, value.clone());
            }
        }
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> Option<&Value> {
        steps(path).try_fold(self, child).filter(|value| !value.is_null())
    }

    fn at_mut(&mut self, path: &str) -> Option<&mut Value> {
        steps(path).try_fold(self, child_mut).filter(|value| !value.is_null())
    }

    fn set(&mut self, path: &str, value: impl Into<Value>) {
        if let Some(slot) = steps(path).try_fold(self, child_or_new) {
            *slot = value.into();
        }
    }

    fn unset(&mut self, path: &str) -> Option<Value> {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        self.at_mut(parent)?.as_object_mut()?.remove(name).filter(|value| !value.is_null())
    }

    fn fill(&mut self, defaults: Value) {
        match (self, defaults) {
            (Value::Object(own), Value::Object(defaults)) => {
                for (name, default) in defaults {
                    own.entry(name).or_insert(Value::Null).fill(default);
                }
            }
            (own @ Value::Null, default) => *own = default,
            _ => {}
        }
    }

    fn merge(&mut self, changes: Value) {
        match (self, changes) {
            (Value::Object(own), Value::Object(changes)) => {
                for (name, change) in changes {
                    if change.is_null() {
                        own.remove(&name);
                    } else {
                        own.entry(name).or_insert(Value::Null).merge(change);
                    }
                }
            }
            (own, change) => *own = change,
        }
    }
}

/// Calls `visit` on everything at a path in which `*` stands for each item or field.
pub(crate) fn each_mut(value: &mut Value, path: &str, visit: &mut dyn FnMut(&mut Value)) {
    if path.is_empty() {
        return visit(value);
    }
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match (step, value) {
        ("*", Value::Array(items)) => items.iter_mut().for_each(|item| each_mut(item, rest, visit)),
        ("*", Value::Object(fields)) => fields.values_mut().for_each(|field| each_mut(field, rest, visit)),
        (_, value) => child_mut(value, step).into_iter().for_each(|inner| each_mut(inner, rest, visit)),
    }
}

/// Everything but `null` at a path in which `*` stands for each item or field.
pub(crate) fn each<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut found = vec![value];
    for step in steps(path) {
        found = found
            .into_iter()
            .flat_map(|value| match (step, value) {
                ("*", Value::Array(items)) => items.iter().collect(),
                ("*", Value::Object(fields)) => fields.values().collect(),
                _ => Vec::from_iter(child(value, step)),
            })
            .collect();
    }
    found.retain(|value| !value.is_null());
    found
}

/// Removes the fields at a path in which `*` stands for each item or field.
pub(crate) fn unset_each(value: &mut Value, path: &str) {
    let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
    each_mut(value, parent, &mut |holder| drop(holder.unset(name)));
}

/// Removes `null` fields at any depth. The JSON parser has already bounded the depth.
pub(crate) fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').filter(|step| !step.is_empty())
}

fn child<'a>(value: &'a Value, step: &str) -> Option<&'a Value> {
    match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    }
}

fn child_mut<'a>(value: &'a mut Value, step: &str) -> Option<&'a mut Value> {
    match value {
        Value::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
        _ => value.get_mut(step),
    }
}

fn child_or_new<'a>(value: &'a mut Value, step: &str) -> Option<&'a mut Value> {
    if value.is_array() && step.parse::<usize>().is_ok() {
        return child_mut(value, step);
    }
    if !value.is_object() {
        *value = Value::Object(Map::new());
    }
    Some(value.as_object_mut()?.entry(step).or_insert(Value::Null))
}
