//! The licences of users and service principals, and the licence rules of groups.

use serde_json::{Value, json};

use super::{graph, subjects};
use crate::devops::context::{Context, invalid, listing, one_of};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

const USER: &str = "user";
const PRINCIPAL: &str = "servicePrincipal";
const GROUP: &str = "group";

const fn location(
    id: &'static str,
    resource: &'static str,
    template: &'static str,
    release: Release,
    routes: &'static [Route],
) -> Location {
    Location { id, area: "MemberEntitlementManagement", resource, template, release, routes }
}

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    location(
        "387f832c-dbf2-4643-88e9-c1aa94dbb737",
        "UserEntitlements",
        "_apis/{resource}",
        Release::Released(3),
        &[Route::Organization("POST userentitlements", |context| create(context, USER))],
    ),
    location(
        "8480c6eb-ce60-47e9-88df-eca3c801638b",
        "UserEntitlements",
        "_apis/{resource}/{userId}",
        Release::Released(3),
        &[
            Route::Organization("GET userentitlements/{}", |context| read(context, USER)),
            Route::Organization("PATCH userentitlements/{}", |context| update(context, USER)),
            Route::Organization("DELETE userentitlements/{}", |context| delete(context, USER)),
        ],
    ),
    location(
        "f03dbf50-80f8-41b7-8ca2-65b6a178caba",
        "ServicePrincipalEntitlements",
        "_apis/{resource}",
        Release::Preview(1),
        &[Route::Organization("POST serviceprincipalentitlements", |context| create(context, PRINCIPAL))],
    ),
    location(
        "1d491a66-190b-43ae-86b8-9c2688c55186",
        "ServicePrincipalEntitlements",
        "_apis/{resource}/{servicePrincipalId}",
        Release::Preview(1),
        &[
            Route::Organization("GET serviceprincipalentitlements/{}", |context| read(context, PRINCIPAL)),
            Route::Organization("PATCH serviceprincipalentitlements/{}", |context| update(context, PRINCIPAL)),
            Route::Organization("DELETE serviceprincipalentitlements/{}", |context| delete(context, PRINCIPAL)),
        ],
    ),
    location(
        "2280bffa-58a2-49da-822e-0764a1bb44f7",
        "GroupEntitlements",
        "_apis/{resource}/{groupId}",
        Release::Released(1),
        &[
            Route::Organization("GET groupentitlements", list_rules),
            Route::Organization("POST groupentitlements", |context| create(context, GROUP)),
            Route::Organization("GET groupentitlements/{}", |context| read(context, GROUP)),
            Route::Organization("PATCH groupentitlements/{}", |context| update(context, GROUP)),
            Route::Organization("DELETE groupentitlements/{}", |context| delete(context, GROUP)),
        ],
    ),
];

fn level_path(kind: &str) -> &'static str {
    if kind == GROUP { "licenseRule" } else { "accessLevel" }
}

fn shown(context: &Context, subject: &Value) -> Value {
    let kind = subject.text("subjectKind");
    json!({"id": subject.text("id"), kind: subjects::shown(context, subject), level_path(kind): subject.copy("licence")})
}

fn entitled(context: &Context, kind: &str) -> Result<Value, Refusal> {
    let found = subjects::find(&context.state.store, "id", context.argument(0)).ok();
    let missing = || Refusal::new(404, "MemberNotFoundException", "There is no such entitlement.");
    found.filter(|subject| subject.is("subjectKind", kind) && subject.has("licence")).ok_or_else(missing)
}

fn list_rules(context: &mut Context) -> Answer {
    let has_rule = |subject: &&Value| subject.is("subjectKind", GROUP) && subject.has("licence");
    Ok(listing(subjects::all(&context.state.store).iter().filter(has_rule).map(|group| shown(context, group))))
}

fn read(context: &mut Context, kind: &str) -> Answer {
    Ok(Reply::ok(shown(context, &entitled(context, kind)?)))
}

fn create(context: &mut Context, kind: &str) -> Answer {
    let (store, body) = (&context.state.store, context.call.json_object()?);
    let name = body.text("group.displayName");
    let subject = if kind == GROUP && !name.is_empty() {
        let is_named = |it: &Value| it.is("origin", "vsts") && !it.has("projectId") && it.is("displayName", name);
        subjects::all(store).into_iter().find(is_named).or(Some(subjects::group(&generate::guid(), name, None)))
    } else {
        subjects::from_directory(store, kind, &body.copy(kind))
    };
    let Some(subject) = subject else {
        let error = json!({"key": 5000, "value": "The directory has no such subject."});
        return Ok(outcome(context, kind, json!({"isSuccess": false, "errors": [error], "result": null})));
    };
    grant(context, subject, body.copy(level_path(kind)))
}

fn update(context: &mut Context, kind: &str) -> Answer {
    match graph::patch_of(context)?.as_slice() {
        [operation] if operation.is("op", "replace") && operation.is("path", "/accessLevel") => {
            grant(context, entitled(context, kind)?, operation.copy("value"))
        }
        _ => Err(invalid("The simulator takes only a patch that replaces /accessLevel.")),
    }
}

fn grant(context: &mut Context, mut subject: Value, mut level: Value) -> Answer {
    one_of(
        &mut level,
        "accountLicenseType",
        &["none", "earlyAdopter", "express", "professional", "advanced", "stakeholder"],
    )?;
    one_of(&mut level, "licensingSource", &["none", "account", "msdn", "profile", "auto", "trial"])?;
    level.fill(json!({"accountLicenseType": "none", "licensingSource": "account", "status": "pending"}));
    subject.set("licence", level);
    subjects::save(&mut context.state.store, &subject);
    let result = json!({"isSuccess": true, "errors": [], "result": shown(context, &subject)});
    Ok(outcome(context, subject.text("subjectKind"), result))
}

/// A write is answered with 200 whether or not it worked.
fn outcome(context: &Context, kind: &str, result: Value) -> Reply {
    let (is_success, key, entitlement) =
        (result.flag("isSuccess"), format!("{kind}Entitlement"), result.copy("result"));
    Reply::ok(match kind {
        GROUP => {
            json!({"status": "queued", "completed": false, "haveResultsSucceeded": is_success, "results": [result]})
        }
        _ if context.call.method == "PATCH" => {
            json!({"isSuccess": is_success, key: entitlement, "operationResults": [result]})
        }
        _ => json!({"isSuccess": is_success, key: entitlement, "operationResult": result}),
    })
}

fn delete(context: &mut Context, kind: &str) -> Answer {
    let mut subject = entitled(context, kind)?;
    if kind != GROUP {
        subjects::remove(&mut context.state.store, &subject);
        return Ok(Reply::empty(204));
    }
    subject.unset("licence");
    subjects::save(&mut context.state.store, &subject);
    Ok(outcome(context, kind, json!({"isSuccess": true, "errors": [], "result": null})))
}
