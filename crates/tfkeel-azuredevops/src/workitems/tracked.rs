//! The lifecycle of the work-tracking types.
//!
//! Few of them are at an `id` below a collection, and the reply to a write seldom holds all that a read does. So each
//! says how it is found and written, and every write ends with a read.

use tfkeel_sdk::{lock::Held, prelude::*, wait::Backoff};

use crate::{
    client::{Client, LAG, Refusal, malformed, spelling, unless_missing},
    rest::{id_in_project, import_in_project, import_parts, make_once},
};

/// The [form](Tracked::IMPORT) of the import ID of an object in a project.
pub(crate) const IN_PROJECT: &str = "PROJECT/ID";

/// The service's code for a control of an extension that it does not know, as is so just after the installation.
const UNKNOWN_CONTRIBUTION: &str = "VS403120";

/// How one type's objects are found and written.
#[async_trait]
pub(crate) trait Tracked: Send + Sync + 'static {
    /// The attributes that an import ID gives, in upper case. The last is also the `id`.
    const IMPORT: &'static str;

    /// What its writes queue for. The service fails one of two writes to a process that meet.
    fn queue(&self, values: &Value) -> Option<String> {
        values.text("process_id").map(|id| format!("the process {id}"))
    }

    /// Fetches the object, unless it is gone.
    async fn find(&self, client: &Client, values: &Value) -> Result<Option<Json>>;

    /// Makes the object, and [records](Call::created) it.
    async fn create(&self, client: &Client, call: &mut Call) -> Result<()>;

    /// Changes the object, which is `live` now.
    async fn update(&self, client: &Client, call: &mut Call, live: &Json) -> Result<()>;

    /// Removes the object. A refusal that says that it is missing is no error.
    async fn delete(&self, client: &Client, values: &Value) -> Result<Json, Refusal>;

    /// Whether a read has caught up with the write before it.
    fn shows(&self, _values: &Value, _live: &Json) -> bool {
        true
    }

    /// Sets what the parts of an import ID do not give.
    async fn import(&self, _client: &Client, _call: &mut Call) -> Result<()> {
        Ok(())
    }
}

pub(crate) fn resource<T: Tracked>(doc: &'static str, fields: Block, tracked: T) -> Resource<Client> {
    Resource::new(doc, fields, Tracking(tracked))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_form(T::IMPORT)
        .import_id(if T::IMPORT == IN_PROJECT { id_in_project } else { import_id::<T> })
}

/// The ID by which an object with these values is imported.
pub(crate) fn import_id<T: Tracked>(values: &Value) -> Option<String> {
    let parts: Option<Vec<_>> = T::IMPORT.split('/').map(|name| values.text(&name.to_lowercase())).collect();
    Some(parts?.join("/"))
}

/// Takes a new object's ID from `path` of the reply.
pub(crate) fn id_at(path: &'static str) -> impl Fn(&Json) -> Result<Option<String>> {
    move |reply| Ok(spelling(reply.at(path)))
}

/// Makes an object that may have namesakes, and returns its ID.
///
/// If the reply is lost, ours is the one of the `namesakes` that was not there before.
pub(crate) async fn create_another<P, N>(what: &str, post: impl Fn() -> P, namesakes: impl Fn() -> N) -> Result<String>
where
    P: Future<Output = Result<Json, Refusal>>,
    N: Future<Output = Result<Vec<String>>>,
{
    let earlier = namesakes().await?;
    let lacks_id = || Refusal::unreadable(malformed(&format!("the request for {what}"), "its ID"));
    let write = || async { spelling(post().await?.at("id")).ok_or_else(lacks_id) };
    let find = || async { Ok(namesakes().await?.into_iter().find(|id| !earlier.contains(id))) };
    make_once(what, earlier.is_empty(), write, find).await
}

pub(crate) fn gone() -> Error {
    Error::new("The object is gone", "Azure DevOps no longer has it. Plan again.")
}

struct Tracking<T>(T);

impl<T: Tracked> Tracking<T> {
    async fn turn(&self, client: &Client, call: &Call) -> Result<Held> {
        client.locks.hold(self.0.queue(call.values())).await
    }

    /// Creates the object or, given it `live`, updates it. Returns it as it then is.
    async fn write(&self, client: &Client, call: &mut Call, live: Option<&Json>) -> Result<Json> {
        let mut backoff = Backoff::default();
        loop {
            let written = match live {
                Some(live) => self.0.update(client, call, live).await,
                None => self.0.create(client, call).await,
            };
            match written {
                Err(error) if error.detail.contains(UNKNOWN_CONTRIBUTION) && backoff.elapsed() < LAG * 4 => {
                    backoff.pause("the extension's control to be known").await?;
                }
                written => break written?,
            }
        }
        let mut backoff = Backoff::default();
        loop {
            match (self.0.find(client, call.values()).await?, backoff.elapsed() >= LAG) {
                (Some(object), is_late) if is_late || self.0.shows(call.values(), &object) => return Ok(object),
                (None, true) => return Err(gone()),
                _ => backoff.pause("the change to show").await?,
            }
        }
    }
}

#[async_trait]
impl<T: Tracked> Lifecycle<Client> for Tracking<T> {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let _turn = self.turn(client, call).await?;
        self.write(client, call, None).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        self.0.find(client, call.values()).await
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let _turn = self.turn(client, call).await?;
        let live = self.0.find(client, call.prior()).await?.ok_or_else(gone)?;
        self.write(client, call, Some(&live)).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let _turn = self.turn(client, call).await?;
        unless_missing(self.0.delete(client, call.values()).await).map(drop)
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        if T::IMPORT == IN_PROJECT {
            import_in_project(client, call).await?;
        } else {
            let form = T::IMPORT.to_lowercase();
            let names: Vec<_> = form.split('/').collect();
            import_parts(client, call, &[&names], T::IMPORT).await?;
            call.set("id", names.last().and_then(|name| call.text(name)).map(str::to_owned));
        }
        self.0.import(client, call).await
    }
}
