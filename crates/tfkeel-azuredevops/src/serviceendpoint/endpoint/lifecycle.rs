//! What a connection adds to the stock lifecycle.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use super::{ENDPOINTS, Endpoint, SCHEME, probe, sharing};
use crate::{
    client::{Client, LAG},
    core::project,
    rest::{Collection, Steps},
    serviceendpoint::catalogue,
};

#[async_trait]
impl Steps for Endpoint {
    fn collection(&self) -> &Collection {
        &ENDPOINTS
    }

    fn derive(&self, call: &mut Call) -> Result<()> {
        (self.derive)(call)
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        if self.kind.is_none() && planning.prior.is_null() { catalogue::check(planning).await } else { Ok(()) }
    }

    async fn amend(&self, client: &Client, call: &mut Call, body: &mut Json) -> Result<()> {
        // An update replaces the whole, so what the service did not show must not be left out.
        fill_gaps(body, call.body()?);
        if let Some(scheme) = self.scheme_for(call.values()) {
            body.put(SCHEME, scheme);
        }
        // The service derives these anew, and those that it showed may hold the earlier name.
        if self.kind.is_some() {
            body.take_at("authorization.parameters.workloadIdentityFederationIssuer");
            body.take_at("authorization.parameters.workloadIdentityFederationSubject");
        }
        (self.amend)(call, body);
        if call.prior().is_null() {
            return Ok(());
        }
        sharing::rename(call, body);
        probe::if_asked(client, call, body).await
    }

    async fn finish(&self, client: &Client, call: &mut Call, _written: Json) -> Result<Json> {
        let has_ended = |endpoint: &Json| endpoint.at("isReady") != false || failure(endpoint).is_some();
        let endpoint = client.poll(&ENDPOINTS.item(call.values())?, "the connection's set-up", has_ended).await?;
        let is_new = call.prior().is_null();
        let usable = match failure(&endpoint) {
            Some(reason) => Err(Error::new("Azure DevOps could not set up the service connection", reason)),
            None if is_new => probe::if_asked(client, call, &endpoint).await,
            None => Ok(()),
        };
        if usable.is_err() && is_new && self.delete(client, call).await.is_ok() {
            call.discarded();
        }
        usable?;
        sharing::settle(client, call, endpoint).await
    }

    async fn complete(&self, client: &Client, call: &mut Call, mut endpoint: Json) -> Result<Json> {
        // Upstream took the project's name too, before 0.2.0.
        if let Some(name) = call.text("project_id").filter(|project| !(format::UUID.accepts)(project))
            && let Some(id) = project::id_of(client, name).await?
        {
            call.set("project_id", id);
        }
        if failure(&endpoint).is_some() {
            call.mark_failed();
        }
        match (endpoint.text("type"), self.kind) {
            (Some(kind), Some(own)) if call.is_import() && !kind.eq_ignore_ascii_case(own) => {
                let detail = format!("It has the type {kind:?}, not {own:?}. Import it as another resource.");
                return Err(Error::new("The service connection is of another type", detail));
            }
            (Some(_), _) => {}
            (None, _) => call.warn(
                "The service connection's settings are hidden",
                "They keep their state. To see changes, give the identity the User role on the connection.",
            ),
        }
        if !call.is_import() {
            let mut held = call.body()?;
            for part in ["authorization", "authorization.parameters", "data"] {
                if endpoint.at(part).is_null() {
                    endpoint.put(part, held.take_at(part));
                }
            }
        }
        Ok(endpoint)
    }

    /// The service first removes what it made for the connection in Azure.
    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        sharing::end(client, call).await?;
        ENDPOINTS.delete(client, call.values()).await?;
        let mut backoff = Backoff::default();
        while let Some(endpoint) = client.find(&ENDPOINTS.item(call.values())?).await? {
            // At first, a failure may still be that of the set-up.
            if let Some(reason) = failed_operation(&endpoint).filter(|_| backoff.elapsed() > LAG) {
                return Err(Error::new("Azure DevOps could not delete the service connection", reason));
            }
            backoff.pause("the connection to be deleted").await?;
        }
        Ok(())
    }
}

fn failed_operation(endpoint: &Json) -> Option<&str> {
    let reason = endpoint.text("operationStatus.statusMessage").unwrap_or("The service gave no reason.");
    (endpoint.text("operationStatus.state") == Some("Failed")).then_some(reason)
}

/// Why the connection cannot be used, if it has failed.
fn failure(endpoint: &Json) -> Option<&str> {
    failed_operation(endpoint).filter(|_| !endpoint.flag("isReady"))
}

/// Adds to `body` what it lacks of `planned`. Null is a secret that the service hides, and keeps.
fn fill_gaps(body: &mut Json, planned: Json) {
    let (Json::Object(held), Json::Object(planned)) = (body, planned) else { return };
    for (key, value) in planned {
        match held.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(&key)) {
            Some((_, own)) if own.is_null() && value.is_object() => *own = value,
            Some((_, own)) => fill_gaps(own, value),
            None if value == "" => {}
            None => _ = held.insert(key, value),
        }
    }
}
