//! The query language: enough to respell a saved query, and to run one that is a chain of `[field] = value`.

use serde_json::{Value, json};

use super::work_items;
use crate::account::OBJECT_ID;
use crate::devops::context::{Context, invalid, required, same_name};
use crate::devops::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "1a9c53f7-f243-4447-b110-35ef023636e4",
    area: "wit",
    resource: "wiql",
    template: "{project}/{team}/_apis/{area}/{resource}",
    release: Release::Released(2),
    routes: &[Route::Project("POST wit/wiql", run)],
}];

const KEYWORDS: [&str; 9] = ["select", "from", "where", "and", "or", "order", "by", "asc", "desc"];

/// The words of a query, with keywords in lower case. Quoted text is within one word.
fn words(query: &str) -> Result<Vec<String>, Refusal> {
    let mut is_quoted = false;
    let parts_words = |letter: char| {
        is_quoted ^= letter == '\'';
        letter.is_whitespace() && !is_quoted
    };
    let spelt = |word: &str| KEYWORDS.into_iter().find(|known| known.eq_ignore_ascii_case(word)).unwrap_or(word).into();
    let words: Vec<String> = query.split(parts_words).filter(|word| !word.is_empty()).map(spelt).collect();
    let is_query = words.first().is_some_and(|word| word == "select") && words.iter().any(|word| word == "from");
    if is_query && !is_quoted { Ok(words) } else { Err(invalid("TF51006: The text is not a query.")) }
}

/// A query as the service stores it.
pub(super) fn respelt(query: &str) -> Result<String, Refusal> {
    Ok(words(query)?.join(" "))
}

/// The field and the value of `[field] = value`.
fn condition(context: &Context, clause: &[String]) -> Option<(String, String)> {
    let [field, operator, value] = clause else { return None };
    let value = match value.to_lowercase().as_str() {
        _ if operator != "=" => return None,
        "@project" => context.project.text("name").to_owned(),
        "@me" => OBJECT_ID.to_owned(),
        _ => value.strip_prefix('\'')?.strip_suffix('\'')?.replace("''", "'"),
    };
    Some((field.trim_matches(['[', ']']).to_owned(), value))
}

fn run(context: &mut Context) -> Answer {
    let words = words(required(&context.call.json_object()?, "query")?)?;
    let clauses = words.split(|word| word == "where" || word == "and").skip(1);
    let conditions: Option<Vec<_>> = clauses.map(|clause| condition(context, clause)).collect();
    let conditions = conditions.ok_or_else(|| invalid("The simulator runs only `[field] = value`, joined by and."))?;
    let passes = |item: &Value| {
        conditions.iter().all(|(field, wanted)| {
            let value = item.at("fields").and_then(|fields| fields.get(field));
            value.is_some_and(|value| same_name(&value.scalar(""), wanted) || value.is("id", wanted))
        })
    };
    let found = work_items::all(context).into_iter().filter(passes);
    let found: Value = found.map(|item| json!({"id": item.copy("id"), "url": item.copy("url")})).collect();
    Ok(Reply::ok(json!({"queryType": "flat", "queryResultType": "workItem", "workItems": found})))
}
