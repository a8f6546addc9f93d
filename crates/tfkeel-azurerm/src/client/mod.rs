//! The client of Resource Manager, through which types also reach the data planes and the provider's settings.

mod cloud;
mod lag;
mod operation;
mod refusal;
mod registration;
mod requests;
mod signer;

pub use cloud::Cloud;
pub use operation::{Operation, Progress};
pub use refusal::Refusal;
pub use signer::{Bearer, Plane};
use tfkeel_azure::{
    Http,
    entra::{Caller, Entra},
};
use tfkeel_sdk::{Settings, lock::Locks, prelude::*};
use tokio::sync::OnceCell;

use crate::settings;

/// The api-version of subscriptions and their locations.
pub const SUBSCRIPTIONS_VERSION: &str = "2022-12-01";

/// One provider block's connection to Azure.
pub struct Client {
    /// The queues of writes, by resource ID.
    pub locks: Locks,
    /// The cloud's endpoints.
    pub cloud: Cloud,
    /// For a data plane, with a [`bearer`](Self::bearer) or a signer of its own.
    pub http: Http,
    entra: Entra,
    settings: Value,
    subscription_id: String,
    auxiliary_tenants: Vec<String>,
    correlation_id: Option<String>,
    recent: lag::Recent,
    registered: OnceCell<()>,
}

impl Client {
    /// Resolves the settings. Signing in waits for the first request.
    pub(crate) async fn connect(Settings { mut values, surroundings, .. }: Settings) -> Result<Self> {
        settings::validation_from_variables(&mut values, &surroundings);
        let http = Http::new(&surroundings, "azurerm", settings::partner(&values).as_deref())?;
        let credentials = settings::credentials(&values);
        let auxiliary_tenants = settings::auxiliary_tenants(&values, &surroundings)?;
        let cloud = match values.text("metadata_host") {
            Some(host) => Cloud::described_by(&http, host).await?,
            None => Cloud::named(values.text("environment").unwrap_or("public"))?,
        };
        let entra = Entra::new(http.clone(), cloud.login.clone(), credentials, &surroundings).await?;
        let subscription_id = match values.text("subscription_id") {
            Some(given) => given.to_owned(),
            None => entra.default_subscription().await?.ok_or_else(|| {
                let detail = "Set subscription_id in the provider block, or ARM_SUBSCRIPTION_ID.";
                Error::new("No subscription", detail)
            })?,
        };
        let given = surroundings.variable("ARM_CORRELATION_REQUEST_ID");
        let correlation_id = (!values.flag("disable_correlation_request_id"))
            .then(|| given.map_or_else(|| uuid::Uuid::new_v4().to_string(), str::to_owned));
        Ok(Self {
            locks: surroundings.locks(),
            cloud,
            http,
            entra,
            settings: values,
            subscription_id,
            auxiliary_tenants,
            correlation_id,
            recent: lag::Recent::default(),
            registered: OnceCell::new(),
        })
    }

    /// The subscription in which new objects are made.
    pub fn subscription_id(&self) -> &str {
        &self.subscription_id
    }

    /// Who has signed in.
    pub async fn caller(&self) -> Result<Caller> {
        self.entra.token(&self.cloud.audience).await?.caller()
    }

    /// The flag at `path` in the `features` block, such as `storage.data_plane_available`, or else its default.
    pub fn feature(&self, path: &str) -> bool {
        self.flag(&format!("features.{path}"))
    }

    /// The flag at `path` in the provider block, such as `storage_use_azuread`, or else its default.
    pub fn flag(&self, path: &str) -> bool {
        let field = settings::BLOCK.field(path);
        debug_assert!(field.is_some(), "no setting {path}");
        field.is_some_and(|field| field.or_default(self.settings.at(path)).as_bool() == Some(true))
    }
}
