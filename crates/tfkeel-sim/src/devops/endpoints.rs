//! Service endpoints of any type, and the set-up that some of them need in Azure.

use serde_json::{Value, json};
use url::Url;

use super::State;
use super::context::{Context, caller, invalid, listing, required};
use super::route::{Location, Release, Route};
use super::shared::SharedFamily;
use crate::account::TENANT_ID;
use crate::generate;
use crate::json::{Json, drop_nulls};
use crate::reply::{Answer, Refusal, Reply, ensure};
use crate::world::Countdown;

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "14e48fdc-2c8b-41ce-a0c3-e26f6cc55bd0",
        area: "serviceendpoint",
        resource: "endpoints",
        template: "_apis/{area}/{resource}/{endpointId}",
        release: Release::Released(4),
        routes: &[
            Route::Either("POST serviceendpoint/endpoints", create),
            Route::Either("PUT serviceendpoint/endpoints/{}", update),
            Route::Organization("PATCH serviceendpoint/endpoints/{}", share),
            Route::Either("DELETE serviceendpoint/endpoints/{}", |context| FAMILY.delete(context)),
        ],
    },
    Location {
        id: "e85f1c62-adfc-4b74-b618-11a150fb195e",
        area: "serviceendpoint",
        resource: "endpoints",
        template: "{project}/_apis/{area}/{resource}/{endpointId}",
        release: Release::Released(4),
        routes: &[
            Route::Project("GET serviceendpoint/endpoints", list),
            Route::Project("GET serviceendpoint/endpoints/{}", read),
        ],
    },
];

pub(super) const FAMILY: SharedFamily = SharedFamily {
    collection: "/endpoints",
    references: "serviceEndpointProjectReferences",
    kind: "endpoint",
    duplicate: (409, "DuplicateServiceConnectionException"),
    not_found: "ServiceEndpointNotFoundException",
};

/// The authorization parameters and data that read back as `null`, in lower case.
const CONFIDENTIAL: &[&str] = &[
    // Marked `isConfidential` in the specification's list of endpoint types.
    "accesstoken",
    "apitoken",
    "azureaccesstoken",
    "cacert",
    "cert",
    "certificate",
    "certificatepassword",
    "key",
    "kubeconfig",
    "nugetkey",
    "password",
    "privatekey",
    "publishprofile",
    "serviceaccountcertificate",
    "servicebusconnectionstring",
    "serviceprincipalcertificate",
    "serviceprincipalkey",
    // Assumed, for types that the list lacks.
    "apikey",
    "secret",
    "sessiontoken",
];

const PARAMETERS: &str = "authorization.parameters";
const PRINCIPAL: &str = "authorization.parameters.serviceprincipalid";

/// Refuses a reference to an endpoint that the request's project does not have.
pub(super) fn check_reference(context: &Context, id: &str) -> Result<(), Refusal> {
    let exists = !context.settings.check_references || FAMILY.find_in_project(context, id).is_some();
    ensure(exists, 400, FAMILY.not_found, format!("The project has no service connection with the id {id}."))
}

pub(super) fn finish_setups(state: &mut State) {
    for id in Vec::from_iter(state.setups.keys().cloned()) {
        finish_setup(state, &id);
    }
}

pub(super) fn is_confidential(name: &str) -> bool {
    CONFIDENTIAL.contains(&name.to_lowercase().as_str())
}

fn present(mut endpoint: Value) -> Value {
    for part in ["data", PARAMETERS] {
        for (_, secret) in endpoint.fields_mut(part).filter(|(name, _)| is_confidential(name)) {
            *secret = Value::Null;
        }
    }
    endpoint
}

fn list(context: &mut Context) -> Answer {
    let wanted = |endpoint: &&Value| {
        context.is_listed("endpointNames", endpoint.text("name"))
            && context.is_listed("endpointIds", endpoint.text("id"))
            && context.is_listed("authSchemes", endpoint.text("authorization.scheme"))
            && context.is_listed("type", endpoint.text("type"))
            && (context.call.parameter_is("includeFailed", "true") || !endpoint.is("operationStatus.state", "Failed"))
    };
    Ok(listing(FAMILY.in_project(context).filter(wanted).cloned().map(present)))
}

/// An endpoint that is gone reads as 200 `null`.
fn read(context: &mut Context) -> Answer {
    let id = context.argument(0).to_lowercase();
    if context.state.setups.get_mut(&id).is_some_and(Countdown::poll) {
        finish_setup(context.state, &id);
    }
    Ok(Reply::ok(FAMILY.find_in_project(context, &id).map(present).unwrap_or_default()))
}

fn create(context: &mut Context) -> Answer {
    let mut endpoint = accept(context, &json!({"id": generate::guid(), "createdBy": caller(), "isReady": true}))?;
    if makes_own_principal(&endpoint) {
        let message = "serviceprincipalid must be empty when the service is to make the principal.";
        ensure(endpoint.text(PRINCIPAL).is_empty(), 400, "ArgumentException", message)?;
    }
    if makes_own_principal(&endpoint) || reaches_cluster_through_azure(&endpoint) {
        start_setup(context, &mut endpoint);
    }
    Ok(save(context, endpoint))
}

fn update(context: &mut Context) -> Answer {
    let earlier = FAMILY.existing(context)?;
    let mut endpoint = accept(context, &earlier)?;
    ensure(endpoint.is("type", earlier.text("type")), 400, "ArgumentException", "An endpoint's type cannot change.")?;

    let set_up = earlier.has("operationStatus");
    if !makes_own_principal(&endpoint) && !reaches_cluster_through_azure(&endpoint) {
        context.state.setups.remove(earlier.text("id"));
        endpoint.merge(json!({"isReady": true, "operationStatus": null}));
    } else if !set_up || earlier.is("operationStatus.state", "Failed") {
        start_setup(context, &mut endpoint);
    } else if makes_own_principal(&endpoint) && earlier.flag("isReady") {
        for path in [PRINCIPAL, "data.appObjectId", "data.spnObjectId"] {
            // Only a registry's connection insists on them.
            if endpoint.text(path).is_empty() && !endpoint.is("type", "dockerregistry") {
                endpoint.set(path, earlier.copy(path));
            }
            let kept = endpoint.is(path, earlier.text(path));
            ensure(kept, 400, "ArgumentException", format!("An update must send back {path} as the service set it."))?;
        }
    }
    Ok(save(context, endpoint))
}

fn share(context: &mut Context) -> Answer {
    let mut endpoint = FAMILY.existing(context)?;
    let (held, added) = (endpoint.items(FAMILY.references), context.call.json()?);
    for project in added.items("").iter().map(|reference| reference.text("projectReference.id")) {
        let is_new = !held.iter().any(|reference| reference.is("projectReference.id", project));
        ensure(is_new, FAMILY.duplicate.0, FAMILY.duplicate.1, "The project already has this endpoint.")?;
    }
    let references = [held, added.items("")].concat();
    endpoint.set(FAMILY.references, references);
    FAMILY.accept(context, &mut endpoint)?;
    save(context, endpoint);
    Ok(Reply::empty(204))
}

fn save(context: &mut Context, endpoint: Value) -> Reply {
    context.state.store.put(&FAMILY.path(endpoint.text("id")), endpoint.clone());
    Reply::ok(present(endpoint))
}

/// The endpoint that a write asks for, checked and completed from `earlier`.
fn accept(context: &Context, earlier: &Value) -> Result<Value, Refusal> {
    let body = context.call.json_object()?;
    let mut endpoint = json!({"isOutdated": false});
    endpoint.inherit(earlier, &["id", "createdBy", "isReady", "operationStatus"]);
    endpoint
        .inherit(&body, &["name", "type", "url", "description", "owner", "data", "authorization", FAMILY.references]);
    endpoint.fill(json!({"data": {}, "description": "", "owner": "Library"}));

    FAMILY.accept(context, &mut endpoint)?;
    required(&endpoint, "type")?;
    required(&endpoint, "authorization.scheme")?;
    // These have their address in `data`, or in the OAuth configuration that they name.
    if !endpoint.is("type", "ssh") && !endpoint.is("authorization.scheme", "OAuth2") {
        Url::parse(required(&endpoint, "url")?).map_err(|_| invalid("url must be an absolute URL."))?;
    }
    for (name, value) in endpoint.fields("data").chain(endpoint.fields(PARAMETERS)) {
        ensure(!value.is_object() && !value.is_array(), 400, "ArgumentException", format!("{name} must be a text."))?;
    }

    // A secret sent as `null` keeps its value, so that what was read can be written back.
    for part in ["data", PARAMETERS] {
        for (name, secret) in endpoint.fields_mut(part).filter(|(name, value)| is_confidential(name) && value.is_null())
        {
            *secret = input(earlier, part, name).cloned().unwrap_or_default();
        }
    }
    drop_nulls(&mut endpoint);
    if endpoint.is("type", "kubernetes") {
        check_kubernetes(&endpoint)?;
    }
    if endpoint.is("authorization.scheme", "WorkloadIdentityFederation") {
        let issuer = format!("https://login.microsoftonline.com/{TENANT_ID}/v2.0");
        let subject = format!("/eid1/c/pub/sc/{}", endpoint.text("id"));
        endpoint.fill(json!({"authorization": {"parameters": {
            "workloadIdentityFederationIssuer": issuer,
            "workloadIdentityFederationSubject": subject,
        }}}));
    }
    Ok(endpoint)
}

/// The names of inputs compare without regard to case.
fn input<'a>(endpoint: &'a Value, part: &str, name: &str) -> Option<&'a Value> {
    endpoint.fields(part).find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

fn check_kubernetes(endpoint: &Value) -> Result<(), Refusal> {
    let needed = match endpoint.text("data.authorizationType") {
        "Kubeconfig" => "kubeconfig",
        "ServiceAccount" => "apiToken",
        "AzureSubscription" => required(endpoint, "data.clusterId").map(|_| "azureTenantId")?,
        _ => return Err(invalid("authorizationType must be Kubeconfig, ServiceAccount or AzureSubscription.")),
    };
    let given = input(endpoint, PARAMETERS, needed).is_some_and(|value| !value.text("").is_empty());
    ensure(given, 400, "ArgumentException", format!("The authorization parameter {needed} is needed."))
}

fn reaches_cluster_through_azure(endpoint: &Value) -> bool {
    endpoint.is("type", "kubernetes") && endpoint.is("data.authorizationType", "AzureSubscription")
}

/// A registry's connection has no `creationMode` when its principal has a key.
fn makes_own_principal(endpoint: &Value) -> bool {
    let is_registry =
        endpoint.is("data.registrytype", "ACR") && endpoint.is("authorization.scheme", "ServicePrincipal");
    endpoint.is("data.creationMode", "Automatic") || is_registry && !endpoint.is("data.creationMode", "Manual")
}

fn start_setup(context: &mut Context, endpoint: &mut Value) {
    endpoint.merge(json!({"isReady": false, "operationStatus": {"state": "InProgress", "statusMessage": ""}}));
    let countdown = Countdown::new(context.settings, context.faults.setup_failure(context.call));
    context.state.setups.insert(endpoint.text("id").to_owned(), countdown);
}

fn finish_setup(state: &mut State, id: &str) {
    let (Some(setup), Some(endpoint)) = (state.setups.remove(id), state.store.get_mut(&FAMILY.path(id))) else {
        return;
    };
    if let Some(message) = setup.failure {
        return endpoint.set("operationStatus", json!({"state": "Failed", "statusMessage": message}));
    }
    endpoint.merge(json!({"isReady": true, "operationStatus": {"state": "Ready"}}));
    if makes_own_principal(endpoint) {
        for path in [PRINCIPAL, "data.appObjectId", "data.spnObjectId", "data.azureSpnRoleAssignmentId"] {
            endpoint.set(path, generate::guid());
        }
        let assignment = endpoint.text("data.azureSpnRoleAssignmentId");
        let permissions = json!([{"roleAssignmentId": assignment, "provisioned": true}]);
        endpoint.set("data.azureSpnPermissions", permissions.to_string());
    }
}
