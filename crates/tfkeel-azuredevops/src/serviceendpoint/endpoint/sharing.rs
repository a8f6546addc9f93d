//! `shared_project_ids`: the other projects in which a connection can be used.

use tfkeel_sdk::prelude::*;

use super::{ENDPOINTS, REFERENCES};
use crate::client::{Address, Client, Method, Route, unless_missing};

const SHARED: &str = "shared_project_ids";
const PROJECT: &str = "projectReference.id";
const IN_ORGANIZATION: Route = Route::new("_apis/serviceendpoint/endpoints/{id}", 4);

/// Shares that were made by hand are not read, so that a configuration without the field leaves them alone.
pub(super) fn field() -> Field {
    declared(string_set(SHARED)).read_by(|endpoint, held| {
        let is_import = !held.has("service_endpoint_name");
        // A project with which it was shared has no say in where else it is.
        let is_owner = endpoint.items(REFERENCES).first().is_some_and(|first| is_own(first, held));
        let is_managed = |id: &&str| is_import && is_owner || is_among(held.texts(SHARED), id);
        Some(others(endpoint, held)?.filter(is_managed).collect())
    })
}

/// The field as `generic_v2` has it: a list of every other project.
pub(crate) fn exhaustive_field() -> Field {
    declared(string_list(SHARED)).unordered().read_by(all_others)
}

/// Reads every project but the resource's own.
pub(crate) fn all_others(endpoint: &Json, held: &Value) -> Option<Json> {
    Some(others(endpoint, held)?.collect())
}

fn declared(field: Field) -> Field {
    field
        .format(&format::UUID)
        .not_sent()
        .always_returned()
        .example("${azuredevops_project[1].id}")
        .example("${azuredevops_project[2].id}")
        .doc("The IDs of other projects that may use it.")
}

pub(super) fn check(resource: &Value, report: &mut Report<'_>) {
    if resource.text("project_id").is_some_and(|own| is_among(resource.texts(SHARED), own)) {
        report.error(SHARED, "holds `project_id`, to which the connection belongs anyway. Remove it.");
    }
}

fn is_among<'a>(mut ids: impl Iterator<Item = &'a str>, id: &str) -> bool {
    ids.any(|other| other.eq_ignore_ascii_case(id))
}

fn is_own(reference: &Json, values: &Value) -> bool {
    reference.text(PROJECT).zip(values.text("project_id")).is_some_and(|(id, own)| id.eq_ignore_ascii_case(own))
}

fn others<'a>(endpoint: &'a Json, values: &Value) -> Option<impl Iterator<Item = &'a str>> {
    let references = endpoint.at(REFERENCES).as_array()?;
    Some(
        references
            .iter()
            .filter(|reference| !is_own(reference, values))
            .filter_map(|reference| reference.text(PROJECT)),
    )
}

fn is_in(endpoint: &Json, project: &str) -> bool {
    is_among(endpoint.items(REFERENCES).iter().filter_map(|reference| reference.text(PROJECT)), project)
}

/// Carries a new name or description over to the projects that the resource shares with.
pub(super) fn rename(call: &Call, body: &mut Json) {
    let is_changed = |field: &str| call.values().at(field) != call.prior().at(field);
    if !["service_endpoint_name", "name", "description"].into_iter().any(is_changed) {
        return;
    }
    let labels = ["name", "description"].map(|label| (label, body.at(label).clone()));
    let Some(Json::Array(references)) = body.at_mut(REFERENCES) else { return };
    for reference in references {
        if reference.text(PROJECT).is_some_and(|id| is_among(call.values().texts(SHARED), id)) {
            labels.iter().for_each(|(label, text)| reference.put(label, text.clone()));
        }
    }
}

/// Shares `endpoint` as planned, and returns it as it then is.
pub(super) async fn settle(client: &Client, call: &Call, endpoint: Json) -> Result<Json> {
    let wanted = || call.values().texts(SHARED);
    let mut added: Vec<String> = wanted().filter(|id| !is_in(&endpoint, id)).map(str::to_lowercase).collect();
    added.sort();
    added.dedup();
    let dropped: Vec<&str> =
        call.prior().texts(SHARED).filter(|id| !is_among(wanted(), id) && is_in(&endpoint, id)).collect();
    if added.is_empty() && dropped.is_empty() {
        return Ok(endpoint);
    }
    let (address, item) = (IN_ORGANIZATION.of(call.values())?, ENDPOINTS.item(call.values())?);
    let has_added = |endpoint: &Json| added.iter().all(|id| is_in(endpoint, id));
    if !added.is_empty() {
        let (name, description) = (endpoint.at("name"), endpoint.at("description"));
        let reference = |id| json!({"projectReference": {"id": id}, "name": name, "description": description});
        // After a lost reply, the repeated request may be refused for what the first one did.
        if let Err(refusal) = client.send(Method::PATCH, &address, &added.iter().map(reference).collect()).await
            && !client.find(&item).await?.is_some_and(|endpoint| has_added(&endpoint))
        {
            return Err(Error::from(refusal).at(SHARED));
        }
    }
    withdraw(client, address, &dropped).await?;
    client.catch_up(&item, |endpoint| has_added(endpoint) && !dropped.iter().any(|id| is_in(endpoint, id))).await
}

/// Takes a connection that is to be deleted out of the projects that the resource shares it with.
pub(super) async fn end(client: &Client, call: &Call) -> Result<()> {
    if !call.values().has(SHARED) {
        return Ok(());
    }
    let mut projects: Vec<&str> = call.values().texts(SHARED).collect();
    // After a failed create, the state may name a project that never had it.
    if let Some(endpoint) = client.find(&ENDPOINTS.item(call.values())?).await? {
        projects.retain(|id| is_in(&endpoint, id));
    }
    withdraw(client, IN_ORGANIZATION.of(call.values())?, &projects).await
}

async fn withdraw(client: &Client, address: Address, projects: &[&str]) -> Result<()> {
    if projects.is_empty() {
        return Ok(());
    }
    unless_missing(client.delete(&address.query("projectIds", &projects.join(","))).await).map(drop)
}
