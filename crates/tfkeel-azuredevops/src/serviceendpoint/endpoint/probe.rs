//! `features.validate`: the service's own test of a connection.

use std::time::Duration;

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::client::{Client, Method, Route};

const PROXY: Route = Route::new("{project_id}/_apis/serviceendpoint/endpointproxy", 1);
/// How long a new credential or role assignment may take to spread through Entra.
const PATIENCE: Duration = Duration::from_mins(1);

/// Has the service sign in with the settings of `endpoint`, if the configuration asks for that.
pub(super) async fn if_asked(client: &Client, call: &Call, endpoint: &Json) -> Result<()> {
    if !call.values().flag("features.validate") {
        return Ok(());
    }
    let address = PROXY.of(call.values())?.query("endpointId", call.id()?);
    let mut request =
        json!({"dataSourceDetails": {"dataSourceName": "TestConnection"}, "resultTransformationDetails": {}});
    // A new connection is tested as it is stored, and a change before it is.
    if !call.prior().is_null() {
        let details = ["type", "url", "authorization", "data"].map(|part| (part, endpoint.at(part).clone()));
        request.put("serviceEndpointDetails", Json::from_iter(details));
    }
    let mut backoff = Backoff::default();
    loop {
        let reply = client.send(Method::POST, &address, &request).await?;
        if reply.text("statusCode").is_some_and(|status| status.eq_ignore_ascii_case("ok")) {
            return Ok(());
        }
        if backoff.elapsed() > PATIENCE {
            let reason = reply.text("errorMessage").unwrap_or("The service gave no reason.");
            let detail = format!("Check the credentials, and their role in Azure. {reason}");
            return Err(Error::new("The service connection failed its test", detail).at("features"));
        }
        backoff.pause("the connection to pass its test").await?;
    }
}
