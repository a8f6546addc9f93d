//! Identities: subjects as access lists and teams know them, by a descriptor of another form.

use std::collections::{BTreeMap, BTreeSet};

use tfkeel_sdk::prelude::*;

use super::subject::{needed, not_found};
use crate::client::{Area, Client, Route};

pub(super) const IDENTITIES: Route = Route::new("_apis/identities", 1).in_area(Area::IDENTITIES);

/// The longest list in one request, before escaping. Servers refuse a query of more than 2,048 bytes.
const BATCH_BYTES: usize = 1500;

pub(crate) struct Identity {
    pub id: String,
    /// The name in access lists.
    pub descriptor: String,
    /// False once it has been deleted, or removed from the organization.
    pub is_active: bool,
}

/// The identities that `keys` name as the query's `parameter`, fetched in batches. Unknown ones are left out.
pub(super) async fn read(client: &Client, parameter: &'static str, keys: &[&str]) -> Result<Vec<Json>> {
    let mut found = Vec::new();
    for batch in batches(keys) {
        let listed = client.list(&IDENTITIES.fixed()?.query(parameter, &batch)).await?;
        found.extend(listed.into_iter().filter(|identity| !identity.is_null()));
    }
    Ok(found)
}

fn batches(keys: &[&str]) -> Vec<String> {
    let mut batches: Vec<String> = Vec::new();
    for key in keys {
        match batches.last_mut().filter(|batch| batch.len() + key.len() < BATCH_BYTES) {
            Some(batch) => batch.extend([",", key]),
            None => batches.push((*key).to_owned()),
        }
    }
    batches
}

/// The identities of those `subjects` that have one, by subject descriptor.
pub(crate) async fn of_subjects(client: &Client, subjects: &[&str]) -> Result<BTreeMap<String, Identity>> {
    let entry = |found: &Json| {
        let (id, descriptor) = (needed(found, "id")?.to_owned(), needed(found, "descriptor")?.to_owned());
        let is_active = found.at("isActive").as_bool() != Some(false);
        Ok((needed(found, "subjectDescriptor")?.to_owned(), Identity { id, descriptor, is_active }))
    };
    read(client, "subjectDescriptors", subjects).await?.iter().map(entry).collect()
}

/// The subject descriptors of the identities with these `descriptors`.
pub(super) async fn subjects_of(client: &Client, descriptors: &[&str]) -> Result<BTreeSet<String>> {
    let found = read(client, "descriptors", descriptors).await?;
    found.iter().map(|identity| needed(identity, "subjectDescriptor").map(str::to_owned)).collect()
}

/// The identities that match `text`, under one of the service's search filters.
pub(crate) async fn search(client: &Client, filter: &str, text: &str) -> Result<Vec<Json>> {
    let listed = client.list(&IDENTITIES.fixed()?.query("searchFilter", filter).query("filterValue", text)).await?;
    Ok(listed.into_iter().filter(|identity| !identity.is_null()).collect())
}

pub(crate) fn unknown(subject: &str) -> Error {
    not_found("user, group or service principal with the descriptor", subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_bounded_and_lose_nothing() {
        let keys: Vec<String> = (0..100).map(|number| format!("{number:099}")).collect();
        let batches = batches(&keys.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(batches.len(), 7);
        assert!(batches.iter().all(|batch| batch.len() <= BATCH_BYTES));
        assert_eq!(batches.join(","), keys.join(","));
    }
}
