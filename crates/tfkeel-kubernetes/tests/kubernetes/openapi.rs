//! Every path in a typed declaration is in the server's OpenAPI, with a fitting type.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use tfkeel_sdk::{
    Block, Document, Field, Json, Surroundings, Type, Value, async_trait,
    declare::{Law, Shape},
    json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_testkit::{Cluster, Driver};

const SIGNING_REQUEST: &str = "/apis/certificates.k8s.io/v1/certificatesigningrequests/{name}";

/// The types whose kind shows in no import or lookup by name, each with the route of an object; none if the type maps
/// onto no one kind.
const ROUTES: &[(&str, Option<&str>)] = &[
    ("data.kubernetes_all_namespaces", None),
    ("data.kubernetes_nodes", Some("/api/v1/nodes/{name}")),
    ("data.kubernetes_resource", None),
    ("data.kubernetes_resources", None),
    ("data.kubernetes_server_version", None),
    ("kubernetes_annotations", Some("/apis/apps/v1/namespaces/{namespace}/deployments/{name}")),
    ("kubernetes_certificate_signing_request", Some(SIGNING_REQUEST)),
    ("kubernetes_certificate_signing_request_v1", Some(SIGNING_REQUEST)),
    ("kubernetes_config_map_v1_data", Some("/api/v1/namespaces/{namespace}/configmaps/{name}")),
    // Its variables are declared once, with a container's.
    ("kubernetes_env", None),
    ("kubernetes_labels", Some("/api/v1/namespaces/{name}")),
    ("kubernetes_manifest", None),
    ("kubernetes_node_taint", Some("/api/v1/nodes/{name}")),
    ("kubernetes_secret_v1_data", Some("/api/v1/namespaces/{namespace}/secrets/{name}")),
    ("kubernetes_token_request_v1", Some("/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token")),
];

/// Has no object, and notes the first one that it is asked for.
#[derive(Default)]
struct Listener(Mutex<Option<String>>);

#[async_trait]
impl Transport for Listener {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        self.0.lock().unwrap().get_or_insert_with(|| request.uri().path().to_owned());
        let status = json!({"kind": "Status", "reason": "NotFound"});
        Ok(http::Response::builder().status(404).body(status.to_string().into()).unwrap())
    }
}

/// The route of an object of this type, as OpenAPI spells it.
async fn route(driver: &Driver, listener: &Listener, name: &str) -> Option<String> {
    if let Some((_, route)) = ROUTES.iter().find(|(listed, _)| *listed == name) {
        return route.map(str::to_owned);
    }
    match name.strip_prefix("data.") {
        Some(source) => drop(driver.read_data(source, &json!({"metadata": [{"name": "probe"}]})).await),
        None => {
            for id in ["default/probe", "probe"] {
                drop(driver.resource(name).import(id, Value::Null).await);
            }
        }
    }
    let asked = listener.0.lock().unwrap().take().filter(|route| route.ends_with("/probe"));
    Some(asked.unwrap_or_default().replace("/default/", "/{namespace}/").replace("/probe", "/{name}"))
}

struct Comparison<'a> {
    document: &'a Json,
    checked: usize,
    faults: Vec<String>,
}

impl<'a> Comparison<'a> {
    fn resolved(&self, schema: &'a Json) -> &'a Json {
        let name = schema.text("$ref").or(schema.text("allOf[0].$ref")).and_then(|path| path.rsplit('/').next());
        name.and_then(|name| self.document.at("components.schemas").get(name)).unwrap_or(schema)
    }

    fn follow(&self, schema: &'a Json, path: &str) -> Option<&'a Json> {
        path.split('.').filter(|step| !step.is_empty()).try_fold(self.resolved(schema), |parent, step| {
            let (name, index) = step.split_once('[').unwrap_or((step, ""));
            let entry = self.resolved(parent.at("properties").get(name).or(parent.get("additionalProperties"))?);
            if index.is_empty() { Some(entry) } else { Some(self.resolved(entry.get("items")?)) }
        })
    }

    fn fits(&self, value: &Json, schema: &'a Json) -> bool {
        let schema = self.resolved(schema);
        match (schema.text("type"), value) {
            (None, _) => schema.items("oneOf").iter().any(|choice| self.fits(value, choice)),
            (Some("array"), Json::Array(items)) => items.iter().all(|item| self.fits(item, schema.at("items"))),
            (Some("object"), Json::Object(entries)) => entries.iter().all(|(key, item)| {
                self.fits(item, schema.at("properties").get(key).unwrap_or(schema.at("additionalProperties")))
            }),
            (Some("integer"), Json::Number(number)) => number.is_i64(),
            (Some("number"), Json::Number(_))
            | (Some("string"), Json::String(_))
            | (Some("boolean"), Json::Bool(_)) => true,
            _ => false,
        }
    }

    /// In a block that is `reshaped` on its way, several blocks may stand for one object each.
    fn block(&mut self, block: &Block, schema: &'a Json, prefix: &str, reshaped: bool) {
        let is_mapped =
            |field: &&Field| field.written_by.is_none() && (field.sent || field.read && field.read_by.is_none());
        for field in block.fields.iter().filter(is_mapped) {
            let place = format!("{prefix}.{}", field.name);
            let Some(own) = self.follow(schema, &field.at) else {
                let is_refused = field.exemptions.iter().any(|(law, _)| *law == Law::NothingIgnored);
                self.faults.extend((!is_refused).then(|| format!("{place}: there is no {}", field.at)));
                continue;
            };
            self.checked += 1;
            let fits = match &field.shape {
                Shape::Leaf(ty) => sent_for(field, ty).is_some_and(|sent| self.fits(&sent, own)),
                Shape::Nested(nested) => {
                    self.block(&nested.block, own.get("items").unwrap_or(own), &place, field.codec.is_some());
                    reshaped || own.text("type") == Some(if nested.single { "object" } else { "array" })
                }
            };
            self.faults.extend((!fits).then(|| format!("{place}: {} has another type", field.at)));
        }
    }
}

/// A value of the field, in the form that the server is given.
fn sent_for(field: &Field, ty: &Type) -> Option<Json> {
    let scalar = match ty.element().unwrap_or(ty) {
        Type::Bool => json!(true),
        Type::Number if field.whole_numbers => json!(2),
        Type::Number => json!(0.5),
        _ => json!(field.format.and_then(|format| format.examples.last()).unwrap_or(&"2")),
    };
    let plain = match ty {
        Type::List(_) | Type::Set(_) => json!([scalar]),
        Type::Map(_) => json!({"key": scalar}),
        _ => scalar,
    };
    field.codec.iter().try_fold(plain, |plain, codec| codec.encode(plain)).ok()
}

#[tokio::test]
async fn every_declared_path_is_in_the_servers_openapi() {
    let (cluster, listener, provider) =
        (Cluster::shared().unwrap(), Arc::<Listener>::default(), tfkeel_kubernetes::provider());
    let listened = tfkeel_kubernetes::provider().within(Surroundings::default().with_transport(listener.clone()));
    let driver = Driver::new(listened, &json!({"host": "https://127.0.0.1:1", "token": "test"})).unwrap();
    let resources = provider.resources().map(|(name, it)| (name.to_owned(), &it.block));
    let sources = provider.data_sources().map(|(name, it)| (format!("data.{name}"), &it.block));

    let (mut documents, mut faults, mut checked) = (BTreeMap::new(), Vec::new(), 0);
    for (name, block) in resources.chain(sources) {
        let Some(route) = route(&driver, &listener, &name).await else { continue };
        if route.is_empty() {
            faults.push(format!("{name}: its kind is not known; add it to ROUTES"));
            continue;
        }
        let group = route.split('/').take(if route.starts_with("/api/") { 3 } else { 4 }).collect::<Vec<_>>().join("/");
        let document =
            documents.entry(group).or_insert_with_key(|group| cluster.get(&format!("/openapi/v3{group}")).unwrap());
        let operations = &document["paths"][&route];
        let schema = &operations.get("get").unwrap_or(&operations["post"])["responses"]["200"]["content"]["application/json"]
            ["schema"];
        let mut comparison = Comparison { document, checked: 0, faults: Vec::new() };
        let block = block.field("nodes").and_then(|listing| listing.nested()).map_or(block, |node| &node.block);
        comparison.block(block, schema, &name, false);
        faults.extend(comparison.faults);
        checked += comparison.checked;
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(checked > 10_000, "only {checked} paths were checked");
}
