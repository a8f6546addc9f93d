//! The `wait` block: a rollout, conditions, or fields that match patterns.

use regex::Regex;
use tfkeel_sdk::prelude::*;

use super::{
    address::spelt,
    field_path::{FIELD_PATH, FieldPath, Step},
    rollout, sensitive,
};
use crate::client::{ApiPath, Client, Progress, Schema};

/// The pattern for "has any value".
const ANY: &str = "*";

pub(super) fn block() -> Block {
    let condition = Block::new([
        string("type").example("Ready").doc("The condition's type, such as `Ready`."),
        string("status").doc("The status that it must have; by default `True`."),
    ]);
    Block::new([
        boolean("rollout").doc("Whether to wait until a Deployment, DaemonSet or StatefulSet has rolled out."),
        string_map("fields")
            .example(json!({"metadata.uid": "*"}))
            .example(json!({"kind": "."}))
            .doc("Paths into the object, each with a regular expression for its value, or `*` for any."),
        blocks("condition", condition).doc("A condition that the object's status must have."),
    ])
}

pub(super) fn check(config: &Value, report: &mut Report<'_>) {
    let ways = [config.flag("wait.rollout"), config.has("wait.fields"), config.has("wait.condition")];
    if ways.into_iter().filter(|is_set| *is_set).count() > 1 {
        report.error("wait", "may have only one of `rollout`, `fields` and `condition`. Remove the others.");
    }
    if config.flag("wait.rollout")
        && config.get("manifest").text("kind").is_some_and(|kind| !rollout::KINDS.contains(&kind))
    {
        report.error("wait.0.rollout", "is for a Deployment, DaemonSet or StatefulSet. Use `condition` or `fields`.");
    }
    for (index, condition) in config.at("wait.condition").items().iter().enumerate() {
        if condition.get("type").is_empty() {
            report.error(&format!("wait.0.condition.{index}"), "has no type. Name the condition to wait for.");
        }
    }
    for attribute in ["wait.0.fields", "wait_for.fields"] {
        for (path, pattern) in config.at(attribute).entries() {
            if let Err(problem) = Expectation::new(path, pattern) {
                report.error(attribute, problem);
            }
        }
    }
}

/// The object once it is ready; `None` if there is nothing to wait for.
pub(super) async fn until_ready(
    client: &Client,
    path: &ApiPath,
    schema: &Schema,
    values: &Value,
) -> Result<Option<Json>> {
    let goal = Goal::of(values)?;
    if !goal.rolls_out && goal.conditions.is_empty() && goal.fields.is_empty() {
        return Ok(None);
    }
    let judge = |object: Option<&Json>| {
        let deleted = || Error::new("The object was deleted", format!("{path} was deleted before it became ready."));
        goal.progress(object.ok_or_else(deleted)?.clone(), schema)
    };
    client.wait_until(path, &path.to_string(), judge).await.map(Some)
}

/// Whether a wait would end well at once.
pub(super) fn is_ready(object: &Json, schema: &Schema, values: &Value) -> bool {
    matches!(Goal::of(values).and_then(|goal| goal.progress(object.clone(), schema)), Ok(Progress::Done(_)))
}

/// All that a resource waits for.
struct Goal<'a> {
    rolls_out: bool,
    conditions: &'a [Value],
    fields: Vec<Expectation>,
    hidden: Vec<FieldPath>,
}

impl<'a> Goal<'a> {
    fn of(values: &'a Value) -> Result<Self> {
        let fields = values.at(if values.has("wait_for.fields") { "wait_for.fields" } else { "wait.fields" });
        let fields =
            fields.entries().map(|(path, pattern)| Expectation::new(path, pattern)).collect::<Result<Vec<_>, _>>();
        Ok(Self {
            rolls_out: values.flag("wait.rollout"),
            conditions: values.at("wait.condition").items(),
            fields: fields.map_err(|problem| Error::new("Invalid wait", format!("fields {problem}")))?,
            hidden: sensitive::paths(values),
        })
    }

    fn progress(&self, mut object: Json, schema: &Schema) -> Result<Progress<Json>> {
        let mut unmet = Vec::from_iter(if self.rolls_out { rollout::pending(&object)? } else { None });
        unmet.extend(self.conditions.iter().filter_map(|condition| unmet_condition(condition, &object)));
        unmet.extend(self.fields.iter().filter_map(|field| field.unmet(&mut object, schema, &self.hidden)));
        Ok(if unmet.is_empty() { Progress::Done(object) } else { Progress::Waiting(unmet.join("; ")) })
    }
}

/// Whether a status or condition is of an earlier generation of `object`. A controller that does not count leaves 0.
fn is_stale(report: &Json, object: &Json) -> bool {
    let generations = report.at("observedGeneration").as_i64().zip(object.at("metadata.generation").as_i64());
    generations.is_some_and(|(observed, current)| observed != 0 && observed < current)
}

fn unmet_condition(wanted: &Value, object: &Json) -> Option<String> {
    let (name, status) = (wanted.text("type")?, wanted.text("status").unwrap_or("True"));
    let Some(found) = object.items("status.conditions").iter().find(|condition| condition.text("type") == Some(name))
    else {
        return Some(format!("it has no condition {name}"));
    };
    if is_stale(found, object) {
        return Some(format!("its condition {name} is from before the change"));
    }
    let account = ["status", "reason", "message"].map(|key| found.text(key));
    let account: Vec<_> = account.into_iter().flatten().collect();
    (found.text("status") != Some(status)).then(|| format!("its condition {name} is {}", account.join(": ")))
}

struct Expectation {
    path: FieldPath,
    /// `None` for any value.
    pattern: Option<Regex>,
}

impl Expectation {
    fn new(path: &str, pattern: &Value) -> Result<Self, String> {
        let parsed = FieldPath::parse(path)
            .ok_or_else(|| format!("has the key {path:?}, which must be {}.", FIELD_PATH.expects))?;
        let pattern = pattern.as_str().filter(|pattern| *pattern != ANY).map(Regex::new).transpose();
        let pattern = pattern.map_err(|_| format!("must have a regular expression, or {ANY:?}, for {path}."))?;
        Ok(Self { path: parsed, pattern })
    }

    fn unmet(&self, object: &mut Json, schema: &Schema, hidden: &[FieldPath]) -> Option<String> {
        if FieldPath::default().key("status").covers(&self.path) && is_stale(object.at("status"), object) {
            return Some(format!("{} is from before the change", self.path));
        }
        let found: Vec<_> = self.path.find(object).into_iter().filter(|found| !found.is_null()).collect();
        let matches = |text: &str| self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(text));
        if found.is_empty() {
            let holds = self.pattern.is_some() && self.zero(schema).is_some_and(matches);
            return (!holds).then(|| format!("{} is not set", self.path));
        }
        let mut texts = found.iter().map(|found| spelt(&Value::from_json(found)));
        let wrong = texts.find(|text| self.pattern.is_some() && !text.as_deref().is_some_and(matches))?;
        Some(match wrong {
            Some(_) if FieldPath::any_covers(hidden, &self.path) => format!("{} does not match", self.path),
            Some(text) => format!("{} is {text:?}", self.path),
            None => format!("{} is an object or a list, which only {ANY:?} matches", self.path),
        })
    }

    /// What the field means when the server leaves it out.
    fn zero(&self, schema: &Schema) -> Option<&'static str> {
        let field = self.path.0.iter().try_fold(schema, |schema, step| match (step, schema) {
            (Step::Key(key), Schema::Struct { .. }) => schema.entry(key),
            _ => None,
        });
        match field? {
            Schema::Text | Schema::IntOrText => Some(""),
            Schema::Number => Some("0"),
            Schema::Flag => Some("false"),
            _ => None,
        }
    }
}
