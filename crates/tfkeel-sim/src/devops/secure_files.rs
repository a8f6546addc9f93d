//! Secure files. Their content is stored, in base64, and never served.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::context::{Context, caller, listing};
use super::owned::{OwnedFamily, changed};
use super::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[Location {
    id: "adcfd8bc-b184-43ba-bd84-7c8c6a2ff421",
    area: "distributedtask",
    resource: "securefiles",
    template: "{project}/_apis/{area}/{resource}/{secureFileId}",
    release: Release::Preview(1),
    routes: &[
        Route::Project("GET distributedtask/securefiles", list),
        Route::Project("POST distributedtask/securefiles", upload),
        Route::Project("GET distributedtask/securefiles/{}", |context| {
            Ok(Reply::ok(present(FAMILY.existing(context)?)))
        }),
        Route::Project("PATCH distributedtask/securefiles/{}", rename),
        Route::Project("DELETE distributedtask/securefiles/{}", |context| FAMILY.delete(context)),
    ],
}];

pub(super) const FAMILY: OwnedFamily =
    OwnedFamily { collection: "securefiles", kind: "securefile", error: "SecureFile" };

fn present(mut file: Value) -> Value {
    file.unset("content");
    file
}

fn save(context: &mut Context, file: Value) -> Answer {
    FAMILY.save_named(context, file.clone())?;
    Ok(Reply::ok(present(file)))
}

fn list(context: &mut Context) -> Answer {
    let files = FAMILY.all(context).into_iter();
    Ok(listing(files.filter(|file| context.passes("namePattern", file.text("name"))).map(present)))
}

fn upload(context: &mut Context) -> Answer {
    let call = context.call;
    let is_raw = call.header("content-type").is_some_and(|kind| kind.starts_with("application/octet-stream"));
    ensure(is_raw, 415, "VssRequestContentTypeNotSupportedException", "An upload is application/octet-stream.")?;
    let (name, content) = (call.parameter("name"), STANDARD.encode(&call.body));
    save(context, json!({"id": generate::guid(), "name": name, "content": content, "createdBy": caller()}))
}

fn rename(context: &mut Context) -> Answer {
    let file = changed(context, FAMILY.existing(context)?, &["name"])?;
    save(context, file)
}
