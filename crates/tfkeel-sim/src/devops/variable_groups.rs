//! Variable groups, with their own values or linked to a Key Vault.

use serde_json::{Value, json};

use super::context::{Context, caller, one_of, required};
use super::route::{Location, Release, Route};
use super::shared::SharedFamily;
use super::{endpoints, variables};
use crate::generate;
use crate::json::{Json, drop_nulls};
use crate::reply::{Answer, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "ef5b7057-ffc3-4c77-bbad-c10b4a4abcc7",
        area: "distributedtask",
        resource: "variablegroups",
        template: "_apis/{area}/{resource}/{groupId}",
        release: Release::Released(2),
        routes: &[
            Route::Either("POST distributedtask/variablegroups", create),
            Route::Either("PUT distributedtask/variablegroups/{}", update),
            Route::Either("DELETE distributedtask/variablegroups/{}", |context| FAMILY.delete(context)),
        ],
    },
    Location {
        id: "f5b09dd5-9d54-45a1-8b5a-1c8287d634cc",
        area: "distributedtask",
        resource: "variablegroups",
        template: "{project}/_apis/{area}/{resource}/{groupId}",
        release: Release::Released(2),
        routes: &[
            Route::Project("GET distributedtask/variablegroups", list),
            Route::Project("GET distributedtask/variablegroups/{}", read),
        ],
    },
];

pub(super) const FAMILY: SharedFamily = SharedFamily {
    collection: "/variablegroups",
    references: "variableGroupProjectReferences",
    kind: "variablegroup",
    duplicate: (409, "VariableGroupExistsException"),
    not_found: "VariableGroupNotFoundException",
};

fn present(mut group: Value) -> Value {
    variables::hide_secrets(&mut group);
    group
}

fn list(context: &mut Context) -> Answer {
    let wanted = |group: &&Value| {
        context.passes("groupName", group.text("name")) && context.is_listed("groupIds", &group.scalar("id"))
    };
    context.page(FAMILY.in_project(context).filter(wanted).cloned().map(present).collect())
}

/// A group that is gone reads as 200 `null`.
fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(FAMILY.find_in_project(context, context.argument(0)).map(present).unwrap_or_default()))
}

fn create(context: &mut Context) -> Answer {
    let id = context.state.next_number("variablegroups");
    write(context, &json!({"id": id, "createdBy": caller(), "createdOn": generate::now()}))
}

fn update(context: &mut Context) -> Answer {
    let earlier = FAMILY.existing(context)?;
    write(context, &earlier)
}

fn write(context: &mut Context, earlier: &Value) -> Answer {
    let mut body = context.call.json_object()?;
    drop_nulls(&mut body);
    let mut group = json!({"modifiedBy": caller(), "modifiedOn": generate::now()});
    group.inherit(earlier, &["id", "createdBy", "createdOn"]);
    group.inherit(&body, &["name", "description", "type", "providerData", "variables", FAMILY.references]);
    group.set_default("type", "Vsts");
    one_of(&mut group, "type", &["Vsts", "AzureKeyVault"])?;

    FAMILY.accept(context, &mut group)?;
    let has_variables = group.fields("variables").next().is_some();
    ensure(has_variables, 400, "ArgumentException", "A variable group needs at least one variable.")?;
    variables::accept(&mut group, earlier)?;
    if group.is("type", "AzureKeyVault") {
        required(&group, "providerData.vault")?;
        context.project = group.copy(&format!("{}.0.projectReference", FAMILY.references));
        endpoints::check_reference(context, required(&group, "providerData.serviceEndpointId")?)?;
    }

    context.state.store.put(&FAMILY.path(&group.scalar("id")), group.clone());
    Ok(Reply::ok(present(group)))
}
