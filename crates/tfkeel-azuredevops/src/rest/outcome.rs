//! What lifecycles and data sources make of what they find, or do not find.

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use base64::{Engine, engine::general_purpose::URL_SAFE};
use tfkeel_sdk::prelude::*;

use crate::{
    client::{Refusal, malformed, spelling},
    fields::NAME,
};

/// Whether the object's `name` is this one, in any case.
pub fn is_named(object: &Json, name: &str) -> bool {
    object.text("name").is_some_and(|own| (NAME.same)(own, name))
}

/// The one object that was found for `name`.
pub fn only(mut objects: Vec<Json>, noun: &str, name: &str) -> Result<Json> {
    if objects.len() > 1 {
        let detail = format!("{} are called {name:?}. Narrow the search, or rename them.", objects.len());
        return Err(Error::new(format!("More than one {noun}"), detail));
    }
    objects.pop().ok_or_else(|| not_found(noun, name))
}

/// Gives a data source the ID of the `object` that it found.
pub fn found(call: &mut Call, object: Json) -> Result<Json> {
    call.set("id", spelling(object.at("id")).ok_or_else(|| malformed("the search", "the object's ID"))?);
    Ok(object)
}

/// The ID of a data source that lists objects, which changes with their `names`.
pub fn digest_id(kind: &str, names: &str) -> String {
    format!("{kind}#{}", URL_SAFE.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, names.as_bytes())))
}

/// Records an object under an ID that is known beforehand, if the write that makes it may have arrived.
pub fn claim<T>(call: &mut Call, id: String, written: Result<T, Refusal>) -> Result<T> {
    if written.as_ref().err().is_none_or(|refusal| refusal.may_have_taken_effect) {
        call.created(id);
    }
    Ok(written?)
}

/// The error for a name or an ID that finds nothing.
pub fn not_found(noun: &str, wanted: &str) -> Error {
    Error::new(format!("No such {noun}"), format!("There is no {noun} {wanted:?}, or you may not see it. Check it."))
}

/// The error for a create that would take over an object.
pub fn already_exists(noun: &str, import_id: &str) -> Error {
    Error::new(format!("The {noun} exists"), format!("Import {import_id:?} to manage it."))
}

/// The error for an import ID that does not have this `form`.
pub fn invalid_import_id(given: &str, form: &str) -> Error {
    Error::new("Invalid import ID", format!("The ID is {given:?}. It must be {form}."))
}

/// Where several types share a collection, refuses to import an object that differs at `paths` from the type's own.
pub fn refuse_other_kind(call: &Call, found: Option<Json>, paths: &[&str]) -> Result<Option<Json>> {
    if let Some(object) = found.as_ref().filter(|_| call.is_import()) {
        let own = call.body()?;
        let differs = |path: &&str| own.text(path).zip(object.text(path)).is_some_and(|(a, b)| !(NAME.same)(a, b));
        if paths.iter().any(differs) {
            let detail = format!("The object {} is of another kind. Import it into the type for that.", call.id()?);
            return Err(Error::new("Wrong type of resource", detail));
        }
    }
    Ok(found)
}
