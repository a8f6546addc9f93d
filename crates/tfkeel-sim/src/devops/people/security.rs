//! Access lists. Nothing is inherited, and no request is checked against them.

use serde_json::{Map, Value, json};

use super::{namespaces, subjects};
use crate::devops::context::{Context, escape, invalid, listing};
use crate::devops::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, ensure};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "ce7b9f95-fde9-4be8-a86d-83b366f0b87a",
        area: "Security",
        resource: "SecurityNamespaces",
        template: "_apis/{resource}/{securityNamespaceId}",
        release: Release::Released(1),
        routes: &[
            Route::Organization("GET securitynamespaces", |_| Ok(listing(namespaces::shown(None)))),
            Route::Organization("GET securitynamespaces/{}", |context| {
                Ok(listing(namespaces::shown(Some(context.argument(0)))))
            }),
        ],
    },
    Location {
        id: "18a2ad18-7571-46ae-bec7-0c7da1495885",
        area: "Security",
        resource: "AccessControlLists",
        template: "_apis/{resource}/{securityNamespaceId}",
        release: Release::Released(1),
        routes: &[Route::Organization("GET accesscontrollists/{}", query)],
    },
    Location {
        id: "ac08c8ff-4323-4b08-af90-bcd018d380ce",
        area: "Security",
        resource: "AccessControlEntries",
        template: "_apis/{resource}/{securityNamespaceId}",
        release: Release::Released(1),
        routes: &[Route::Organization("POST accesscontrolentries/{}", set_entries)],
    },
];

fn path(namespace: &str, token: &str) -> String {
    format!("/security/{namespace}/={}", escape(token))
}

/// Where the list is that says who administers a group or team.
pub(super) fn identity_list_path(subject: &Value) -> String {
    path(namespaces::IDENTITY, &format!("{}\\{}", subject.text("projectId"), subject.text("id")))
}

fn namespace<'a>(context: &'a Context) -> Result<&'a str, Refusal> {
    let is_known = namespaces::shown(Some(context.argument(0))).next().is_some();
    ensure(is_known, 404, "InvalidSecurityNamespaceException", "There is no such security namespace.")?;
    Ok(context.argument(0))
}

fn empty_list(token: &str) -> Value {
    json!({"inheritPermissions": true, "token": token, "acesDictionary": {}})
}

fn query(context: &mut Context) -> Answer {
    let (store, namespace) = (&context.state.store, namespace(context)?);
    let descriptors = context.call.parameter("descriptors");
    let mut lists: Vec<Value> = match context.call.parameter("token") {
        Some(token) => {
            Vec::from_iter(store.get(&path(namespace, token)).cloned().or(descriptors.map(|_| empty_list(token))))
        }
        None => store.list(&format!("/security/{namespace}")).cloned().collect(),
    };
    // Each identity that is asked for has an entry in the reply, if only an empty one.
    for (list, descriptors) in lists.iter_mut().zip(descriptors.into_iter().cycle()) {
        let entry = |descriptor: &str| {
            let held = list.at("acesDictionary").and_then(|entries| entries.get(descriptor)).cloned();
            (descriptor.to_owned(), held.unwrap_or(json!({"descriptor": descriptor, "allow": 0, "deny": 0})))
        };
        let entries: Map<_, _> = descriptors.split(',').map(entry).collect();
        list.set("acesDictionary", entries);
    }
    Ok(listing(lists))
}

fn set_entries(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let path = path(namespace(context)?, body.text("token"));
    let store = &mut context.state.store;
    let mut list = store.get(&path).cloned().unwrap_or(empty_list(body.text("token")));
    let mut entries: Map<_, _> =
        list.fields("acesDictionary").map(|(key, entry)| (key.clone(), entry.clone())).collect();
    let mut written = Vec::new();
    for given in body.items("accessControlEntries") {
        let descriptor = given.text("descriptor");
        subjects::find(store, "identityDescriptor", descriptor).map_err(|_| invalid("An entry names no identity."))?;
        let earlier = entries.remove(descriptor).filter(|_| body.flag("merge")).unwrap_or_default();
        let bits = |entry: &Value, name| entry.integer(name).unwrap_or(0);
        let deny = bits(&earlier, "deny") & !bits(given, "allow") | bits(given, "deny");
        let allow = (bits(&earlier, "allow") | bits(given, "allow")) & !deny;
        let entry = json!({"descriptor": descriptor, "allow": allow, "deny": deny});
        if allow | deny != 0 {
            entries.insert(descriptor.to_owned(), entry.clone());
        }
        written.push(entry);
    }
    if entries.is_empty() {
        store.remove(&path);
    } else {
        list.set("acesDictionary", entries);
        store.put(&path, list);
    }
    Ok(listing(written))
}
