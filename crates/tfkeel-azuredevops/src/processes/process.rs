//! `azuredevops_workitemtrackingprocess_process`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Method, Refusal, Route},
    fields::NAME,
    rest::{create_unique, is_named},
    workitems::tracked::{self, Tracked, id_at},
};

pub(super) const PROCESSES: Route = Route::new("_apis/work/processes", 2);
pub(super) const PROCESS: Route = Route::new("_apis/work/processes/{id}", 2);

pub(super) fn fields() -> Block {
    Block::new([
        string("name").required().format(&format::NOT_BLANK).doc("The process's name."),
        string("description").default("").always_sent().doc("What the process is for."),
        string("parent_process_type_id")
            .required()
            .replaces()
            .format(&format::UUID)
            .example("adcc42ab-9882-485e-a3ed-7678f01f66bc")
            .example("6b724908-ef14-45cf-84f8-768b5384da45")
            .doc("The ID of the built-in process that it inherits from."),
        string("reference_name").optional_computed().replaces().format(&NAME).doc("Its name in the API."),
        boolean("is_default").default(false).doc("Whether new projects use it unless they name another."),
        boolean("is_enabled").default(true).doc("Whether new projects can use it."),
        string("customization_type").computed().doc("`system`, `inherited` or `custom`."),
    ])
}

pub(super) fn resource() -> Resource<Client> {
    tracked::resource("A process for work items that inherits from a built-in one.", fields(), Process)
}

/// These parts of the body. A create and an update each take only some.
fn body_with(call: &Call, paths: &[&str]) -> Result<Json> {
    let mut body = call.body()?;
    Ok(paths.iter().map(|path| (*path, body.take_at(path))).filter(|(_, part)| !part.is_null()).collect())
}

struct Process;

#[async_trait]
impl Tracked for Process {
    const IMPORT: &'static str = "ID";

    fn queue(&self, values: &Value) -> Option<String> {
        values.text("id").map(|id| format!("the process {id}"))
    }

    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>> {
        client.find(&PROCESS.of(values)?).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (name, address) = (call.required("name")?, PROCESSES.fixed()?);
        let find = || async {
            let namesake = client.list(&address).await?.into_iter().find(|process| is_named(process, name));
            id_at("typeId")(&namesake.unwrap_or_default())
        };
        let body = body_with(call, &["name", "description", "parentProcessTypeId", "referenceName"])?;
        let id =
            create_unique(client, &format!("the process {name:?}"), (&address, &body), find, id_at("typeId")).await?;
        call.created(id);
        if call.flag("is_default") || !call.flag("is_enabled") {
            self.update(client, call, &Json::Null).await?;
        }
        Ok(())
    }

    async fn update(&self, client: &Client, call: &mut Call, _: &Json) -> Result<()> {
        let body = body_with(call, &["name", "description", "isDefault", "isEnabled"])?;
        client.send(Method::PATCH, &PROCESS.of(call.values())?, &body).await?;
        Ok(())
    }

    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal> {
        client.delete(&PROCESS.of(values)?).await
    }
}
