use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tfkeel_sim::{CLIENT_ID, CLIENT_SECRET, ClusterAccess, OBJECT_ID, Simulator, TENANT_ID};

use crate::client::{NONE, ORIGIN, arm, arm_url, follow, group, in_group, located, make, send, with_group};

fn network(simulator: &Simulator) -> String {
    let id = in_group("Network/virtualNetworks/net");
    make(simulator, &id, located(json!({"addressSpace": {"addressPrefixes": ["10.1.0.0/16"]}})));
    id
}

fn subnet(prefix: &str) -> Value {
    json!({"properties": {"addressPrefix": prefix}})
}

fn cluster(subnet: Option<&str>) -> Value {
    located(json!({
        "dnsPrefix": "aks",
        "servicePrincipalProfile": {"clientId": CLIENT_ID, "secret": "hidden"},
        "agentPoolProfiles": [{"name": "system", "mode": "System", "vmSize": "Standard_D2s_v5", "vnetSubnetID": subnet}],
    }))
}

#[test]
fn only_a_token_for_resource_manager_opens_it() {
    let simulator = with_group();
    let sign_in = |secret: &str, audience: &str| {
        let form = format!(
            "grant_type=client_credentials&client_id={CLIENT_ID}&client_secret={secret}&scope={audience}/.default"
        );
        send(&simulator, "POST", &format!("{ORIGIN}/{TENANT_ID}/oauth2/v2.0/token"), &[], form).unwrap()
    };
    let read = |token: &Value| {
        let bearer = format!("Bearer {}", token.as_str().unwrap());
        send(&simulator, "GET", &arm_url(&group()), &[("authorization", &bearer)], String::new()).unwrap()
    };
    assert_eq!(sign_in("wrong", ORIGIN).body["error"], "invalid_client");
    assert_eq!(read(&sign_in(CLIENT_SECRET, ORIGIN).body["access_token"]).status, 200);
    let for_another = read(&sign_in(CLIENT_SECRET, "https://graph.test").body["access_token"]);
    assert_eq!(for_another.refusal(), (401, "InvalidAuthenticationTokenAudience"));
    assert_eq!(read(&json!("made-up")).refusal(), (401, "InvalidAuthenticationToken"));
}

#[test]
fn the_api_version_must_be_there_and_be_known() {
    let simulator = with_group();
    let url = format!("{ORIGIN}{}", group());
    assert_eq!(follow(&simulator, &url).refusal(), (400, "MissingApiVersionParameter"));
    assert_eq!(
        follow(&simulator, &format!("{url}?api-version=1999-01-01")).refusal(),
        (400, "InvalidApiVersionParameter")
    );
}

#[test]
fn a_refused_write_stores_nothing() {
    let simulator = with_group();
    let network = network(&simulator);
    make(&simulator, &format!("{network}/subnets/a"), subnet("10.1.1.0/24"));
    let before = simulator.documents();
    let (empty, address) = (located(json!({})), in_group("Network/publicIPAddresses/ip"));
    let aks = in_group("ContainerService/managedClusters/aks");
    for (id, body, refusal) in [
        (address.replace("/main/", "/other/"), empty.clone(), (404, "ResourceGroupNotFound")),
        (format!("{network}2/subnets/a"), subnet("10.1.1.0/24"), (404, "ParentResourceNotFound")),
        (format!("{network}/subnets/b"), subnet("10.2.0.0/24"), (400, "NetcfgSubnetRangeOutsideVnet")),
        (format!("{network}/subnets/b"), subnet("10.1.0.0/20"), (400, "NetcfgSubnetRangesOverlap")),
        (format!("{network}%2Fsubnets%2Fb"), subnet("10.1.2.0/24"), (400, "InvalidResourceId")),
        (network.clone(), empty.clone(), (400, "MissingRequiredProperty")),
        (network.clone(), json!({"location": "eastus"}), (409, "InvalidResourceLocation")),
        (address.clone(), json!({}), (400, "LocationRequired")),
        (address.clone(), located(json!({"publicIPAllocationMethod": "Sticky"})), (400, "InvalidParameter")),
        (in_group("Storage/storageAccounts/Upper"), empty, (400, "InvalidResourceName")),
        (aks, cluster(Some(&format!("{network}/subnets/b"))), (400, "InvalidResourceReference")),
    ] {
        assert_eq!(arm(&simulator, "PUT", &id, body).refusal(), refusal, "{id}");
    }
    assert_eq!(simulator.documents(), before);
}

#[test]
fn a_network_takes_one_write_at_a_time() {
    let simulator = with_group();
    let network = network(&simulator);
    simulator.set_operation_polls(2);
    let first = arm(&simulator, "PUT", &format!("{network}/subnets/a"), subnet("10.1.1.0/24"));
    let second = || arm(&simulator, "PUT", &format!("{network}/subnets/b"), subnet("10.1.2.0/24"));
    assert_eq!(second().refusal(), (409, "AnotherOperationInProgress"));
    assert_eq!(follow(&simulator, first.header("azure-asyncoperation")).body["status"], "InProgress");
    assert_eq!(follow(&simulator, first.header("azure-asyncoperation")).body["status"], "Succeeded");
    assert_eq!(second().status, 201);
}

#[test]
fn a_networks_write_deletes_subnets_only_if_it_lists_others() {
    let simulator = with_group();
    let id = network(&simulator);
    make(&simulator, &format!("{id}/subnets/a"), subnet("10.1.1.0/24"));
    network(&simulator);
    let mut read = arm(&simulator, "GET", &id, NONE).body;
    assert_eq!(read["properties"]["subnets"][0]["name"], "a");
    read["properties"]["subnets"] = json!([]);
    assert_eq!(make(&simulator, &id, read)["properties"]["subnets"], json!([]));
}

#[test]
fn a_cluster_fills_in_defaults_and_holds_on_to_its_subnet() {
    let simulator = with_group();
    let subnet_id = format!("{}/subnets/nodes", network(&simulator));
    make(&simulator, &subnet_id, subnet("10.1.0.0/20"));
    let id = in_group("ContainerService/managedClusters/aks");
    let mut read = make(&simulator, &id, cluster(Some(&subnet_id)));
    assert_eq!(read["id"], id.replace("resourceGroups", "resourcegroups"));
    assert_eq!(read["properties"]["agentPoolProfiles"][0]["upgradeSettings"]["maxSurge"], "10%");
    assert_eq!(read["properties"]["networkProfile"]["dnsServiceIP"], "10.0.0.10");
    assert_eq!(read["properties"]["servicePrincipalProfile"], json!({"clientId": CLIENT_ID}));
    assert_eq!(read.get("secrets"), None);

    assert_eq!(arm(&simulator, "DELETE", &subnet_id, NONE).refusal(), (400, "InUseSubnetCannotBeDeleted"));
    assert_eq!(
        arm(&simulator, "DELETE", &format!("{id}/agentPools/system"), NONE).refusal(),
        (400, "OperationNotAllowed")
    );
    read["properties"]["agentPoolProfiles"][0]["vmSize"] = json!("Standard_D4s_v5");
    assert_eq!(arm(&simulator, "PUT", &id, read).refusal(), (400, "PropertyChangeNotAllowed"));
}

#[test]
fn a_cluster_can_be_written_back_as_it_was_read() {
    let (simulator, id) = (with_group(), in_group("ContainerService/managedClusters/aks"));
    let mut body = cluster(None);
    body["identity"] = json!({"type": "SystemAssigned"});
    let read = make(&simulator, &id, body);
    assert_eq!(make(&simulator, &id, read.clone()), read);
}

#[test]
fn a_kubeconfig_points_at_the_given_api_server() {
    let (simulator, id) = (with_group(), in_group("ContainerService/managedClusters/aks"));
    make(&simulator, &id, cluster(None));
    let (server, token) = ("https://127.0.0.1:6443".to_owned(), "let-me-in".to_owned());
    simulator.set_cluster_access(ClusterAccess { server, token, ca_pem: "CA".to_owned(), ..ClusterAccess::default() });
    let reply = arm(&simulator, "POST", &format!("{id}/listClusterUserCredential"), NONE).accepted();
    let kubeconfig =
        String::from_utf8(STANDARD.decode(reply["kubeconfigs"][0]["value"].as_str().unwrap()).unwrap()).unwrap();
    for line in [r#"server: "https://127.0.0.1:6443""#, r#"token: "let-me-in""#, "certificate-authority-data: Q0E="] {
        assert!(kubeconfig.contains(line), "{kubeconfig}");
    }
}

#[test]
fn deleting_a_group_takes_its_resources_and_their_node_group() {
    let simulator = with_group();
    make(&simulator, &in_group("ContainerService/managedClusters/aks"), cluster(None));
    let deletion = arm(&simulator, "DELETE", &group(), NONE);
    assert_eq!(follow(&simulator, deletion.header("location")).status, 202);
    // This write is the poll that ends the deletion.
    let late = arm(&simulator, "PUT", &in_group("ManagedIdentity/userAssignedIdentities/late"), located(json!({})));
    assert_eq!(late.refusal(), (404, "ResourceGroupNotFound"));
    assert_eq!(simulator.documents(), []);
}

#[test]
fn a_listing_links_to_its_next_page() {
    let simulator = with_group();
    for name in ["one", "two", "three"] {
        make(&simulator, &in_group(&format!("ManagedIdentity/userAssignedIdentities/{name}")), located(json!({})));
    }
    simulator.set_page_size(2);
    let first = arm(&simulator, "GET", &format!("{}/resources", group()), NONE).accepted();
    let second = follow(&simulator, first["nextLink"].as_str().unwrap()).accepted();
    assert_eq!([&first, &second].map(|page| page["value"].as_array().unwrap().len()), [2, 1]);
    assert_eq!(second.get("nextLink"), None);
}

#[test]
fn a_role_is_assigned_once() {
    let simulator = with_group();
    let find = |name: &str| in_group(&format!("Authorization/roleDefinitions?$filter=roleName%20eq%20'{name}'"));
    let role = arm(&simulator, "GET", &find("AcrPull"), NONE).body["value"][0]["id"].clone();
    assert_eq!(arm(&simulator, "GET", &find("a'%20or%20'b"), NONE).refusal(), (400, "InvalidFilter"));

    let body = json!({"properties": {"roleDefinitionId": role, "principalId": OBJECT_ID}});
    let id = |guid| in_group(&format!("Authorization/roleAssignments/{guid}"));
    assert_eq!(make(&simulator, &id(TENANT_ID), body.clone())["properties"]["scope"], group());
    assert_eq!(arm(&simulator, "PUT", &id(CLIENT_ID), body).refusal(), (409, "RoleAssignmentExists"));
}

#[test]
fn a_registry_gives_credentials_only_to_its_admin_user() {
    let (simulator, id) = (with_group(), in_group("ContainerRegistry/registries/images"));
    make(&simulator, &id, json!({"location": "westeurope", "sku": {"name": "Basic"}}));
    let credentials = || arm(&simulator, "POST", &format!("{id}/listCredentials"), NONE);
    assert_eq!(credentials().refusal(), (400, "UnAuthorizedForCredentialOperations"));
    arm(&simulator, "PATCH", &id, json!({"properties": {"adminUserEnabled": true}})).accepted();
    assert_eq!(credentials().body["passwords"][0]["value"], simulator.document(&id).unwrap()["secrets"]["password"]);
}
