//! Routes for working with a served simulator by hand. They bypass faults and the request log.

use http::Method;
use serde_json::{Value, json};

use crate::reply::Reply;
use crate::simulator::Simulator;
use crate::world::LoggedRequest;

/// The reply, if `path` is a control route.
pub(crate) fn answer(simulator: &Simulator, method: &Method, path: &str, body: &[u8]) -> Option<Reply> {
    let route = path.strip_prefix("/_simulator/")?;
    Some(match (method, route, route.strip_prefix("documents")) {
        (&Method::GET, "requests", _) => Reply::ok(simulator.requests().iter().map(summary).collect()),
        (&Method::GET, "documents", _) => {
            Reply::ok(simulator.documents().into_iter().map(|document| (document.path, document.body)).collect())
        }
        (&Method::GET, _, Some(path)) => simulator.document(path).map_or(Reply::empty(404), Reply::ok),
        (&Method::PUT, _, Some(path)) => match serde_json::from_slice(body) {
            Ok(document) => {
                simulator.put_document(path, document);
                Reply::empty(204)
            }
            Err(error) => Reply::text(400, "text/plain", error.to_string()),
        },
        (&Method::DELETE, _, Some(path)) if !path.is_empty() && simulator.delete_document(path) => Reply::empty(204),
        _ => Reply::empty(404),
    })
}

fn summary(request: &LoggedRequest) -> Value {
    json!({"method": request.method.as_str(), "url": request.url, "body": request.json(), "status": request.status})
}
