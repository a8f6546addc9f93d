//! The rules for single fields, as the specification's types give them.

use serde_json::Value;

use super::write::Write;
use crate::json::{Json, each, each_mut, unset_each};
use crate::reply::{Refusal, ensure};

/// A rule for the field at a dotted path. Paths start at `properties`, or at the top after a `/`;
/// in those of the first five rules, `*` stands for each item of a list.
pub(super) enum Rule {
    /// Must be there, if the object that holds it is.
    Required(&'static str),
    /// Must be one of these words, which spaces separate. Like the service, takes `""` for unset.
    OneOf(&'static str, &'static str),
    Range(&'static str, i64, i64),
    /// Is the ID of a resource, which must exist when it is set, if its type is served.
    Reference(&'static str),
    /// Is never read back.
    Hidden(&'static str),
    /// Is the service's own: what a request says of it is ignored.
    ReadOnly(&'static str),
    /// Keeps its value when a write leaves it out.
    Kept(&'static str),
    /// Is kept, and cannot change once it is set.
    Fixed(&'static str),
    /// Is replaced by a `PATCH`, not merged.
    Whole(&'static str),
}

pub(super) fn apply(rules: &[Rule], write: &mut Write) -> Result<(), Refusal> {
    rules.iter().try_for_each(|rule| rule.apply(write))
}

pub(super) fn hide(rules: &[Rule], resource: &mut Value) {
    for rule in rules {
        if let Rule::Hidden(path) = rule {
            unset_each(resource, &full(path));
        }
    }
}

/// The body of a `PUT` that would do what a `PATCH` with `changes` does.
pub(super) fn patched(rules: &[Rule], mut resource: Value, changes: Value) -> Value {
    for rule in rules.iter().chain(&[Rule::Whole("/tags"), Rule::Whole("/identity")]) {
        if let Rule::Whole(path) = rule
            && changes.has(&full(path))
        {
            resource.unset(&full(path));
        }
    }
    resource.merge(changes);
    resource
}

impl Rule {
    fn apply(&self, write: &mut Write) -> Result<(), Refusal> {
        match *self {
            Self::Required(path) => {
                let path = full(path);
                let (holder, name) = path.rsplit_once('.').unwrap_or(("", &path));
                let given = each(&write.body, holder).iter().all(|holder| holder.has(name));
                ensure(given, 400, "MissingRequiredProperty", format!("The property '{path}' is required."))
            }
            Self::OneOf(path, words) => {
                let path = full(path);
                unset_if_empty(&mut write.body, &path);
                let known = |value: &&Value| words.split(' ').any(|word| value.is("", word));
                let message = format!("The property '{path}' must be one of: {words}.");
                ensure(each(&write.body, &path).iter().all(known), 400, "InvalidParameter", message)
            }
            Self::Range(path, lowest, highest) => {
                let path = full(path);
                let within = |value: &&Value| value.as_i64().is_some_and(|number| (lowest..=highest).contains(&number));
                let message = format!("The property '{path}' must be a number from {lowest} to {highest}.");
                ensure(each(&write.body, &path).iter().all(within), 400, "InvalidParameter", message)
            }
            Self::Reference(path) => {
                unset_if_empty(&mut write.body, &full(path));
                let (ids, earlier) = (each(&write.body, &full(path)), each(&write.earlier, &full(path)));
                ids.iter().filter(|id| !earlier.contains(id)).try_for_each(|id| write.check_reference(id.text("")))
            }
            Self::ReadOnly(path) => {
                write.body.unset(&full(path));
                Self::Kept(path).apply(write)
            }
            Self::Kept(path) => {
                write.body.inherit(&write.earlier, &[&full(path)]);
                Ok(())
            }
            Self::Fixed(path) => {
                let path = full(path);
                unset_if_empty(&mut write.body, &path);
                write.body.inherit(&write.earlier, &[&path]);
                let same =
                    |earlier: &Value| earlier.to_string().eq_ignore_ascii_case(&write.body.copy(&path).to_string());
                let message = format!("Changing property '{path}' is not allowed.");
                ensure(write.earlier.at(&path).is_none_or(same), 400, "PropertyChangeNotAllowed", message)
            }
            Self::Hidden(_) | Self::Whole(_) => Ok(()),
        }
    }
}

fn full(path: &str) -> String {
    path.strip_prefix('/').map_or_else(|| format!("properties.{path}"), str::to_owned)
}

fn unset_if_empty(body: &mut Value, path: &str) {
    let (holder, name) = path.rsplit_once('.').unwrap_or(("", path));
    each_mut(body, holder, &mut |holder| {
        if holder.at(name).is_some_and(|value| value == "" || value.as_array().is_some_and(Vec::is_empty)) {
            holder.unset(name);
        }
    });
}
