//! A service of widgets and a provider for it, which uses much of the engine, and can be given one flaw.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use tfkeel_azure::{Anonymous, Http, Reply, Request};
use tfkeel_sdk::{
    Provider, Settings,
    prelude::*,
    transport::{Bytes, NoReply, Transport, http, path_segment},
};
use tfkeel_testkit::laws::{Service, World};

#[derive(Default)]
pub struct Shop(pub Mutex<BTreeMap<String, Json>>);

/// Fills in defaults, numbers new ports and drops what is empty, as real services do.
fn complete(mut widget: Json, old: Option<&Json>) -> Json {
    let revision = old.and_then(|old| old["revision"].as_i64()).unwrap_or(0) + 1;
    widget["revision"] = revision.into();
    for (path, default) in
        [("spec.replicas", json!(1)), ("spec.security", json!({})), ("spec.strategy.surge", json!("25%"))]
    {
        if widget.at(path).is_null() {
            widget.put(path, default);
        }
    }
    let ports = widget.at_mut("spec.ports").and_then(Json::as_array_mut).into_iter().flatten();
    for port in ports.filter(|port| port["assigned"].is_null()) {
        port["assigned"] = format!("port-{}", port["name"]).into();
    }
    widget["address"] = format!("{}.test", widget.text("spec.label").unwrap_or("none")).into();
    widget
}

impl World for Shop {
    fn answer(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let (mut widgets, path) = (self.0.lock().unwrap(), request.uri().path().to_owned());
        let mut shown = match request.method().as_str() {
            "PUT" => {
                let widget = complete(serde_json::from_slice(request.body()).unwrap(), widgets.get(&path));
                widgets.insert(path, widget.clone());
                Some(widget)
            }
            "DELETE" => widgets.remove(&path),
            _ => widgets.get(&path).cloned(),
        };
        shown.iter_mut().for_each(|widget| drop(widget.take_at("login.password")));
        let status = if shown.is_some() { 200 } else { 404 };
        Ok(http::Response::builder().status(status).body(json!(shown).to_string().into()).unwrap())
    }

    fn objects(&self) -> usize {
        self.0.lock().unwrap().len()
    }
}

#[async_trait]
impl Transport for Shop {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        self.answer(request)
    }
}

pub struct Shops;

impl Service for Shops {
    fn variables(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    fn world(&self) -> anyhow::Result<Arc<dyn World>> {
        Ok(Arc::new(Shop::default()))
    }
}

fn fields() -> Block {
    let port = Block::new([
        string("name").required(),
        integer("number").between(1, 65535),
        string("protocol").default("TCP").one_of(&["TCP", "UDP"]),
        string("assigned").optional_computed(),
    ]);
    let variable = Block::new([string("name").required(), string("value"), boolean("locked").sent_as(codec::text())]);
    let login = Block::new([string("user").required(), string("password").required().credential()]);
    let spec = [
        string("label"),
        string("zone").replaces(),
        integer("replicas").optional_computed(),
        boolean("public").default(true).sent_as(codec::flag("Enabled", "Disabled")),
        string_list("arguments"),
        string_set("owners").format(&format::UUID).sent_as(codec::each(codec::wrapped("id"))),
        blocks("port", port).at("ports").key(&["name"]),
        blocks("pull_secret", Block::new([string("name").required()])).key(&["name"]).left_out_if_empty(),
        blocks("rule", Block::new([string_list("verbs").required(), string("note")])),
        block_set("variable", variable).key(&["name"]).sent_as(codec::keyed_by("name")),
        block("security", Block::new([boolean("non_root").zero_differs(), string("profile")])),
        block("strategy", Block::new([string("surge").optional_computed(), string("kind")])).optional_computed(),
        block("backup", Block::new([integer("days").default(7)])).switched_by("enabled"),
        block("alarm", Block::new([string("mail").required().at("alarmMail")])).inline(),
        string_map("limits").cleared_when_removed(),
    ];
    let own = [
        string("name").required().replaces(),
        string_map("tags"),
        block("login", login),
        integer("revision").computed().changes_on_update(),
        string("address").computed().follows(&["label"]),
    ];
    Block::new(own).and(under("spec", spec)).formerly("title", "label")
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    PanicsOnOddName,
    PlansBlankForUnknown,
    KeepsRemovedFields,
    NeverReads,
    DropsOnOddReply,
    GivesUpOnLostReply,
    Overwrites,
    LogsBodies,
    LogsHeaders,
    DoesNotEscape,
}

struct Widgets(Flaw);

impl Widgets {
    async fn send(&self, http: &Http, method: &str, name: &str, body: Option<&Json>) -> Result<Reply> {
        let name = if self.0 == Flaw::DoesNotEscape { name.to_owned() } else { path_segment(name)? };
        let request =
            Request::new(method.parse().unwrap(), format!("https://shop.test/widgets/{name}").parse().unwrap());
        if self.0 == Flaw::LogsBodies {
            tracing::trace!("sending {body:?}");
        }
        let request = request.header("authorization", "Basic OnNob3Ata2V5")?;
        if self.0 == Flaw::LogsHeaders {
            tracing::trace!("sending {}", String::from_utf8_lossy(request.headers["authorization"].as_bytes()));
        }
        let request = body.into_iter().fold(request, Request::json).repeatable(self.0 != Flaw::GivesUpOnLostReply);
        let reply = http.send(request, &Anonymous).await?;
        match reply.status.as_u16() {
            200 => Ok(reply),
            404 if method != "PUT" => Ok(reply),
            _ => Err(Error::new("Refused", String::from_utf8_lossy(&reply.body))),
        }
    }

    async fn get(&self, http: &Http, name: &str) -> Result<Option<Json>> {
        match self.send(http, "GET", name, None).await? {
            reply if reply.status == 404 => Ok(None),
            reply if self.0 == Flaw::DropsOnOddReply => Ok(reply.json().ok()),
            reply => reply.json().map(Some),
        }
    }
}

#[async_trait]
impl Lifecycle<Http> for Widgets {
    async fn create(&self, http: &Http, call: &mut Call) -> Result<Json> {
        let name = call.required("name")?.to_owned();
        if self.0 != Flaw::Overwrites && self.get(http, &name).await?.is_some() {
            return Err(Error::new("It exists", "Import it."));
        }
        let written = self.send(http, "PUT", &name, Some(&call.body()?)).await;
        if written.is_ok() || self.0 != Flaw::GivesUpOnLostReply && self.get(http, &name).await?.is_some() {
            call.created(name);
        }
        written?.json()
    }

    async fn read(&self, http: &Http, call: &mut Call) -> Result<Option<Json>> {
        if self.0 == Flaw::NeverReads { call.body().map(Some) } else { self.get(http, call.id()?).await }
    }

    async fn update(&self, http: &Http, call: &mut Call) -> Result<Json> {
        let live = self.get(http, call.id()?).await?.ok_or_else(|| Error::new("It is gone", "Apply again."))?;
        let mut body = call.updated(&live)?;
        if self.0 == Flaw::KeepsRemovedFields && body.at("spec.label").is_null() {
            body.put("spec.label", live.at("spec.label").clone());
        }
        self.send(http, "PUT", call.id()?, Some(&body)).await?.json()
    }

    async fn delete(&self, http: &Http, call: &mut Call) -> Result<()> {
        self.send(http, "DELETE", call.id()?, None).await.map(drop)
    }

    async fn plan(&self, planning: &mut Planning<'_, Http>) -> Result<()> {
        assert!(
            self.0 != Flaw::PanicsOnOddName
                || planning.config.get("name").as_str().is_none_or(|name| name.starts_with(['o', 't']))
        );
        if self.0 == Flaw::PlansBlankForUnknown && planning.config.get("name").is_unknown() {
            planning.planned.set("name", "");
        }
        Ok(())
    }
}

fn widget(flaw: Flaw) -> Resource<Http> {
    Resource::new("A widget.", fields(), Widgets(flaw))
}

/// What a widget lacks: a limit that cannot be lifted again, a URL, and a secret that is not marked as one.
fn gadget() -> Resource<Http> {
    let limit = integer("minutes").replaces_if(|old, new| !old.is_zero() && new.is_zero());
    let fields = Block::new([
        string("name").required().replaces(),
        block("drain", Block::new([limit, string("surge")])),
        string("source").format(&format::HTTP_URL),
        string("api_key").never_returned().format(&format::UUID),
    ]);
    Resource::new("A gadget.", fields, Widgets(Flaw::None))
}

/// `widget` and `gadget` are sound. Each other type is named for the law that it breaks.
pub fn provider() -> Provider<Http> {
    let connect = |settings: Settings| async move { Http::new(&settings.surroundings, "widgets", None) };
    Provider::new("tfkeel/widgets", Block::new([string("region")]), connect)
        .resource("widget", || widget(Flaw::None))
        .resource("gadget", gadget)
        .resource("SecretsInHeaders", || widget(Flaw::LogsHeaders))
        .resource("AnyConfiguration", || widget(Flaw::PanicsOnOddName))
        .resource("Unknowns", || widget(Flaw::PlansBlankForUnknown))
        .resource("Settles", || widget(Flaw::KeepsRemovedFields))
        .resource("Drift", || widget(Flaw::NeverReads))
        .resource("NothingIgnored", || Resource::new("", fields().adjust("zone", Field::unmapped), Widgets(Flaw::None)))
        .resource("SparseReplies", || widget(Flaw::DropsOnOddReply))
        .resource("Faults", || widget(Flaw::GivesUpOnLostReply))
        .resource("NothingStolen", || widget(Flaw::Overwrites))
        .resource("Secrets", || widget(Flaw::LogsBodies))
        .resource("TextStaysText", || widget(Flaw::DoesNotEscape))
        .resource("OldState", || widget(Flaw::None).upgrade(|state| drop(state.take_at("name"))))
}
