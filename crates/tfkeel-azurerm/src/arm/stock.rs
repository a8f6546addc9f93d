//! The stock steps of a Resource Manager type.

use std::time::Duration;

use futures::future::try_join_all;
use tfkeel_sdk::{prelude::*, transport::http::Method, wait::Backoff};

use super::{
    IdType, id,
    patch::{patch_between, resembles},
};
use crate::client::{Client, Progress};

/// How long an object may stay unseen after its write has succeeded.
const READ_LAG: Duration = Duration::from_mins(2);

/// Where a type lives in Resource Manager, and how it is written. Declare one as a `const` or `static`.
#[derive(Clone, Copy)]
#[must_use]
pub struct Arm {
    /// The type of its IDs.
    pub kind: &'static IdType,
    /// The api-version.
    pub version: &'static str,
    parent: Option<(&'static str, &'static IdType)>,
    children: &'static [Child],
    patches: bool,
    queued: bool,
}

/// A resource with a fixed name below the object, which the declaration maps as a part of it.
#[derive(Clone, Copy)]
#[must_use]
pub struct Child {
    at: &'static str,
    route: &'static str,
}

impl Child {
    /// The resource at `route` below the object's ID, as the part `at` of its document.
    pub const fn new(at: &'static str, route: &'static str) -> Self {
        Self { at, route }
    }

    fn id(&self, object: &str) -> String {
        format!("{object}/{}", self.route)
    }
}

/// The refusal to take over an object.
pub fn already_exists(noun: &str, id: &str) -> Error {
    let detail =
        format!("{id} already exists, and is not in the state. Import it to manage it, or choose another name.");
    Error::new(format!("The {noun} already exists"), detail)
}

impl Arm {
    /// A type that is created and updated by PUT.
    pub const fn new(kind: &'static IdType, version: &'static str) -> Self {
        Self { kind, version, parent: None, children: &[], patches: false, queued: false }
    }

    /// The start of the ID comes from the argument `name`, which holds an ID of type `kind`.
    pub const fn child_of(self, name: &'static str, kind: &'static IdType) -> Self {
        Self { parent: Some((name, kind)), ..self }
    }

    /// These are fetched and written with the object. One that an update removes from the document is deleted.
    pub const fn with_children(self, children: &'static [Child]) -> Self {
        Self { children, ..self }
    }

    /// An update sends [what changed](patch_between) by PATCH.
    pub const fn patched(self) -> Self {
        Self { patches: true, ..self }
    }

    /// A write waits for all others to its parent and its siblings.
    pub const fn queued_by_parent(self) -> Self {
        Self { queued: true, ..self }
    }

    /// The ID that the arguments name.
    pub fn id(&self, client: &Client, call: &Call) -> Result<String> {
        let mut values = match self.parent {
            Some((name, kind)) => kind.parse(call.required(name)?)?.iter().map(|part| part.1).collect(),
            None => Vec::new(),
        };
        for name in self.kind.placeholders().skip(values.len()) {
            values.push(if name == "subscription_id" { client.subscription_id() } else { call.required(name)? });
        }
        self.kind.build(&values)
    }

    /// Checks and respells the ID of an import, and sets the arguments that it holds.
    pub fn import(&self, call: &mut Call) -> Result<()> {
        let id = self.kind.canonical(call.id()?)?;
        let parts = self.kind.parse(&id)?;
        let mut inherited = 0;
        if let Some((name, kind)) = self.parent {
            inherited = kind.placeholders().count();
            call.set(name, kind.build(&parts.iter().map(|part| part.1).collect::<Vec<_>>())?);
        }
        for (name, value) in parts.iter().skip(inherited).filter(|part| part.0 != "subscription_id") {
            call.set(name, value);
        }
        call.set("id", id.as_str());
        Ok(())
    }

    /// The IDs that a write holds: its own, and its parent's if it is [queued](Self::queued_by_parent).
    pub fn locks(&self, id: &str) -> Vec<String> {
        [Some(id), self.queued.then(|| id::parent(id))].into_iter().flatten().map(str::to_owned).collect()
    }

    /// The object with its children; `None` if it is gone.
    pub async fn fetch(&self, client: &Client, id: &str) -> Result<Option<Json>> {
        let Some(mut object) = client.get(id, self.version).await? else { return Ok(None) };
        let fetch = async |child: Child| Ok::<_, Error>((child.at, client.get(&child.id(id), self.version).await?));
        let fetches: Vec<_> = self.children.iter().copied().map(fetch).collect();
        for (at, child) in try_join_all(fetches).await? {
            child.into_iter().for_each(|child| object.put(at, child));
        }
        Ok(Some(object))
    }

    /// Repeats `fetch` until it finds the object that has just been written.
    pub async fn once_visible<T, F>(&self, id: &str, fetch: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<Option<T>>>,
    {
        let mut backoff = Backoff::default();
        loop {
            match fetch().await? {
                Some(object) => return Ok(object),
                None if backoff.elapsed() > READ_LAG => return Err(self.missing(id)),
                None => backoff.pause(&format!("{id} to appear")).await?,
            }
        }
    }

    /// Repeats `is_shown` until reads show a write that has succeeded. If they still lag after a while, it goes on.
    pub async fn until_shown<F>(&self, id: &str, is_shown: impl Fn() -> F) -> Result<()>
    where
        F: Future<Output = Result<bool>>,
    {
        let mut backoff = Backoff::default();
        while !is_shown().await? && backoff.elapsed() < READ_LAG {
            backoff.pause(&format!("the change to {id} to show")).await?;
        }
        Ok(())
    }

    /// Deletes an object that reads may go on showing, and waits until they no longer do.
    pub async fn delete_visibly(&self, client: &Client, id: &str) -> Result<()> {
        self.delete(client, id).await?;
        self.until_shown(id, || async { Ok(client.get(id, self.version).await?.is_none()) }).await
    }

    /// Repeats `fetch` until no operation is changing the object, so that a write is not laid over what is about to change.
    pub async fn at_rest<F>(&self, id: &str, fetch: impl Fn() -> F) -> Result<Option<Json>>
    where
        F: Future<Output = Result<Option<Json>>>,
    {
        let mut backoff = Backoff::default();
        loop {
            let live = fetch().await?;
            if live.as_ref().is_none_or(|live| Progress::of(live) != Progress::Running) {
                return Ok(live);
            }
            backoff.pause(&format!("another operation on {id} to end")).await?;
        }
    }

    /// The error for an object that should be there and is not.
    pub fn missing(&self, id: &str) -> Error {
        let detail = format!("Azure has no {id}. Check the name, and whether it has been deleted.");
        Error::new(format!("No such {}", self.kind.noun()), detail)
    }

    /// Marks an object whose last write failed, so that the next apply writes it again.
    pub fn note_failure(&self, call: &mut Call, object: &Json) {
        if Progress::of(object) == Progress::Failed {
            call.mark_failed();
        }
    }

    /// Fails if the object exists.
    pub async fn refuse_existing(&self, client: &Client, id: &str) -> Result<()> {
        client.get(id, self.version).await?.map_or(Ok(()), |_| Err(already_exists(self.kind.noun(), id)))
    }

    /// Refuses what exists, then makes the object and its children.
    pub async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        self.refuse_existing(client, id).await?;
        let children = self.take_children(&mut body);
        self.put_new(client, call, id, &body).await?;
        self.write_children(client, id, &Json::Null, &children).await
    }

    /// Makes an object that was absent a moment ago, records its ID as soon as Azure accepts it, and waits for it.
    pub async fn put_new(&self, client: &Client, call: &mut Call, id: &str, body: &Json) -> Result<()> {
        let mut refusal = match client.start(client.request(Method::PUT, id, self.version)?.json(body)).await {
            Ok(operation) => {
                call.created(id);
                return operation.finish().await.map(drop);
            }
            Err(refusal) if refusal.may_have_taken_effect => refusal,
            Err(refusal) => return Err(refusal.into()),
        };
        match client.get(id, self.version).await {
            Ok(Some(live)) if resembles(body, &live) => {
                call.created(id);
                return client.provisioned(id, self.version).await;
            }
            Ok(_) => {}
            Err(_) => refusal.error.detail += &format!(" Azure may have made {id} all the same; if so, import it."),
        }
        Err(refusal.into())
    }

    /// Turns `live` into `wanted`: the object if it differs or has failed, and then each child that differs.
    pub async fn update(&self, client: &Client, call: &Call, id: &str, mut live: Json, mut wanted: Json) -> Result<()> {
        let (live_children, children) = (self.take_children(&mut live), self.take_children(&mut wanted));
        let has_failed = call.is_retry() || Progress::of(&live) == Progress::Failed;
        if has_failed || live != wanted {
            // After a failure the object already shows what was asked for, so a patch would say nothing.
            if self.patches && !has_failed {
                client.patch(id, self.version, &patch_between(&live, &wanted)).await?;
            } else {
                wanted.take_at("systemData");
                client.put(id, self.version, &wanted).await?;
            }
        }
        self.write_children(client, id, &live_children, &children).await
    }

    /// Moves the children out of `document`, into a document of their own.
    pub fn take_children(&self, document: &mut Json) -> Json {
        let mut children = Json::Null;
        self.children.iter().for_each(|child| children.put(child.at, document.take_at(child.at)));
        children
    }

    /// Writes or deletes each child that differs between two documents.
    pub async fn write_children(&self, client: &Client, id: &str, live: &Json, wanted: &Json) -> Result<()> {
        for child in self.children {
            match wanted.at(child.at) {
                same if same == live.at(child.at) => {}
                Json::Null => client.delete(&child.id(id), self.version).await?,
                changed => client.put(&child.id(id), self.version, changed).await?,
            }
        }
        Ok(())
    }

    /// Deletes the object, and waits until it is gone.
    pub async fn delete(&self, client: &Client, id: &str) -> Result<()> {
        client.delete(id, self.version).await
    }
}
