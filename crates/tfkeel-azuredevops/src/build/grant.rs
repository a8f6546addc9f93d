//! Whether pipelines may use a resource.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::client::{Address, Client, LAG, Method, Refusal, Route, spelling, unless_missing};

const FOR_ALL: Route = Route::new("{project_id}/_apis/build/authorizedresources", 1);
const FOR_ONE: Route = Route::new("{project_id}/_apis/build/definitions/{definition_id}/resources", 1);

/// The use of one resource by one pipeline, or by all of a project.
pub(crate) struct Grant {
    address: Address,
    kind: String,
    id: String,
}

impl Grant {
    /// `values` give the `project_id`, and the pipeline's `definition_id` unless the grant is to all.
    pub(crate) fn new(values: &Value, kind: &str, id: &str) -> Result<Self> {
        let route = if values.at("definition_id").is_zero() { FOR_ALL } else { FOR_ONE };
        Ok(Self { address: route.of(values)?, kind: kind.to_owned(), id: id.to_owned() })
    }

    pub(crate) async fn is_given(&self, client: &Client) -> Result<bool, Refusal> {
        let listed = client.list(&self.address.clone().query("type", &self.kind).query("id", &self.id)).await?;
        let says =
            |grant: &Json, path, text| spelling(grant.at(path)).is_some_and(|own| own.eq_ignore_ascii_case(text));
        Ok(listed
            .iter()
            .any(|grant| says(grant, "type", &self.kind) && says(grant, "id", &self.id) && grant.flag("authorized")))
    }

    /// The resource at `address`, with this grant as its `allowAccess`. That stays as it is for one who may not see it.
    pub(crate) async fn read_with(&self, client: &Client, call: &mut Call, address: &Address) -> Result<Option<Json>> {
        let (found, is_given) = tokio::join!(client.find(address), self.is_given(client));
        let Some(mut resource) = found? else { return Ok(None) };
        let is_given = match is_given {
            Err(refusal) if refusal.is_denied() && !call.is_import() => {
                call.warn("allow_access could not be read, and keeps its state", Error::from(refusal).detail);
                call.flag("allow_access")
            }
            outcome => outcome?,
        };
        resource.put("allowAccess", is_given);
        Ok(Some(resource))
    }

    /// Asks for the change, which may take a moment to show.
    pub(crate) async fn request(&self, client: &Client, authorized: bool) -> Result<(), Refusal> {
        let _turn = client.locks.hold([format!("the grants on {} {}", self.kind, self.id)]).await?;
        let body = json!([{"type": self.kind, "id": self.id, "authorized": authorized}]);
        client.send(Method::PATCH, &self.address, &body).await.map(drop)
    }

    /// Waits until a requested grant shows. The service accepts one on a resource that it does not have.
    pub(crate) async fn confirm(&self, client: &Client) -> Result<()> {
        let mut backoff = Backoff::default();
        while unless_missing(self.is_given(client).await)? != Some(true) {
            if backoff.elapsed() > LAG {
                let detail =
                    format!("Check that the project has the {} {}, and that you administer it.", self.kind, self.id);
                return Err(Error::new("Azure DevOps did not grant the access", detail));
            }
            backoff.pause("the grant to show").await?;
        }
        Ok(())
    }

    pub(crate) async fn set(&self, client: &Client, authorized: bool) -> Result<()> {
        if !authorized {
            return unless_missing(self.request(client, false).await).map(drop);
        }
        self.request(client, true).await?;
        self.confirm(client).await
    }
}
