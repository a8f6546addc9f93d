//! Routes for looking into a served simulator by hand. They bypass faults and the request log.

use serde_json::{Value, json};

use crate::reply::Reply;
use crate::simulator::Simulator;

/// The reply to `path`, if that is a control route.
pub(crate) fn answer(simulator: &Simulator, path: &str) -> Option<Reply> {
    let body: Value = match path {
        "/_simulator/documents" => simulator.documents().into_iter().map(|found| (found.path, found.body)).collect(),
        "/_simulator/requests" => simulator
            .requests()
            .iter()
            .map(|sent| json!({"method": sent.method.as_str(), "url": sent.url, "body": sent.json(), "status": sent.status}))
            .collect(),
        _ => return None,
    };
    Some(Reply::ok(body))
}
