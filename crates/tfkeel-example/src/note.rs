//! A note: one declaration, and a lifecycle that only moves JSON.

use tfkeel_sdk::{Ephemeral, Lease, prelude::*};

use crate::shelf::Shelf;

fn name() -> Field {
    string("name")
        .required()
        .replaces()
        .matches("^[a-z0-9-]+$", "lower-case letters, digits and hyphens")
        .doc("The note's name.")
}

fn task() -> Block {
    Block::new([
        string("title").required().doc("What is to be done."),
        boolean("done").sent_as(codec::flag("Done", "Open")).at("state").doc("Whether it is done."),
    ])
}

pub fn resource() -> Resource<Shelf> {
    let fields = Block::new([
        name(),
        string("text").at("content.text").doc("What the note says."),
        string("colour").default("yellow").one_of(&["yellow", "blue"]).doc("The paper."),
        string_map("labels").doc("Labels. An update leaves those that others have added since the plan."),
        blocks("task", task()).at("tasks").key(&["title"]).doc("Things to do."),
        string("pin_wo")
            .at("pin")
            .sensitive()
            .write_only("pin_wo_version")
            .doc("A secret that stays out of the state."),
        integer("pin_wo_version").unmapped().doc("Change this to send `pin_wo` again."),
        integer("revision").computed().changes_on_update().doc("How many times the note has been written."),
    ]);
    let identity = Identity::new(
        0,
        |state| Some(Value::object([("name", state.text("id")?.into())])),
        |identity| Ok(identity.text("name").unwrap_or_default().to_owned()),
    );
    Resource::new("A note.", fields.formerly("color", "colour"), Note)
        .identity(identity.required("name", "The note's name."))
        .moved_from("notes_memo")
        .upgrade(|state| {
            // Version 0 called the text `body`.
            let body = state.take_at("body");
            state.put("text", body);
        })
}

pub fn data_source() -> DataSource<Shelf> {
    let fields = Block::new([name(), string("text").computed().at("content.text").doc("What the note says.")]);
    DataSource::new("An existing note.", fields, Note)
}

pub fn pin() -> Ephemeral<Shelf> {
    let fields = Block::new([name(), string("pin").computed().sensitive().doc("The note's secret.")]);
    Ephemeral::new("A note's secret, for one run.", fields, Note)
}

struct Note;

#[async_trait]
impl Lifecycle<Shelf> for Note {
    async fn create(&self, shelf: &Shelf, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?.to_owned();
        if shelf.get(&name).await?.is_some() {
            return Err(Error::new("The note exists", format!("Import {name:?} to manage it.")).at("name"));
        }
        let note = shelf.put(&name, call.body()?).await?;
        call.created(name);
        Ok(note)
    }

    async fn read(&self, shelf: &Shelf, call: &mut Call) -> Result<Option<Json>> {
        shelf.get(call.id()?).await
    }

    async fn update(&self, shelf: &Shelf, call: &mut Call) -> Result<Json> {
        let live = shelf.existing(call.id()?).await?;
        shelf.put(call.id()?, call.updated(&live)?).await
    }

    async fn delete(&self, shelf: &Shelf, call: &mut Call) -> Result<()> {
        shelf.remove(call.id()?).await
    }
}

#[async_trait]
impl Lookup<Shelf> for Note {
    async fn read(&self, shelf: &Shelf, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?.to_owned();
        call.set("id", name.as_str());
        shelf.existing(&name).await
    }
}

#[async_trait]
impl Lease<Shelf> for Note {
    async fn open(&self, shelf: &Shelf, call: &mut Call, _handle: &mut Json) -> Result<Json> {
        shelf.existing(call.required("name")?).await
    }
}
