//! Where a cluster's API server is, and who may use it.

use tfkeel_sdk::prelude::*;

use super::{formats, is_removed};
use crate::arm::ids;

pub const ENTRA: &str = "azure_active_directory_role_based_access_control";

const API_SERVER: &str = "properties.apiServerAccessProfile";

pub fn fields() -> impl Iterator<Item = Field> {
    let sign_in = [
        boolean("role_based_access_control_enabled")
            .at("enableRBAC")
            .default(true)
            .replaces()
            .doc("Whether Kubernetes checks roles."),
        boolean("local_account_disabled")
            .at("disableLocalAccounts")
            .default(false)
            .doc("Whether only Entra accounts can sign in."),
        block(ENTRA, entra()).at("aadProfile").zero_differs().doc("Sign-in through Entra."),
    ];
    under("properties", hosts().into_iter().chain(sign_in)).chain(under(API_SERVER, api_server())).chain([limits()])
}

fn hosts() -> [Field; 5] {
    [
        string("dns_prefix")
            .replaces()
            .matches(
                "^[a-zA-Z0-9]([-a-zA-Z0-9]{0,52}[a-zA-Z0-9])?$",
                "1 to 54 letters, digits and hyphens, with no hyphen at either end",
            )
            .example("first")
            .example("second")
            .doc("The start of the API server's host name."),
        string("dns_prefix_private_cluster")
            .at("fqdnSubdomain")
            .replaces()
            .only_when("private_cluster_enabled", &["true"])
            .requires(&["private_dns_zone_id"])
            .tried_with("private_dns_zone_id", ids::PRIVATE_DNS_ZONE.format().examples.first().copied())
            .tried_with("identity.type", "UserAssigned")
            .doc("The API server's name in a private DNS zone of your own."),
        string("fqdn")
            .computed()
            .follows(&["private_cluster_public_fqdn_enabled"])
            .doc("The API server's public host name."),
        string("private_fqdn").at("privateFQDN").computed().doc("Its private host name."),
        string("portal_fqdn").at("azurePortalFQDN").computed().doc("The host name that the Azure portal uses."),
    ]
}

fn ranges(name: &'static str) -> Field {
    string_set(name).at("authorizedIPRanges").format(&formats::IPV4_RANGE)
}

/// A block that shares its object at Azure with the arguments of [`api_server`].
fn limits() -> Field {
    let limits = [
        ranges("authorized_ip_ranges").when_removed(json!([])).doc("The only public ranges that may connect."),
        boolean("virtual_network_integration_enabled")
            .at("enableVnetIntegration")
            .default(false)
            .doc("Whether the API server has an address in the virtual network."),
        string("subnet_id")
            .format(ids::SUBNET.format())
            .always_returned()
            .replaces_when(|prior, planned| is_removed(prior, planned, "api_server_access_profile.subnet_id"))
            .doc("The subnet of that address."),
    ];
    block("api_server_access_profile", Block::new(under(API_SERVER, limits)))
        .inline()
        .doc("Limits on reaching the API server.")
}

fn api_server() -> [Field; 5] {
    [
        ranges("api_server_authorized_ip_ranges")
            .stands_for("api_server_access_profile.authorized_ip_ranges", |ranges| {
                if ranges.is_empty() { Value::Null } else { ranges.clone() }
            })
            .doc("The only public ranges that may connect."),
        boolean("private_cluster_enabled")
            .at("enablePrivateCluster")
            .default(false)
            .replaces()
            .doc("Whether the API server has only a private address."),
        boolean("private_cluster_public_fqdn_enabled")
            .at("enablePrivateClusterPublicFQDN")
            .default(false)
            .doc("Whether a public name points at that address too."),
        string("private_dns_zone_id")
            .at("privateDNSZone")
            .optional_computed()
            .format(&formats::CLUSTER_DNS_ZONE)
            .replaces()
            .doc("The private DNS zone for the API server: an ID, `System` or `None`."),
        boolean("run_command_enabled")
            .at("disableRunCommand")
            .sent_as(codec::negated())
            .default(true)
            .doc("Whether commands can be run in the cluster through Azure."),
    ]
}

fn entra() -> Block {
    const RETIRED: &str = "Azure has retired sign-in through applications of your own. Remove this argument.";
    let legacy = |name, at: &'static str| string(name).at(at).only_when("managed", &["false"]).deprecated(RETIRED);
    Block::new([
        string("tenant_id").at("tenantID").optional_computed().format(&format::UUID).doc("The directory."),
        string_list("admin_group_object_ids")
            .at("adminGroupObjectIDs")
            .format(&format::UUID)
            .always_sent()
            .doc("Groups whose members administer the cluster."),
        boolean("azure_rbac_enabled")
            .at("enableAzureRBAC")
            .default(false)
            .doc("Whether Azure's role assignments grant access in the cluster."),
        boolean("managed").default(true).deprecated(RETIRED).doc("Whether Azure supplies the applications."),
        legacy("client_app_id", "clientAppID").format(&format::UUID).doc("A client application of your own."),
        legacy("server_app_id", "serverAppID").format(&format::UUID).doc("A server application of your own."),
        legacy("server_app_secret", "serverAppSecret").sensitive().never_returned().doc("That application's secret."),
    ])
}

/// A zone of the user's own needs an identity that can be given rights to it before the cluster exists.
pub fn check_dns_zone(cluster: &Value, report: &mut Report<'_>) {
    let is_own = cluster.text("private_dns_zone_id").map(|zone| zone.starts_with('/'));
    if is_own == Some(true) && cluster.text("identity.type") == Some("SystemAssigned") {
        report.error("private_dns_zone_id", "is a zone of your own. Use a `UserAssigned` identity.");
    }
    if is_own == Some(false) && cluster.has("dns_prefix_private_cluster") {
        report
            .error("dns_prefix_private_cluster", "needs the ID of a zone in `private_dns_zone_id`. Use `dns_prefix`.");
    }
}
