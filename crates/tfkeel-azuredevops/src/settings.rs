//! The provider block.

use tfkeel_sdk::prelude::*;

pub(crate) fn block() -> Block {
    Block::new([
        string("org_service_url")
            .env(&["AZDO_ORG_SERVICE_URL"])
            .doc("The URL of the organization, or of a collection on premises."),
        string("personal_access_token")
            .sensitive()
            .env(&["AZDO_PERSONAL_ACCESS_TOKEN"])
            .doc("A personal access token. If it is set, no other way of signing in is tried."),
        string("tenant_id").format(&format::UUID).env(&["ARM_TENANT_ID", "AZURE_TENANT_ID"]).doc("The Entra tenant."),
        string_list("auxiliary_tenant_ids")
            .format(&format::UUID)
            .doc("Has no effect: Azure DevOps takes a token of one tenant."),
        string("client_id")
            .format(&format::UUID)
            .env(&["ARM_CLIENT_ID", "AZURE_CLIENT_ID"])
            .doc("The application or managed identity to sign in as."),
        string("client_id_file_path").env(&["ARM_CLIENT_ID_FILE_PATH"]).doc("A file that holds `client_id`."),
        string("client_secret")
            .sensitive()
            .env(&["ARM_CLIENT_SECRET", "AZURE_CLIENT_SECRET"])
            .doc("The application's secret."),
        string("client_secret_path")
            .env(&["ARM_CLIENT_SECRET_PATH", "ARM_CLIENT_SECRET_FILE_PATH"])
            .doc("A file that holds `client_secret`."),
        string("client_certificate")
            .sensitive()
            .env(&["ARM_CLIENT_CERTIFICATE"])
            .doc("The application's certificate and key, as PKCS #12 in base64."),
        string("client_certificate_path")
            .env(&["ARM_CLIENT_CERTIFICATE_PATH"])
            .doc("A file that holds the application's certificate and key."),
        string("client_certificate_password")
            .sensitive()
            .env(&["ARM_CLIENT_CERTIFICATE_PASSWORD"])
            .doc("The certificate's password."),
        boolean("use_oidc").env(&["ARM_USE_OIDC"]).doc("Whether to sign in with a federated token."),
        string("oidc_token").sensitive().env(&["ARM_OIDC_TOKEN"]).doc("The federated token."),
        string("oidc_token_file_path")
            .env(&["ARM_OIDC_TOKEN_FILE_PATH", "AZURE_FEDERATED_TOKEN_FILE"])
            .doc("A file that holds the federated token."),
        string("oidc_request_url")
            .env(&["ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"])
            .doc("Where GitHub Actions or Azure Pipelines issues federated tokens."),
        string("oidc_request_token")
            .sensitive()
            .env(&["ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"])
            .doc("The bearer token for `oidc_request_url`."),
        string("oidc_azure_service_connection_id")
            .env(&[
                "ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID",
                "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID",
                "AZURESUBSCRIPTION_SERVICE_CONNECTION_ID",
            ])
            .doc("The service connection for which Azure Pipelines issues the federated token."),
        boolean("use_msi").env(&["ARM_USE_MSI"]).doc("Whether to sign in as the machine's managed identity."),
        boolean("use_cli").default(true).env(&["ARM_USE_CLI"]).doc("Whether to fall back on the Azure CLI's sign-in."),
    ])
    .rule(|settings, report| {
        if settings.has("auxiliary_tenant_ids") {
            report.warning(
                "auxiliary_tenant_ids",
                "has no effect, since Azure DevOps takes a token of one tenant. Remove it.",
            )
        }
    })
}
