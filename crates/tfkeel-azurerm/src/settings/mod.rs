//! The provider block.

mod features;

use std::sync::LazyLock;

use tfkeel_azure::entra::Credentials;
use tfkeel_sdk::{Surroundings, declare::Report, prelude::*};

/// By this, Microsoft knows a request as Terraform's.
const TERRAFORM_PARTNER: &str = "222c6c49-1b0a-5959-a213-6608f9eb8820";
const MAX_AUXILIARY_TENANTS: usize = 3;

pub(crate) static BLOCK: LazyLock<Block> =
    LazyLock::new(|| Block::new(target()).and(sign_in()).and(behaviour()).rule(one_way_to_register));

fn target() -> Vec<Field> {
    vec![
        string("subscription_id")
            .env(&["ARM_SUBSCRIPTION_ID"])
            .doc("The subscription. With the Azure CLI, its default one if this is unset."),
        string("tenant_id").env(&["ARM_TENANT_ID"]).doc("The tenant to sign in to."),
        string_list("auxiliary_tenant_ids").at_most(MAX_AUXILIARY_TENANTS).doc(
            "Other tenants whose resources are referred to. Or `ARM_AUXILIARY_TENANT_IDS`, with `;` between them.",
        ),
        string("environment")
            .env(&["ARM_ENVIRONMENT"])
            .default("public")
            .doc("The cloud: `public`, `usgovernment` or `china`."),
        string("metadata_host")
            .env(&["ARM_METADATA_HOSTNAME"])
            .doc("A host that describes the cloud's endpoints. It overrides `environment`."),
    ]
}

fn sign_in() -> Vec<Field> {
    let secret = |name, variables| string(name).env(variables).sensitive();
    vec![
        string("client_id").env(&["ARM_CLIENT_ID"]).doc("The application or managed identity that signs in."),
        string("client_id_file_path").env(&["ARM_CLIENT_ID_FILE_PATH"]).doc("A file that holds `client_id`."),
        secret("client_secret", &["ARM_CLIENT_SECRET"]).doc("The application's secret."),
        string("client_secret_file_path")
            .env(&["ARM_CLIENT_SECRET_FILE_PATH"])
            .doc("A file that holds `client_secret`."),
        secret("client_certificate", &["ARM_CLIENT_CERTIFICATE"])
            .doc("The application's certificate and key, as PKCS#12 in base64."),
        string("client_certificate_path")
            .env(&["ARM_CLIENT_CERTIFICATE_PATH"])
            .doc("A PKCS#12 or PEM file with the application's certificate and key."),
        secret("client_certificate_password", &["ARM_CLIENT_CERTIFICATE_PASSWORD"]).doc("The password of the PKCS#12."),
        boolean("use_oidc").env(&["ARM_USE_OIDC"]).default(false).doc("Whether to sign in with a federated token."),
        secret("oidc_token", &["ARM_OIDC_TOKEN"]).doc("The federated token."),
        string("oidc_token_file_path").env(&["ARM_OIDC_TOKEN_FILE_PATH"]).doc("A file that holds the federated token."),
        string("oidc_request_url")
            .env(&["ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"])
            .doc("Where GitHub Actions or Azure Pipelines gives out federated tokens."),
        secret(
            "oidc_request_token",
            &["ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"],
        )
        .doc("The bearer token for `oidc_request_url`."),
        string("ado_pipeline_service_connection_id")
            .env(&["ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID"])
            .doc("The service connection for which Azure Pipelines gives the federated token."),
        boolean("use_aks_workload_identity")
            .env(&["ARM_USE_AKS_WORKLOAD_IDENTITY"])
            .default(false)
            .doc("Whether to sign in as the pod's workload identity."),
        boolean("use_msi").env(&["ARM_USE_MSI"]).default(false).doc("Whether to sign in as a managed identity."),
        string("msi_endpoint")
            .env(&["ARM_MSI_ENDPOINT"])
            .doc("Where managed identities get tokens, if not at the usual place."),
        string("msi_api_version").env(&["ARM_MSI_API_VERSION"]).doc("The api-version of that endpoint."),
        boolean("use_cli")
            .env(&["ARM_USE_CLI"])
            .default(true)
            .doc("Whether to sign in through the Azure CLI when no other way is set up."),
    ]
}

fn behaviour() -> Vec<Field> {
    let validation = Block::new([
        boolean("locations")
            .env(&["ARM_PROVIDER_ENHANCED_VALIDATION_LOCATIONS", "ARM_PROVIDER_ENHANCED_VALIDATION"])
            .default(true)
            .doc("Whether a plan refuses to move an object to a region that the subscription does not have."),
        boolean("resource_providers")
            .env(&["ARM_PROVIDER_ENHANCED_VALIDATION_RESOURCE_PROVIDERS", "ARM_PROVIDER_ENHANCED_VALIDATION"])
            .default(true)
            .doc("Whether an unknown name in `resource_providers_to_register` is an error."),
    ]);
    vec![
        block("features", features::all()).doc("How some types behave."),
        block("enhanced_validation", validation).doc("Checks against what the cloud offers."),
        string("resource_provider_registrations")
            .env(&["ARM_RESOURCE_PROVIDER_REGISTRATIONS"])
            .default("legacy")
            .one_of(&["core", "extended", "all", "none", "legacy"])
            .doc("The set of resource providers to register before the first write."),
        string_list("resource_providers_to_register").not_empty().doc("More resource providers to register."),
        boolean("skip_provider_registration")
            .env(&["ARM_SKIP_PROVIDER_REGISTRATION"])
            .deprecated("Use `resource_provider_registrations = \"none\"` instead.")
            .doc("Whether to register no set of resource providers."),
        boolean("storage_use_azuread")
            .env(&["ARM_STORAGE_USE_AZUREAD"])
            .default(false)
            .doc("Whether the storage data plane is given Entra's tokens, and not the account's key."),
        string("partner_id")
            .env(&["ARM_PARTNER_ID"])
            .matches(
                "^(pid-)?[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}(-partnercenter)?$",
                "a UUID, which may have `pid-` before it and `-partnercenter` after it",
            )
            .doc("The Microsoft partner to whom usage is attributed."),
        boolean("disable_terraform_partner_id")
            .env(&["ARM_DISABLE_TERRAFORM_PARTNER_ID"])
            .default(false)
            .doc("Whether to attribute usage to nobody when `partner_id` is unset."),
        boolean("disable_correlation_request_id")
            .env(&["ARM_DISABLE_CORRELATION_REQUEST_ID"])
            .default(false)
            .doc("Whether to leave out the header that ties a run's requests together."),
    ]
}

fn one_way_to_register(settings: &Value, report: &mut Report<'_>) {
    let is_chosen =
        settings.text("resource_provider_registrations").is_some_and(|set| !["legacy", "none"].contains(&set));
    if is_chosen && settings.flag("skip_provider_registration") {
        report.error(
            "skip_provider_registration",
            "contradicts resource_provider_registrations. Remove it, and unset ARM_SKIP_PROVIDER_REGISTRATION.",
        );
    }
}

/// The engine reads variables only for a block that is there, and these count without it.
pub(crate) fn validation_from_variables(settings: &mut Value, surroundings: &Surroundings) {
    let block = BLOCK.field("enhanced_validation").and_then(|field| field.nested());
    for field in block.iter().flat_map(|nested| &nested.block.fields) {
        let path = format!("enhanced_validation.{}", field.name);
        if let Some(text) = field.env.iter().find_map(|name| surroundings.variable(name))
            && settings.at(&path).is_null()
        {
            settings.set(&path, text.eq_ignore_ascii_case("true"));
        }
    }
}

pub(crate) fn credentials(settings: &Value) -> Credentials {
    let text = |name| settings.text(name).map(str::to_owned);
    Credentials {
        client_secret_path: text("client_secret_file_path"),
        service_connection_id: text("ado_pipeline_service_connection_id"),
        ..Credentials::from_settings(settings)
    }
}

pub(crate) fn auxiliary_tenants(settings: &Value, surroundings: &Surroundings) -> Result<Vec<String>> {
    let listed: Vec<&str> = match settings.has("auxiliary_tenant_ids") {
        true => settings.texts("auxiliary_tenant_ids").collect(),
        false => surroundings.variable("ARM_AUXILIARY_TENANT_IDS").unwrap_or_default().split(';').collect(),
    };
    let tenants: Vec<String> =
        listed.into_iter().map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned).collect();
    if tenants.len() > MAX_AUXILIARY_TENANTS {
        let detail = format!("ARM_AUXILIARY_TENANT_IDS names {}. Azure takes {MAX_AUXILIARY_TENANTS}.", tenants.len());
        return Err(Error::new("Too many auxiliary tenants", detail));
    }
    Ok(tenants)
}

/// The partner's part of the user agent.
pub(crate) fn partner(settings: &Value) -> Option<String> {
    let default = (!settings.flag("disable_terraform_partner_id")).then_some(TERRAFORM_PARTNER);
    settings.text("partner_id").or(default).map(|id| format!("pid-{}", id.trim_start_matches("pid-")))
}
