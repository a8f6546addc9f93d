//! Checks requests: the type and api-version in each URL, and everything in each body that the provider put there.

use std::collections::BTreeSet;

use anyhow::Result;
use tfkeel_sdk::{Json, transport::http::Method};

use super::{
    Verdict,
    catalog::{Catalog, Part},
    declared::Claim,
    recorder::Request,
    shape::{EACH, Shape, spelt},
};

/// The name of the type or action at `path`; `None` for what every type shares, such as polling an operation.
fn part_name(path: &str) -> Option<String> {
    let words: Vec<&str> = path.trim_matches('/').split('/').collect();
    let Some(last) = (0..words.len()).step_by(2).rfind(|at| words.get(*at) == Some(&"providers")) else {
        return matches!(words.as_slice(), [_, _, "resourceGroups", _])
            .then(|| "Microsoft.Resources/resourceGroups".into());
    };
    match words.get(last + 1..)? {
        [] | [_] | [_, "register"] => None,
        [_, "locations", _, poll, _] if poll.starts_with("operation") => None,
        [namespace, rest @ ..] => {
            Some(rest.iter().step_by(2).fold((*namespace).to_owned(), |name, word| name + "/" + word))
        }
    }
}

/// Returns the parts that the requests use, in the order of their first use.
pub(super) fn check(
    catalog: &mut Catalog,
    requests: &[Request],
    claims: &[Claim],
    verdict: &mut Verdict,
) -> Result<Vec<Part>> {
    let (mut used, mut seen) = (Vec::new(), BTreeSet::new());
    for request in requests {
        let Some(name) = part_name(&request.path) else { continue };
        let (version, is_new) = (&request.version, seen.insert((name.to_lowercase(), &request.version)));
        match catalog.find(&name, version)? {
            Some(part) => {
                verdict.requests += 1;
                if let Some(shape) = &part.request {
                    let mut walk = Walk { title: format!("{} {}", request.method, part.title()), claims, verdict };
                    walk.value(shape, &request.body, &request.fetched, &mut Vec::new());
                }
                used.extend(is_new.then_some(part));
            }
            None if !is_new => {}
            None if !catalog.has_namespace_of(&name) => {
                verdict.disagreements.insert(format!("{name} is in a namespace that this copy lacks"));
            }
            None => match catalog.versions_of(&name).as_slice() {
                // The compact form has only what can be written, and only some actions.
                [] if matches!(request.method, Method::GET | Method::POST) => {
                    verdict.unchecked.insert(format!("{} {name}@{version}", request.method));
                }
                known => _ = verdict.disagreements.insert(format!("{name} has no version {version}, but {known:?}")),
            },
        }
    }
    Ok(used)
}

struct Walk<'a> {
    title: String,
    claims: &'a [Claim],
    verdict: &'a mut Verdict,
}

impl Walk<'_> {
    fn value(&mut self, shape: &Shape, sent: &Json, fetched: &Json, path: &mut Vec<String>) {
        if !shape.admits(sent) {
            return self.object_to(path, "has a value of another kind");
        }
        let entries = sent.as_object().into_iter().flatten().map(|(key, part)| (key.as_str(), part, fetched.get(key)));
        let items = sent.as_array().into_iter().flatten().enumerate().map(|(at, item)| (EACH, item, fetched.get(at)));
        for (step, part, earlier) in entries.chain(items).filter(|(_, part, earlier)| Some(*part) != *earlier) {
            path.push(step.to_owned());
            match shape.child(step) {
                Some(inner) => self.value(&inner, part, earlier.unwrap_or(&Json::Null), path),
                None => self.object_to(path, "is not in the specification"),
            }
            path.pop();
        }
    }

    /// A declared path may start or end elsewhere than a request's, so an exempt field is known by its last key.
    fn object_to(&mut self, path: &[String], problem: &str) {
        if !self.claims.iter().any(|claim| claim.is_exempt && claim.path.last() == path.last()) {
            self.verdict.disagreements.insert(format!("{}: {} {problem}", self.title, spelt(path)));
        }
    }
}
