//! What a handler works with, and the reply shapes and checks that all families share.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::State;
use crate::account::{OBJECT_ID, ORGANIZATION};
use crate::call::Call;
use crate::fault::Faults;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::Settings;

pub(super) struct Context<'a> {
    pub call: &'a Call,
    pub state: &'a mut State,
    pub faults: &'a mut Faults,
    pub settings: &'a Settings,
    /// The project that the path names before `_apis`, or `null`.
    pub project: Value,
    /// The segments that the route's `{}` stand for.
    pub arguments: Vec<String>,
}

impl Context<'_> {
    pub fn argument(&self, position: usize) -> &str {
        self.arguments.get(position).map(String::as_str).unwrap_or_default()
    }

    pub fn project_id(&self) -> &str {
        self.project.text("id")
    }

    /// The store's path for `tail` in this request's project.
    pub fn in_project(&self, tail: &str) -> String {
        format!("/projects/{}/{tail}", self.project_id())
    }

    /// The organization's URL, with `tail` after it.
    pub fn url(&self, tail: &str) -> String {
        format!("{}/{ORGANIZATION}/{tail}", self.call.origin)
    }

    /// The item of a stored collection that has this ID.
    pub fn find(&self, collection: &str, id: &str) -> Option<Value> {
        self.state.store.get(&format!("{collection}/{}", escape(id))).cloned()
    }

    /// The number in the query's parameter `name`, if there is one.
    pub fn number(&self, name: &str) -> Result<Option<usize>, Refusal> {
        let given = self.call.parameter(name).map(str::parse).transpose();
        given.map_err(|_| invalid(format!("{name} must be a number.")))
    }

    /// One page of a listing; a header announces the next.
    pub fn page(&self, items: Vec<Value>) -> Answer {
        let start = self.number("continuationToken")?.or(self.number("$skip")?).unwrap_or(0);
        let size = self.number("$top")?.filter(|top| *top > 0).unwrap_or(usize::MAX).min(self.settings.page_size);
        let end = start.saturating_add(size);
        let more = end < items.len();
        let reply = listing(items.into_iter().skip(start).take(size));
        Ok(if more { reply.header("x-ms-continuationtoken", end.to_string()) } else { reply })
    }

    /// Whether `text` passes the query's filter `name`, in which a `*` stands for anything.
    pub fn passes(&self, name: &str, text: &str) -> bool {
        self.call.parameter(name).is_none_or(|pattern| {
            let (pattern, text) = (pattern.to_lowercase(), text.to_lowercase());
            let mut parts = pattern.split('*');
            let (first, last) = (parts.next().unwrap_or_default(), parts.next_back());
            let rest = text.strip_prefix(first);
            let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
            rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
        })
    }

    /// Whether `text` is in the query's comma-separated list `name`, or there is no such list.
    pub fn is_listed(&self, name: &str, text: &str) -> bool {
        self.call.parameter(name).is_none_or(|list| list.split(',').any(|item| same_name(item, text)))
    }
}

/// A listing that is never paged.
pub(super) fn listing(items: impl IntoIterator<Item = Value>) -> Reply {
    let items = Vec::from_iter(items);
    Reply::ok(json!({"count": items.len(), "value": items}))
}

/// The identity that every request is made as.
pub(super) fn caller() -> Value {
    json!({"id": OBJECT_ID, "displayName": "Simulated user", "uniqueName": "user@tfkeel.test"})
}

pub(super) fn same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// `text` as one segment of a URL or of a store's path.
pub(super) fn escape(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(super) fn invalid(message: impl Into<String>) -> Refusal {
    Refusal::new(400, "InvalidArgumentValueException", message)
}

/// The text at `path`, which must be there and not blank.
pub(super) fn required<'a>(body: &'a Value, path: &str) -> Result<&'a str, Refusal> {
    ensure(!body.text(path).trim().is_empty(), 400, "ArgumentNullException", format!("A value is needed for {path}."))?;
    Ok(body.text(path))
}

/// Refuses any but the allowed values at `path`, and spells an allowed one as the service does.
pub(super) fn one_of(body: &mut Value, path: &str, allowed: &[&str]) -> Result<(), Refusal> {
    if body.has(path) {
        let known = allowed.iter().find(|value| body.is(path, value));
        body.set(path, *known.ok_or_else(|| invalid(format!("{path} must be one of {}.", allowed.join(", "))))?);
    }
    Ok(())
}

/// Checks the name of a project or a repository, which both become folders and parts of URLs.
pub(super) fn check_folder_name(name: &str, code: &str) -> Result<(), Refusal> {
    let valid = (1..=64).contains(&name.chars().count())
        && !name.contains(|letter: char| letter.is_control() || r#"\/:*?"<>|;#${},+=[]"#.contains(letter))
        && !name.starts_with(['_', '.'])
        && !name.ends_with('.');
    ensure(valid, 400, code, format!("The name '{name}' is too long, or has a character that is not allowed there."))
}
