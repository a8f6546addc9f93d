//! `azuredevops_extension`.

use tfkeel_sdk::{Provider, prelude::*};

use crate::{
    client::{Area, Client, Method, Route, unless_missing},
    fields::NAME,
    rest::{already_exists, import_parts, make_once},
};

const INSTALLED: Route = Route::new("_apis/extensionmanagement/installedextensions", 1).in_area(Area::EXTENSIONS);
const BY_NAME: Route =
    Route::new("_apis/extensionmanagement/installedextensionsbyname/{publisher_id}/{extension_id}", 1)
        .in_area(Area::EXTENSIONS);
const IMPORT_FORM: &str = "PUBLISHER-ID/EXTENSION-ID";

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    provider.resource("azuredevops_extension", resource)
}

fn resource() -> Resource<Client> {
    let fields = Block::new([
        string("publisher_id").required().replaces().format(&NAME).doc("The publisher's ID in the marketplace."),
        string("extension_id").required().replaces().format(&NAME).doc("The extension's ID in the marketplace."),
        string("version")
            .optional_computed()
            .example("1.2.0")
            .example("1.3.0")
            .doc("The version; unset for the newest."),
        boolean("disabled")
            .optional_computed()
            .not_sent()
            .read_by(|extension, _| has_flag(extension, "disabled").map(Json::from))
            .doc("Whether it is switched off."),
        string("extension_name").computed().doc("The extension's name."),
        string("publisher_name").computed().doc("The publisher's name."),
        string_list("scope").computed().follows(&["version"]).at("scopes").doc("The OAuth scopes that it is given."),
    ]);
    Resource::new("An extension from the marketplace, installed in the organization.", fields, Extension)
        .timeouts(Timeouts::minutes(5, 2, 5, 5))
        .import_form(IMPORT_FORM)
}

fn has_flag(extension: &Json, wanted: &str) -> Option<bool> {
    Some(extension.text("installState.flags")?.split(',').any(|flag| flag.trim().eq_ignore_ascii_case(wanted)))
}

async fn find(client: &Client, values: &Value) -> Result<Option<Json>> {
    Ok(client.find(&BY_NAME.of(values)?).await?.filter(|found| has_flag(found, "unInstalled") != Some(true)))
}

struct Extension;

#[async_trait]
impl Lifecycle<Client> for Extension {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let id = format!("{}/{}", call.required("publisher_id")?, call.required("extension_id")?);
        let (values, address) = (call.values(), BY_NAME.of(call.values())?);
        let _turn = client.locks.hold([address.path()]).await?;
        if find(client, values).await?.is_some() {
            return Err(already_exists("extension", &id));
        }
        let address = call.text("version").into_iter().try_fold(address, |address, version| address.join(version))?;
        let install = || client.post_once(&address, &Json::Null);
        let installed = make_once("the extension", true, install, || find(client, values)).await?;
        call.created(id);
        if call.flag("disabled") { self.update(client, call).await } else { Ok(installed) }
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        find(client, call.values()).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let mut body = call.body()?;
        body.put("installState.flags", if call.flag("disabled") { "disabled" } else { "none" });
        let extension = client.send(Method::PATCH, &INSTALLED.fixed()?, &body).await?;
        if let Some((_, held)) = call.text("version").zip(extension.text("version")).filter(|(a, b)| a != b) {
            let detail = format!("Azure DevOps keeps version {held} installed. Set version to that, or remove it.");
            call.warn("The version did not change", detail);
        }
        Ok(extension)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(client.delete(&BY_NAME.of(call.values())?).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_parts(client, call, &[&["publisher_id", "extension_id"]], IMPORT_FORM).await
    }
}
