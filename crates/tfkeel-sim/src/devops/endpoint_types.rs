//! The catalogue of endpoint types: a few of those that every organization has.

use serde_json::{Value, json};

use super::context::{Context, listing};
use super::endpoints::is_confidential;
use super::route::{Location, Release, Route};
use crate::reply::Answer;

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "5a7938a4-655e-486c-b562-b78c54a7e87b",
    area: "serviceendpoint",
    resource: "types",
    template: "_apis/{area}/{resource}",
    release: Release::Released(1),
    routes: &[Route::Organization("GET serviceendpoint/types", list)],
}];

/// An authorization scheme, and the names of its parameters.
type Scheme = (&'static str, &'static [&'static str]);

const BASIC: Scheme = ("UsernamePassword", &["username", "password"]);
const TOKEN: Scheme = ("Token", &["apitoken"]);

/// Each type's name, the names in its `data`, and its schemes.
const TYPES: [(&str, &[&str], &[Scheme]); 5] = [
    ("externalnpmregistry", &[], &[BASIC, TOKEN]),
    ("generic", &[], &[BASIC]),
    ("githubenterprise", &["acceptUntrustedCerts"], &[TOKEN, BASIC, ("OAuth2", &["ConfigurationId"])]),
    ("ssh", &["Host", "Port", "PrivateKey"], &[BASIC]),
    ("subversion", &["acceptUntrustedCerts", "realmName"], &[BASIC]),
];

fn inputs(names: &[&str]) -> Value {
    names.iter().map(|name| json!({"id": name, "name": name, "isConfidential": is_confidential(name)})).collect()
}

fn list(context: &mut Context) -> Answer {
    let wanted = TYPES.into_iter().filter(|(name, ..)| context.is_listed("type", name));
    Ok(listing(wanted.map(|(name, data, schemes)| {
        let schemes: Value = schemes
            .iter()
            .map(|(scheme, names)| json!({"scheme": scheme, "inputDescriptors": inputs(names)}))
            .collect();
        json!({"name": name, "displayName": name, "inputDescriptors": inputs(data), "authenticationSchemes": schemes})
    })))
}
