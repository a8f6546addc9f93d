//! `azuredevops_secure_file`.

use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_sdk::prelude::*;

use crate::{
    build::grant::Grant,
    client::{Client, Route, vanished},
    fields::project_id,
    rest::{Collection, id_in_project, import_in_project},
};

const ROUTE: Route = Route::new("{project_id}/_apis/distributedtask/securefiles", 1);
const FILES: Collection = Collection::at(ROUTE).patching(&["id", "name"]).filtered_by("namePattern");

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        string("name").required().format(&format::NOT_BLANK).doc("The file's name."),
        string("content").sensitive().unmapped().doc("The text. An imported file is taken to hold it already."),
        string("content_base64").sensitive().format(&format::BASE64).unmapped().doc("The bytes, in base64."),
        boolean("allow_access").default(false).not_sent().doc("Whether all pipelines of the project may use it."),
    ])
    .exactly_one_of(&["content", "content_base64"])
    .with_write_only_form("content")
    .with_write_only_form("content_base64")
    // The service cannot change a file's content. After an import the state has none, and nothing to compare.
    .map_fields(|field| match field.name.starts_with("content") && field.write_only.is_none() {
        true => field.replaces_if(|old, _| !old.is_zero()),
        false => field,
    });
    Resource::new("A file that pipelines can use and nobody can read, such as a certificate.", fields, SecureFile)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_id(id_in_project)
        .import_form("PROJECT/ID")
}

fn content(call: &Call) -> Result<Vec<u8>> {
    let given = |name: &str| call.text(name).or(call.config().text(&format!("{name}_wo")));
    let Some(encoded) = given("content_base64") else { return Ok(given("content").unwrap_or_default().into()) };
    STANDARD.decode(encoded).map_err(|_| Error::new("Invalid content", "It must be base64.").at("content_base64"))
}

fn access(call: &Call) -> Result<Grant> {
    Grant::new(call.values(), "securefile", call.id()?)
}

struct SecureFile;

#[async_trait]
impl Lifecycle<Client> for SecureFile {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (address, content) = (ROUTE.of(call.values())?.query("name", call.required("name")?), content(call)?);
        let (id, file) =
            FILES.create_by(client, call.values(), &call.body()?, || client.upload(&address, &content)).await?;
        call.created(id);
        if call.flag("allow_access") {
            access(call)?.set(client, true).await?;
        }
        Ok(file)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let item = FILES.item(call.values())?;
        access(call)?.read_with(client, call, &item).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let item = FILES.item(call.values())?;
        let mut file = client.find(&item).await?.ok_or_else(|| vanished(&item))?;
        if call.changed("name") {
            file = FILES.update(client, call.values(), &file, call.updated(&file)?).await?;
        }
        if call.changed("allow_access") {
            access(call)?.set(client, call.flag("allow_access")).await?;
        }
        Ok(file)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        FILES.delete(client, call.values()).await
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_in_project(client, call).await
    }
}
