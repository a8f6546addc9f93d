//! The background operations that create, change and delete projects.

use tfkeel_sdk::prelude::*;

use crate::client::{Client, Route, malformed};

const OPERATIONS: Route = Route::new("_apis/operations", 1);

/// Waits for a `queued` operation. The outer error leaves its outcome open; the inner one says that it failed.
pub(super) async fn outcome(client: &Client, queued: &Json, action: &str) -> Result<Result<()>> {
    let id = queued.text("id").ok_or_else(|| malformed(&format!("the request to {action}"), "an operation"))?;
    let plugin = queued.text("pluginId");
    let address = plugin.into_iter().fold(OPERATIONS.fixed()?.join(id)?, |address, id| address.query("pluginId", id));
    let status = |operation: &Json| operation.text("status").unwrap_or_default().to_lowercase();
    let has_ended = |operation: &Json| matches!(status(operation).as_str(), "succeeded" | "failed" | "cancelled");
    let operation = client.poll(&address, &format!("Azure DevOps to {action}"), has_ended).await?;
    if status(&operation) == "succeeded" {
        return Ok(Ok(()));
    }
    let mut reasons: Vec<_> = ["resultMessage", "detailedMessage"].iter().filter_map(|at| operation.text(at)).collect();
    reasons.dedup();
    let detail = format!("The operation ended as {}. {}", status(&operation), reasons.join(" "));
    Ok(Err(Error::new(format!("Azure DevOps could not {action}"), detail.trim_end())))
}
