//! Some keys of an object's labels, annotations or data.

use tfkeel_sdk::prelude::*;

use super::{
    declare, metadata,
    target::{self, Target},
};
use crate::{
    Client,
    client::{Failure, Manager},
    shared::{self, ownership},
};

const TEMPLATE_ANNOTATIONS: &str = "spec.template.metadata.annotations";

pub fn labels() -> Resource<Client> {
    let labels = shared::metadata::labels("labels").at("metadata.labels").required().doc("The labels.");
    let keys = Keys { core_kind: None, maps: &[("labels", "metadata.labels")] };
    of_any_kind("Some labels of an existing object.", Block::new([labels]), keys)
}

pub fn annotations() -> Resource<Client> {
    let fields = Block::new([
        string_map("annotations").at("metadata.annotations").doc("The annotations."),
        string_map("template_annotations")
            .at(TEMPLATE_ANNOTATIONS)
            .tried_with("api_version", "apps/v1")
            .tried_with("kind", "Deployment")
            .tried_with("metadata.name", "${kubernetes_deployment_v1.metadata.name}")
            .tried_with("metadata.namespace", "${kubernetes_deployment_v1.metadata.namespace}")
            .doc("Annotations of its pod template. A change restarts its pods."),
    ])
    .rule(|fields, report| {
        if fields.get("annotations").is_null() && fields.get("template_annotations").is_null() {
            report.error("annotations", "is missing. Set it, or `template_annotations`.");
        }
    });
    let maps = &[("annotations", "metadata.annotations"), ("template_annotations", TEMPLATE_ANNOTATIONS)];
    of_any_kind("Some annotations of an existing object.", fields, Keys { core_kind: None, maps })
        .tried_with("annotations", json!({"owner": "one"}))
}

pub fn config_map_data() -> Resource<Client> {
    let keys = Keys { core_kind: Some(("ConfigMap", "configmaps")), maps: &[("data", "data")] };
    let fields =
        [named_as("kubernetes_config_map_v1", Field::default), string_map("data").required().doc("The values.")];
    declare("Some keys of an existing config map.", Block::new(fields), keys)
}

pub fn secret_data() -> Resource<Client> {
    // Not `sensitive`: a mark that upstream lacks would plan an update after every switch of provider.
    let data = string_map("data")
        .required()
        .example(json!({"user": "one"}))
        .example(json!({"password": "two"}))
        .sent_as(codec::each(codec::base64()));
    let data = data.doc("The values, as text. Wrap them in `sensitive()` to hide them in plans.");
    let keys = Keys { core_kind: Some(("Secret", "secrets")), maps: &[("data", "data")] };
    declare(
        "Some keys of an existing secret.",
        Block::new([named_as("kubernetes_secret_v1", Field::default), data]),
        keys,
    )
}

fn of_any_kind(doc: &'static str, fields: Block, keys: Keys) -> Resource<Client> {
    let fields = fields.and([
        string("api_version").required().unmapped().replaces().example("v1").doc("The object's API version."),
        string("kind").required().unmapped().replaces().example("ConfigMap").doc("Its kind."),
        named_as("kubernetes_config_map_v1", |namespace, _| namespace),
    ]);
    declare(doc, fields, keys)
}

/// `example` is the type of the objects that generated tests write into.
fn named_as(example: &str, with_default: fn(Field, &'static str) -> Field) -> Field {
    metadata([
        string("name").required().refers_to(example, "metadata.name").doc("Its name."),
        with_default(string("namespace"), "default")
            .needed()
            .example(format!("${{{example}.metadata.namespace}}"))
            .doc("Its namespace; `default` if unset."),
    ])
}

struct Keys {
    /// The kind and its plural, unless arguments name them.
    core_kind: Option<(&'static str, &'static str)>,
    /// Each argument, and its place in the object.
    maps: &'static [(&'static str, &'static str)],
}

impl Keys {
    async fn target(&self, client: &Client, call: &Call) -> Result<Target> {
        match self.core_kind {
            Some((kind, plural)) => Target::of_core(kind, plural, call),
            None => Target::discover(client, call).await,
        }
    }

    fn id(&self, call: &Call) -> String {
        let [namespace, name] = ["metadata.namespace", "metadata.name"].map(|path| call.text(path).unwrap_or(""));
        if self.core_kind.is_some() { format!("{namespace}/{name}") } else { target::id(call) }
    }

    /// Makes the maps in `wanted` the only keys of theirs that `manager` has.
    async fn write(
        &self,
        (client, call, target): (&Client, &Call, &Target),
        manager: &str,
        wanted: &Json,
    ) -> Result<Option<Json>, Failure> {
        let edit = |_: &Json, body: &mut Json| {
            for (_, at) in self.maps {
                match wanted.at(at).as_object().filter(|keys| !keys.is_empty()) {
                    Some(keys) => body.put(place(call, at), keys.clone()),
                    None => prune(body, place(call, at)),
                }
            }
            Ok(())
        };
        target.apply(client, Manager { name: manager, force: call.flag("force") }, edit).await
    }

    async fn write_planned(&self, client: &Client, call: &Call, target: &Target) -> Result<Json, Failure> {
        let object = self.write((client, call, target), call.required("field_manager")?, &call.body()?).await?;
        Ok(object.ok_or_else(|| target.missing())?)
    }

    /// The maps, with the keys that the state holds or that its manager has.
    fn own_keys(&self, call: &Call, object: &Json, state: &Value) -> Json {
        let applied = ownership::fields_of(object, state.text("field_manager").unwrap_or_default()).unwrap_or_default();
        let mut shown = Json::Null;
        for (argument, at) in self.maps {
            let (place, held) = (place(call, at), state.get(argument));
            let mut keys = object.at(place).as_object().cloned().unwrap_or_default();
            keys.retain(|key, _| !held.get(key).is_null() || ownership::has_key(&applied, place, key));
            shown.put(at, keys);
        }
        shown
    }
}

/// A cron job has its pod template one level further down.
fn place(call: &Call, at: &'static str) -> &'static str {
    match (at, call.text("kind")) {
        (TEMPLATE_ANNOTATIONS, Some("CronJob")) => "spec.jobTemplate.spec.template.metadata.annotations",
        _ => at,
    }
}

/// Removes the value at `path`, and whatever held nothing else.
pub fn prune(body: &mut Json, path: &str) {
    body.take_at(path);
    if let Some((parent, _)) = path.rsplit_once('.').filter(|(parent, _)| *body.at(parent) == json!({})) {
        prune(body, parent);
    }
}

#[async_trait]
impl Lifecycle<Client> for Keys {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let target = self.target(client, call).await?;
        let written = self.write_planned(client, call, &target).await;
        let object = target::recorded(call, self.id(call), written)?;
        Ok(self.own_keys(call, &object, call.values()))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let object = client.get(&self.target(client, call).await?.path).await?;
        Ok(object.map(|object| self.own_keys(call, &object, call.values())))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (call, target) = (&*call, self.target(client, call).await?);
        if let Some(former) = call.prior().text("field_manager").filter(|_| call.changed("field_manager")) {
            // The new manager shares the keys before the former gives them up, so that they are never absent.
            let live = client.get(&target.path).await?.ok_or_else(|| target.missing())?;
            let present = self.own_keys(call, &live, call.prior());
            self.write((client, call, &target), call.required("field_manager")?, &present).await?;
            self.write((client, call, &target), former, &Json::Null).await?;
        }
        let object = self.write_planned(client, call, &target).await?;
        Ok(self.own_keys(call, &object, call.values()))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let target = self.target(client, call).await?;
        Ok(self.write((client, call, &target), call.required("field_manager")?, &Json::Null).await.map(drop)?)
    }
}
