//! `azuredevops_build_folder`.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use super::definition::FOLDER;
use crate::{
    client::{Address, Client, LAG, Method, Route, even_if_over, malformed, unless_missing, vanished},
    core::project,
    fields::{NAME, project_id_or_name},
    rest::{already_exists, claim, import_in_project, not_found},
};

const FOLDERS: Route = Route::new("{project_id}/_apis/build/folders", 2);

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id_or_name(),
        string("path").required().format(&FOLDER).doc("The folder's path. A change moves it, with what it holds."),
        string("description").default("").always_sent().doc("What the folder is for."),
    ]);
    Resource::new("A folder of pipelines. Deleting it deletes the pipelines in it.", fields, Folder)
        .timeouts(Timeouts::minutes(30, 5, 30, 30))
        .import_form("PROJECT/PATH")
        .import_id(|state| Some(format!("{}/{}", state.text("project_id")?, state.text("path")?)))
}

fn address(values: &Value) -> Result<Address> {
    Ok(FOLDERS.of(values)?.query("path", values.text("path").unwrap_or_default()))
}

/// The listing holds the folders below the one that is asked for, too.
async fn find(client: &Client, values: &Value) -> Result<Option<Json>> {
    let (path, address) = (values.text("path").unwrap_or_default(), address(values)?);
    let listed = unless_missing(client.list(&address).await)?.unwrap_or_default();
    if listed.iter().any(|folder| folder.text("path").is_none()) {
        return Err(malformed(address.path(), "each folder's path"));
    }
    Ok(listed.into_iter().find(|folder| folder.text("path").is_some_and(|other| (NAME.same)(path, other))))
}

struct Folder;

#[async_trait]
impl Lifecycle<Client> for Folder {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        // A folder has no ID of its own, and states hold its project's.
        let project = call.required("project_id")?;
        let id = project::id_of(client, project).await?.ok_or_else(|| not_found("project", project))?;
        let address = address(call.values())?;
        let _turn = client.locks.hold([address.path()]).await?;
        if find(client, call.values()).await?.is_some() {
            return Err(already_exists("folder", &format!("{id}/{}", call.required("path")?)));
        }
        let mut body = call.body()?;
        body.put("project.id", id.as_str());
        let written = match client.send(Method::PUT, &address, &body).await {
            // An attempt whose reply was lost has made it.
            Err(refusal) if refusal.is_conflict() && refusal.may_have_taken_effect => {
                call.created(&id);
                return find(client, call.values()).await?.ok_or_else(|| refusal.into());
            }
            written => written,
        };
        claim(call, id, written)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        find(client, call.values()).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (folders, mut backoff) = (FOLDERS.of(call.values())?, Backoff::default());
        let _turn = client.locks.hold([folders.path()]).await?;
        let (place, live) = match find(client, call.prior()).await? {
            Some(live) => (call.prior(), live),
            // The move of a folder above it has taken it along.
            None => (call.values(), find(client, call.values()).await?.ok_or_else(|| vanished(&folders))?),
        };
        let (address, body) = (address(place)?, call.updated(&live)?);
        if body == live {
            return Ok(live);
        }
        loop {
            let refusal = match client.post_once(&address, &body).await {
                Err(refusal) if refusal.may_have_taken_effect => refusal,
                written => return Ok(written?),
            };
            // The state must follow a move whose reply was lost.
            if even_if_over(find(client, place)).await?.is_none() {
                return even_if_over(find(client, call.values())).await?.ok_or_else(|| refusal.into());
            }
            if backoff.elapsed() > LAG {
                return Err(refusal.into());
            }
            backoff.pause("the folder to take the change").await?;
        }
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        unless_missing(client.delete(&address(call.values())?).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        import_in_project(client, call).await?;
        call.set("path", call.id()?.to_owned());
        call.set("id", call.required("project_id")?.to_owned());
        Ok(())
    }
}
