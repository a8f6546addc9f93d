//! The metadata of a share or container, which travels in headers.

use serde_json::Value;

use crate::call::Call;
use crate::json::Json;
use crate::reply::Reply;

const PREFIX: &str = "x-ms-meta-";

pub(super) fn of(call: &Call) -> Value {
    let headers = call.headers.iter();
    headers.filter_map(|(name, value)| Some((name.as_str().strip_prefix(PREFIX)?, value.to_str().ok()?))).collect()
}

pub(super) fn show(reply: Reply, resource: &Value) -> Reply {
    let entries = resource.fields("properties.metadata");
    entries.fold(reply, |reply, (name, value)| reply.header(&format!("{PREFIX}{name}"), value.text("")))
}
