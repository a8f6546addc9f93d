//! Installed extensions. The marketplace is taken to have any that is asked for, in any version.

use serde_json::{Value, json};

use super::context::{Context, escape, required};
use super::route::{Location, Release, Route};
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply, ensure};

pub(super) const LOCATIONS: &[Location] = &[
    Location {
        id: "275424d0-c844-4fe2-bda6-04933a1357d8",
        area: "ExtensionManagement",
        resource: "InstalledExtensions",
        template: "_apis/{area}/{resource}/{extensionId}",
        release: Release::Preview(1),
        routes: &[Route::Organization("PATCH ExtensionManagement/InstalledExtensions", update)],
    },
    Location {
        id: "fb0da285-f23e-4b56-8b53-3ef5f9f6de66",
        area: "ExtensionManagement",
        resource: "InstalledExtensionsByName",
        template: "_apis/{area}/{resource}/{publisherName}/{extensionName}/{version}",
        release: Release::Preview(1),
        routes: &[
            Route::Organization("GET ExtensionManagement/InstalledExtensionsByName/{}/{}", read),
            Route::Organization("POST ExtensionManagement/InstalledExtensionsByName/{}/{}", install),
            Route::Organization("POST ExtensionManagement/InstalledExtensionsByName/{}/{}/{}", install),
            Route::Organization("DELETE ExtensionManagement/InstalledExtensionsByName/{}/{}", uninstall),
        ],
    },
];

const NEWEST: &str = "2.0.0";

fn path(publisher: &str, name: &str) -> String {
    format!("/extensions/{}/{}", escape(publisher), escape(name))
}

fn find(context: &Context, publisher: &str, name: &str) -> Result<Value, Refusal> {
    let missing = || Refusal::new(404, "InstalledExtensionNotFoundException", format!("{name} is not installed."));
    context.state.store.get(&path(publisher, name)).cloned().ok_or_else(missing)
}

fn save(context: &mut Context, extension: Value) -> Answer {
    context.state.store.put(&path(extension.text("publisherId"), extension.text("extensionId")), extension.clone());
    Ok(Reply::ok(extension))
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(find(context, context.argument(0), context.argument(1))?))
}

fn install(context: &mut Context) -> Answer {
    let (publisher, name) = (context.argument(0), context.argument(1));
    let message = format!("TF1590010: The extension {publisher}.{name} is installed already.");
    ensure(find(context, publisher, name).is_err(), 409, "ExtensionAlreadyInstalledException", message)?;
    let extension = json!({
        "publisherId": publisher, "publisherName": publisher.to_uppercase(),
        "extensionId": name, "extensionName": name.to_uppercase(),
        "version": context.arguments.get(2).map_or(NEWEST, String::as_str),
        "scopes": ["vso.build"], "installState": {"flags": "none"},
    });
    save(context, extension)
}

fn update(context: &mut Context) -> Answer {
    let body = context.call.json_object()?;
    let mut extension = find(context, required(&body, "publisherId")?, required(&body, "extensionId")?)?;
    extension.set("installState.flags", required(&body, "installState.flags")?);
    if !body.text("version").is_empty() {
        extension.set("version", body.text("version"));
    }
    save(context, extension)
}

fn uninstall(context: &mut Context) -> Answer {
    find(context, context.argument(0), context.argument(1))?;
    context.state.store.remove(&path(context.argument(0), context.argument(1)));
    Ok(Reply::empty(204))
}
