//! `azuredevops_project`.

use tfkeel_sdk::{merge_patch, prelude::*, wait::Backoff};

use super::{features, operation};
use crate::{
    client::{Address, Client, LAG, Method, Refusal, Route, even_if_over, malformed, unless_missing, vanished},
    fields::NAME,
    rest::{import_parts, make_once},
};

pub(super) const PROJECTS: Route = Route::new("_apis/projects", 4);
const PROCESSES: Route = Route::new("_apis/process/processes", 1);
pub(super) const PROCESS_ID: &str = "capabilities.processTemplate.templateTypeId";
pub(super) const HAS_SETTINGS: &str = "Every project has these settings, so a create can only change them.";

/// `""` asks for the organization's default, and so accepts whichever the project has.
static PROCESS: Format = Format::new("a process's name", |_| true, &["Scrum", "Basic"])
    .same_if(|wanted, held| wanted.trim().is_empty() || (NAME.same)(wanted.trim(), held.trim()));

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        string("name").required().format(&NAME).doc("The project's name."),
        string("description").default("").always_sent().doc("What the project is for."),
        string("visibility").default("private").one_of(&["private", "public"]).always_returned().doc("Who may see it."),
        string("version_control")
            .default("Git")
            .one_of_any_case(&["Git", "Tfvc"])
            .replaces()
            .at("capabilities.versioncontrol.sourceControlType")
            .doc("The version control system."),
        string("work_item_template")
            .default("Agile")
            .format(&PROCESS)
            .replaces()
            .at("process.name")
            .not_sent()
            .exempt(Law::NothingIgnored, "It is sent as the process's ID, which the law takes for a generated value.")
            .doc("The name of the process for work items; empty for the organization's default."),
        string("process_template_id").computed().at(PROCESS_ID).doc("The ID of the process."),
        features::field(),
    ]);
    Resource::new("A project.", fields.rule(features::check_names), Project)
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .replacing_loses("its repositories, pipelines, work items and all else in it")
}

/// The ID of the project with this name or ID.
pub(crate) async fn id_of(client: &Client, project: &str) -> Result<Option<String>> {
    let address = address(project)?;
    let Some(found) = client.find(&address).await? else { return Ok(None) };
    found.text("id").map(|id| Some(id.to_owned())).ok_or_else(|| malformed(address.path(), "the project's ID"))
}

/// The project with this name or ID, and its `process`, whose name the project's own copy may not have followed.
pub(super) async fn with_process(client: &Client, project: &str) -> Result<Option<Json>> {
    let found = client.find(&address(project)?).await?;
    let Some(mut project) = found.filter(|project| project.text("state") != Some("deleted")) else { return Ok(None) };
    if let Some(process) = project.text(PROCESS_ID) {
        let process = client.find(&PROCESSES.fixed()?.join(process)?).await?;
        project.put("process", process);
    }
    Ok(Some(project))
}

/// Starts the import of settings, whose ID is their project's.
pub(super) async fn import_settings(client: &Client, call: &mut Call) -> Result<()> {
    import_parts(client, call, &[&["project_id"]], "a project's name or ID").await?;
    call.set("id", call.required("project_id")?.to_owned());
    Ok(())
}

fn address(project: &str) -> Result<Address> {
    Ok(PROJECTS.fixed()?.join(project)?.query("includeCapabilities", "true"))
}

struct Project;

#[async_trait]
impl Lifecycle<Client> for Project {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?.to_owned();
        let _turn = client.locks.hold([address(&name)?.path()]).await?;
        if id_of(client, &name).await?.is_some() {
            return Err(Error::new("The project exists", format!("Import {name:?} to manage it.")).at("name"));
        }
        let mut body = call.body()?;
        body.put(PROCESS_ID, process_id(client, call.text("work_item_template").unwrap_or_default().trim()).await?);
        let queued = queue_creation(client, &name, &body).await?;

        // The reply names only the operation. Until the ID is known, the name finds the project as well.
        call.created(&name);
        if let Some(queued) = queued {
            match operation::outcome(client, &queued, "create the project").await {
                Ok(outcome) => outcome.inspect_err(|_| call.discarded())?,
                Err(error) => {
                    call.created(even_if_over(id_of(client, &name)).await.ok().flatten().unwrap_or(name));
                    return Err(error);
                }
            }
        }
        let is_ready = |project: &Json| !matches!(project.text("state"), Some("createPending" | "new"));
        let project = client.poll(&address(&name)?, "the project to be ready", is_ready).await?;
        call.created(project.text("id").ok_or_else(|| malformed("the request for the project", "its ID"))?);
        client.note_new_project(call.id()?);
        features::write(client, call.id()?, call.values().at("features"), &Value::Null).await?;
        Ok(project)
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Some(mut project) = with_process(client, call.id()?).await? else { return Ok(None) };
        if let Some(id) = project.text("id") {
            call.set("id", id);
        }
        project.put("features", features::read(client, call.id()?, call.values().at("features")).await?);
        Ok(Some(project))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let address = address(call.id()?)?;
        let live = client.find(&address).await?.ok_or_else(|| vanished(&address))?;
        let updated = call.updated(&live)?;
        if updated != live {
            let (item, patch) = (PROJECTS.fixed()?.join(call.id()?)?, merge_patch(&live, &updated));
            let queued = when_idle(|| client.send(Method::PATCH, &item, &patch)).await?;
            operation::outcome(client, &queued, "update the project").await??;
        }
        features::write(client, call.id()?, call.values().at("features"), call.prior().at("features")).await?;
        Ok(updated)
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let known = call.id()?;
        let id = if (format::UUID.accepts)(known) { Some(known.to_owned()) } else { id_of(client, known).await? };
        let Some(id) = id else { return Ok(()) };
        client.forget_project(&id);
        let item = PROJECTS.fixed()?.join(&id)?;
        match unless_missing(when_idle(|| client.delete(&item)).await)? {
            Some(queued) => operation::outcome(client, &queued, "delete the project").await?,
            None => Ok(()),
        }
    }
}

/// Returns the operation; none if the reply was lost but the project, which was absent before, has appeared.
async fn queue_creation(client: &Client, name: &str, body: &Json) -> Result<Option<Json>> {
    let projects = PROJECTS.fixed()?;
    let post = || async { Ok(Some(client.post_once(&projects, body).await?).filter(|it| it.text("id").is_some())) };
    make_once("the new project", true, post, || async { Ok(id_of(client, name).await?.map(|_| None)) }).await
}

/// Sends a write again for as long as another operation works on the project.
async fn when_idle<F: Future<Output = Result<Json, Refusal>>>(write: impl Fn() -> F) -> Result<Json, Refusal> {
    let mut backoff = Backoff::default();
    loop {
        match write().await {
            Err(refusal) if refusal.is_kind("ProjectWorkPendingException") => {}
            Err(refusal) if refusal.is_conflict() && !refusal.is_kind("ExistsException") && backoff.elapsed() < LAG => {
            }
            outcome => return outcome,
        }
        backoff.pause("another operation on the project to end").await?;
    }
}

async fn process_id(client: &Client, name: &str) -> Result<String> {
    let processes = client.list(&PROCESSES.fixed()?).await?;
    let is_wanted = |process: &&Json| match name {
        "" => process.flag("isDefault"),
        _ => process.text("name").is_some_and(|other| (NAME.same)(name, other)),
    };
    processes.iter().find(is_wanted).and_then(|process| process.text("id")).map(str::to_owned).ok_or_else(|| {
        let names: Vec<_> = processes.iter().filter_map(|process| process.text("name")).collect();
        let detail = format!("work_item_template is {name:?}. It must be one of `{}`.", names.join("`, `"));
        Error::new("No such process", detail).at("work_item_template")
    })
}
