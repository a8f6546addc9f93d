//! What all service connections share: four fields and the lifecycle.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::{
    client::{Client, LAG, Route},
    fields::project_id,
    rest::{Collection, Steps, Stock, id_in_project},
};

pub(crate) const ENDPOINTS: Collection = Collection::at(Route::new("{project_id}/_apis/serviceendpoint/endpoints", 4))
    .shared_through("serviceEndpointProjectReferences")
    .told_by(&["name", "type"])
    .filtered_by("endpointNames")
    .listed_with("includeFailed");

/// One type of service connection.
pub(super) struct Endpoint {
    kind: &'static str,
    scheme_follows: &'static [&'static str],
    derive: fn(&mut Call) -> Result<()>,
}

impl Endpoint {
    /// `kind` is the service's name for the type.
    pub(super) fn of_type(kind: &'static str) -> Self {
        Self { kind, scheme_follows: &[], derive: |_| Ok(()) }
    }

    /// The fields whose change can change the authorization scheme in place.
    pub(super) fn scheme_follows(self, paths: &'static [&'static str]) -> Self {
        Self { scheme_follows: paths, ..self }
    }

    /// The type's own [`Steps::derive`].
    pub(super) fn deriving(self, derive: fn(&mut Call) -> Result<()>) -> Self {
        Self { derive, ..self }
    }

    /// The resource with the type's `own` fields, which map to `url`, `data` and `authorization`.
    pub(super) fn resource(self, doc: &'static str, own: Block) -> Resource<Client> {
        let common = [
            project_id(),
            string("service_endpoint_name").required().format(&format::NOT_BLANK).at("name").doc("Its name."),
            string("description")
                .default("Managed by Terraform")
                .length(0, 1024)
                .absent_means("")
                .doc("What it is for."),
            string_map("authorization")
                .computed()
                .follows(self.scheme_follows)
                .read_by(|endpoint, _| endpoint.text("authorization.scheme").map(|scheme| json!({"scheme": scheme})))
                .doc("The `scheme` by which it signs in."),
        ];
        let fields = own.and(common).constant("type", self.kind).constant("owner", "library");
        Resource::new(doc, fields, Stock(self)).timeouts(Timeouts::minutes(2, 1, 2, 2)).import_id(id_in_project)
    }
}

/// A field at `name` in the connection's `data`, where the service keeps everything as text.
pub(super) fn data(field: Field, name: &str) -> Field {
    field.at(format!("data.{name}")).sent_as(codec::text())
}

/// A field at `name` in the parameters of the connection's authorization.
pub(super) fn parameter(field: Field, name: &str) -> Field {
    field.at(format!("authorization.parameters.{name}")).sent_as(codec::text())
}

/// The segment after `key` in the Azure resource ID at `path`.
pub(super) fn segment_after(endpoint: &Json, path: &str, key: &str) -> Option<Json> {
    let segments: Vec<&str> = endpoint.text(path)?.strip_prefix('/')?.split('/').collect();
    segments.as_chunks().0.iter().find(|[name, _]| name.eq_ignore_ascii_case(key)).map(|[_, value]| (*value).into())
}

#[async_trait]
impl Steps for Endpoint {
    fn collection(&self) -> &Collection {
        &ENDPOINTS
    }

    fn derive(&self, call: &mut Call) -> Result<()> {
        (self.derive)(call)
    }

    async fn amend(&self, _client: &Client, call: &mut Call, body: &mut Json) -> Result<()> {
        // An update replaces the whole, so what the service did not show must not be left out.
        fill_gaps(body, call.body()?);
        Ok(())
    }

    async fn finish(&self, client: &Client, call: &mut Call, _written: Json) -> Result<Json> {
        let has_ended = |endpoint: &Json| endpoint.at("isReady") != false || failure(endpoint).is_some();
        let endpoint = client.poll(&ENDPOINTS.item(call.values())?, "the connection's set-up", has_ended).await?;
        let Some(reason) = failure(&endpoint) else { return Ok(endpoint) };
        if call.prior().is_null() && self.delete(client, call).await.is_ok() {
            call.discarded();
        }
        Err(Error::new("Azure DevOps could not set up the service connection", reason))
    }

    async fn complete(&self, _client: &Client, call: &mut Call, mut endpoint: Json) -> Result<Json> {
        if failure(&endpoint).is_some() {
            call.mark_failed();
        }
        match endpoint.text("type") {
            Some(kind) if call.is_import() && !kind.eq_ignore_ascii_case(self.kind) => {
                let detail = format!("It has the type {kind:?}, not {:?}. Import it as another resource.", self.kind);
                return Err(Error::new("The service connection is of another type", detail));
            }
            Some(_) => {}
            None => call.warn(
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
