//! Listings, in pages joined by `nextLink`.

use serde_json::{Value, json};

use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};
use crate::world::Settings;

pub(super) fn page(call: &Call, settings: &Settings, items: Vec<Value>) -> Answer {
    let number = |name: &str| {
        let given = call.parameter(name).map(str::parse::<usize>).transpose();
        given.map_err(|_| Refusal::new(400, "InvalidQueryParameterValue", format!("{name} must be a number.")))
    };
    let start = number("$skiptoken")?.unwrap_or(0);
    let size = number("$top")?.unwrap_or(usize::MAX).clamp(1, settings.page_size);
    let end = start.saturating_add(size);

    let mut body = json!({});
    if end < items.len() {
        body.set("nextLink", call.url_with("$skiptoken", &end.to_string()));
    }
    body.set("value", Vec::from_iter(items.into_iter().skip(start).take(size)));
    Ok(Reply::ok(body))
}

/// The field and the text of a `$filter` of the form `FIELD eq 'TEXT'`, if there is a filter.
pub(super) fn equality_filter(call: &Call) -> Result<Option<(&str, String)>, Refusal> {
    call.parameter("$filter").filter(|filter| *filter != "atScope()").map(equality).transpose()
}

/// The terms of a `$filter` that joins equalities with `and`.
pub(super) fn equality_filters(call: &Call) -> Result<Vec<(&str, String)>, Refusal> {
    call.parameter("$filter").into_iter().flat_map(|filter| filter.split(" and ")).map(equality).collect()
}

fn equality(filter: &str) -> Result<(&str, String), Refusal> {
    let parse = || {
        let (field, quoted) = filter.split_once(" eq ")?;
        let text = quoted.trim().strip_prefix('\'')?.strip_suffix('\'')?;
        // Inside the quotes, a quote is doubled.
        (!text.replace("''", "").contains('\'')).then(|| (field.trim(), text.replace("''", "'")))
    };
    parse().ok_or_else(|| Refusal::new(400, "InvalidFilter", format!("The filter {filter} is not supported.")))
}
