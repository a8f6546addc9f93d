//! The data sources that read objects of any kind.

use tfkeel_sdk::prelude::*;

use super::{kinds, shape};
use crate::client::{ApiPath, Client, ServedKind};

fn of_kind() -> Block {
    Block::new([
        string("api_version")
            .required()
            .unmapped()
            .example("coordination.k8s.io/v1")
            .doc("The group and version, such as `apps/v1`."),
        string("kind").required().unmapped().example("Lease").doc("The kind, such as `Deployment`."),
    ])
}

fn namespace() -> Field {
    string("namespace").unmapped().doc("The namespace, for a kind that has them; by default `default`.")
}

pub(super) fn one() -> DataSource<Client> {
    let metadata = Block::new([
        string("name")
            .required()
            .unmapped()
            .example("${kubernetes_manifest.manifest.metadata.name}")
            .doc("The object's name."),
        namespace(),
    ]);
    let fields = of_kind().and([
        block("metadata", metadata).required().unmapped().doc("Which object to read."),
        attribute("object", Type::Dynamic).optional_computed().unmapped().doc("The object, with its status."),
    ]);
    DataSource::new("One object of any kind.", fields, One).without_id()
}

pub(super) fn many() -> DataSource<Client> {
    let fields = of_kind().and([
        namespace(),
        string("label_selector").unmapped().doc("Only objects with these labels, such as `app=web,tier!=test`."),
        string("field_selector").unmapped().doc("Only objects with these fields, such as `status.phase=Running`."),
        integer("limit").between(0, i64::MAX).unmapped().doc("The most objects to return; by default all."),
        attribute("objects", Type::Dynamic).optional_computed().unmapped().doc("The objects, with their status."),
    ]);
    DataSource::new("The objects of any kind in one namespace, or cluster-wide.", fields, Many).without_id()
}

/// The objects that a data source chooses from.
struct Collection {
    kind: ServedKind,
    path: ApiPath,
    built_in: bool,
}

impl Collection {
    async fn of(client: &Client, call: &Call, namespace: &str) -> Result<Self> {
        let api_version = call.required("api_version")?;
        let kind = kinds::require(client, api_version, call.required("kind")?).await?;
        let path = kind.collection.clone().within(kind.namespaced.then(|| call.text(namespace).unwrap_or("default")));
        Ok(Self { kind, path, built_in: kinds::is_built_in(api_version) })
    }

    fn value(&self, object: &Json) -> Value {
        shape::whole(object, self.kind.shape(), self.built_in)
    }
}

struct One;

#[async_trait]
impl Lookup<Client> for One {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let collection = Collection::of(client, call, "metadata.namespace").await?;
        let path = collection.path.clone().named(call.required("metadata.name")?);
        let object = client.get(&path).await?.ok_or_else(|| {
            let detail = format!(
                "There is no {path}. Check its name, or look for it with `kubernetes_resources` and a `field_selector`, \
                 which may find nothing."
            );
            Error::new("No such object", detail)
        })?;
        call.set("object", collection.value(&object));
        Ok(Json::Null)
    }
}

struct Many;

#[async_trait]
impl Lookup<Client> for Many {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let collection = Collection::of(client, call, "namespace").await?;
        let mut path = collection.path.clone();
        for (parameter, argument) in [("labelSelector", "label_selector"), ("fieldSelector", "field_selector")] {
            if let Some(selector) = call.text(argument) {
                path = path.query(parameter, selector);
            }
        }
        let limit = call.values().get("limit").as_i64().and_then(|limit| usize::try_from(limit).ok());
        let objects = client.list_at_most(&path, limit.filter(|limit| *limit > 0).unwrap_or(usize::MAX)).await?;
        let objects: Value = objects.iter().map(|object| collection.value(object)).collect();
        call.set("objects", Value::typed(Type::of(&objects), objects));
        Ok(Json::Null)
    }
}
