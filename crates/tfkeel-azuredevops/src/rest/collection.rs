//! The routes of one kind of object, and the writes that all kinds have in common.

use tfkeel_sdk::{merge_patch, prelude::*};

use super::{
    creation::{lacks_id, make_once},
    outcome::{is_named, only},
};
use crate::client::{Address, Client, Method, Refusal, Route, spelling, unless_missing};

type Pair = (&'static str, &'static str);

/// Where objects of one kind are listed and posted. Each is at its `id` below that.
///
/// Methods take a resource's values, for the attributes that the route names.
#[derive(Clone, Copy)]
#[must_use]
pub struct Collection {
    route: Route,
    patched: bool,
    told_by: &'static [&'static str],
    name_filter: Option<&'static str>,
    listing_query: Option<Pair>,
    references: Option<&'static str>,
    patch_paths: &'static [&'static str],
    listing_filters: &'static [Pair],
    holder: Option<(Route, Pair, &'static str)>,
    read_query: Option<Pair>,
    create_query: Option<Pair>,
}

impl Collection {
    /// Objects that are told apart by their `name`, and updated by a `PUT` of the whole.
    pub const fn at(route: Route) -> Self {
        Self {
            route,
            patched: false,
            told_by: &["name"],
            name_filter: None,
            listing_query: None,
            references: None,
            patch_paths: &[],
            listing_filters: &[],
            holder: None,
            read_query: None,
            create_query: None,
        }
    }

    /// An update is a `PATCH` of what changed.
    pub const fn patched(self) -> Self {
        Self { patched: true, ..self }
    }

    /// An update is a `PATCH` of these paths, changed or not.
    pub const fn patching(self, paths: &'static [&'static str]) -> Self {
        Self { patch_paths: paths, ..self }
    }

    /// Query parameters of a listing, each with the attribute that gives its value.
    pub const fn narrowed_by(self, filters: &'static [Pair]) -> Self {
        Self { listing_filters: filters, ..self }
    }

    /// There is no listing, but the object at `holder`, read with `query`, has one at `path`.
    pub const fn listed_in(self, holder: Route, query: Pair, path: &'static str) -> Self {
        Self { holder: Some((holder, query, path)), ..self }
    }

    /// A query parameter of every read and listing.
    pub const fn read_with(self, name: &'static str, value: &'static str) -> Self {
        Self { read_query: Some((name, value)), ..self }
    }

    /// A query parameter of a create.
    pub const fn created_with(self, name: &'static str, value: &'static str) -> Self {
        Self { create_query: Some((name, value)), ..self }
    }

    /// The paths by which a listed object is known to be the one that a body asked for.
    pub const fn told_by(self, paths: &'static [&'static str]) -> Self {
        Self { told_by: paths, ..self }
    }

    /// The query parameter that narrows a listing to one `name`.
    pub const fn filtered_by(self, parameter: &'static str) -> Self {
        Self { name_filter: Some(parameter), ..self }
    }

    /// The query flag without which a listing leaves some objects out.
    pub const fn listed_with(self, flag: &'static str) -> Self {
        self.listed_where(flag, "true")
    }

    /// A query parameter of every listing.
    pub const fn listed_where(self, name: &'static str, value: &'static str) -> Self {
        Self { listing_query: Some((name, value)), ..self }
    }

    /// The objects belong to the organization, and name their projects in the list at `references`.
    pub const fn shared_through(self, references: &'static str) -> Self {
        Self { references: Some(references), ..self }
    }

    pub(super) fn is_in_project(&self) -> bool {
        self.route.is_in_project()
    }

    /// The address at which the resource's object is read.
    pub fn item(&self, values: &Value) -> Result<Address> {
        with_query(self.route.of(values)?, self.read_query).join(values.text("id").unwrap_or_default())
    }

    fn for_writes(&self, values: &Value) -> Result<Address> {
        if self.references.is_some() { self.route.without_project().of(values) } else { self.route.of(values) }
    }

    /// All objects, or at least those with this name.
    pub async fn list(&self, client: &Client, values: &Value, name: Option<&str>) -> Result<Vec<Json>, Refusal> {
        if let Some((holder, query, path)) = self.holder {
            let holder = client.find(&with_query(holder.of(values)?, [query])).await?;
            return Ok(holder.unwrap_or_default().items(path).to_vec());
        }
        let filters =
            self.listing_filters.iter().filter_map(|(name, attribute)| Some((*name, values.text(attribute)?)));
        let mut address = with_query(with_query(self.route.of(values)?, self.read_query), filters);
        // Some filters take several names, with commas between them.
        if let Some((parameter, name)) = self.name_filter.zip(name.filter(|name| !name.contains(','))) {
            address = address.query(parameter, name);
        }
        client.list(&with_query(address, self.listing_query)).await
    }

    /// The objects with exactly this name, in any case.
    pub async fn all_named(&self, client: &Client, values: &Value, name: &str) -> Result<Vec<Json>> {
        Ok(self.list(client, values, Some(name)).await?.into_iter().filter(|object| is_named(object, name)).collect())
    }

    /// The one object that a data source's `name` finds.
    pub async fn named(&self, client: &Client, call: &Call, noun: &str) -> Result<Json> {
        let name = call.required("name")?;
        only(self.all_named(client, call.values(), name).await?, noun, name)
    }

    /// Makes an object, and returns its ID and the reply.
    ///
    /// If the reply is lost, an object is taken for ours only if it matches `body` and was not there before.
    pub async fn create(&self, client: &Client, values: &Value, mut body: Json) -> Result<(String, Json)> {
        self.refer_to_project(values, &mut body);
        let address = with_query(self.for_writes(values)?, self.create_query);
        self.create_by(client, values, &body, || client.post_once(&address, &body)).await
    }

    /// As [`create`](Self::create), where a request of another shape makes the object that `body` describes.
    pub async fn create_by<F: Future<Output = Result<Json, Refusal>>>(
        &self,
        client: &Client,
        values: &Value,
        body: &Json,
        post: impl Fn() -> F,
    ) -> Result<(String, Json)> {
        let address = self.for_writes(values)?;
        let _turn = client.locks.hold([format!("{} {}", self.route.of(values)?.path(), self.key(body))]).await?;
        let earlier = self.matching(client, values, body).await?;
        let post = || async { with_id(post().await?).ok_or_else(|| lacks_id(&address)) };
        let find = || async {
            let listed = self.matching(client, values, body).await?;
            Ok(listed.into_iter().find(|(id, _)| earlier.iter().all(|(other, _)| other != id)))
        };
        make_once(&format!("the new object at {}", address.path()), earlier.is_empty(), post, find).await
    }

    /// Turns the `live` object into `body`, and returns it as it then is.
    pub async fn update(&self, client: &Client, values: &Value, live: &Json, mut body: Json) -> Result<Json, Refusal> {
        self.refer_to_project(values, &mut body);
        let address = self.for_writes(values)?.join(values.text("id").unwrap_or_default())?;
        let written = match self.patched {
            _ if !self.patch_paths.is_empty() => {
                let parts = self.patch_paths.iter().map(|path| (*path, body.take_at(path)));
                let patch: Json = parts.filter(|(_, part)| !part.is_null()).collect();
                client.send(Method::PATCH, &address, &patch).await?
            }
            true => client.send(Method::PATCH, &address, &merge_patch(live, &body)).await?,
            false => client.send(Method::PUT, &address, &body).await?,
        };
        Ok(if written.is_object() { written } else { client.expect(&self.item(values)?).await? })
    }

    /// Deletes the resource's object, unless it is gone. A shared one only leaves the resource's project.
    pub async fn delete(&self, client: &Client, values: &Value) -> Result<()> {
        let mut address = self.for_writes(values)?.join(values.text("id").unwrap_or_default())?;
        if self.references.is_some() {
            address = address.query("projectIds", values.text("project_id").unwrap_or_default());
        }
        unless_missing(client.delete(&address).await).map(drop)
    }

    fn key(&self, object: &Json) -> String {
        let parts: Vec<_> = self.told_by.iter().map(|path| spelling(object.at(path)).unwrap_or_default()).collect();
        parts.join(", ").to_lowercase()
    }

    async fn matching(&self, client: &Client, values: &Value, body: &Json) -> Result<Vec<(String, Json)>> {
        let listed = self.list(client, values, body.text("name")).await?;
        Ok(listed.into_iter().filter(|object| self.key(object) == self.key(body)).filter_map(with_id).collect())
    }

    /// Gives the object its name and description in our project, and leaves other projects' references alone.
    fn refer_to_project(&self, values: &Value, body: &mut Json) {
        let (Some(path), Some(project)) = (self.references, values.text("project_id")) else { return };
        let mut references = body.items(path).to_vec();
        references
            .retain(|other| !other.text("projectReference.id").is_some_and(|id| id.eq_ignore_ascii_case(project)));
        let (name, description) = (body.at("name"), body.at("description"));
        references.insert(0, json!({"projectReference": {"id": project}, "name": name, "description": description}));
        body.put(path, references);
    }
}

fn with_query<'a>(address: Address, query: impl IntoIterator<Item = (&'static str, &'a str)>) -> Address {
    query.into_iter().fold(address, |address, (name, value)| address.query(name, value))
}

fn with_id(object: Json) -> Option<(String, Json)> {
    spelling(object.at("id")).map(|id| (id, object))
}
