//! The law Secrets: no message, log line, ID or private data holds one, whatever goes wrong.

use std::{
    fmt::{self, Write as _},
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use tfkeel_sdk::{Block, Document, Json, Value, declare::Law};
use tracing::{Event, Subscriber, field::Field, subscriber::DefaultGuard};
use tracing_subscriber::{Layer, layer::Context, prelude::*};

use super::{
    bench::Bench,
    faults::Step,
    sample,
    tap::{Exchange, Trap},
    traffic,
};

/// Shorter text could be in a message by chance.
const SHORTEST_MARKER: usize = 6;

/// Every log line of every level.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<String>>);

impl Log {
    /// Collects this thread's lines for as long as the guard lives.
    fn start() -> (Self, DefaultGuard) {
        let log = Self::default();
        (log.clone(), tracing::subscriber::set_default(tracing_subscriber::registry().with(log)))
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<S: Subscriber> Layer<S> for Log {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut text = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        event.record(&mut |_: &Field, value: &dyn fmt::Debug| _ = writeln!(text, "{value:?}"));
    }
}

/// The credential that a request bears, which is in no setting if it was issued or encoded on the way.
fn proof_in(exchange: &Exchange) -> Option<String> {
    let proof = exchange.headers.get("authorization")?.to_str().ok()?.rsplit(' ').next()?;
    (proof.len() >= SHORTEST_MARKER).then(|| proof.to_owned())
}

/// The values of the sensitive leaves in `value`.
fn gather_secrets(block: &Block, value: &Value, secrets: &mut Vec<Json>) {
    for field in &block.fields {
        let value = value.get(field.name);
        match field.nested() {
            Some(nested) => nested.elements(value).iter().for_each(|it| gather_secrets(&nested.block, it, secrets)),
            None => secrets.extend(field.is_secret().then(|| value.to_json())),
        }
    }
}

impl Bench<'_> {
    /// Tries the sensitive field at `path`; if that is empty, only the provider's own credentials.
    pub(super) async fn secrets(&mut self, path: &str) -> Result<()> {
        let (log, _logging) = Log::start();
        let first = self.minimal().with(path, 0).unwrap_or_else(|| self.minimal());
        let second = first.with(path, 1).unwrap_or_else(|| first.clone());
        // Nothing ignored reports a field that no create accepts.
        let Ok((managed, _)) = self.created(&first).await? else { return Ok(()) };
        self.clear(managed).await;

        for step in [Step::Create, Step::Update, Step::Delete] {
            let mut traps = vec![None];
            let mut is_first = true;
            while let Some(trap) = traps.pop() {
                let mut stage = self.stage(step, &first, &second).await?;
                let mut markers = self.markers(&[self.filled_in(&first, path), self.filled_in(&second, path)]);
                trap.into_iter().for_each(|(position, trap)| self.tap.set(position, trap));
                _ = stage.run().await;
                _ = stage.managed.refresh().await;
                let exchanges = self.tap.take();
                markers.extend(exchanges.iter().filter_map(proof_in));
                let requests = exchanges.len().min(12);
                if std::mem::take(&mut is_first) {
                    let at = |position| {
                        [Trap::Echo, Trap::Body("<html>"), Trap::Silence(false)].map(|trap| Some((position, trap)))
                    };
                    traps.extend((0..requests).flat_map(at));
                }
                let places = [
                    ("a message", self.messages()),
                    ("the log", log.take()),
                    ("the ID", format!("{:?}{:?}", stage.managed.state().get("id"), stage.managed.instance.identity)),
                    ("the private data", String::from_utf8_lossy(&stage.managed.instance.private).into_owned()),
                ];
                self.expect_hidden(&markers, &places, path, &stage.config);
                self.clear(stage.managed).await;
            }
        }
        self.invalid_secret(path).await
    }

    /// What a lookup finds shows nowhere either, also when a reply that holds it cannot be understood.
    pub(super) async fn secrets_of_lookup(&mut self) -> Result<()> {
        const SPOILT_FIELDS: usize = 24;
        let (log, _logging) = Log::start();
        self.scene()?;
        let config = self.config(&self.minimal()).await?;
        self.tap.take();
        let found = self.found(&config).await?;
        let mut secrets = Vec::new();
        gather_secrets(&self.declared.block, &found, &mut secrets);
        let (mut markers, exchanges) = (self.markers(&secrets), self.tap.take());
        // A kubeconfig's address or an account's name is no secret where the request names it.
        markers.retain(|marker| !exchanges.iter().any(|it| it.uri.to_string().contains(marker)));
        let echoes = (0..exchanges.len()).map(|position| (position, Trap::Echo));
        for (position, trap) in self.spoilings(&exchanges, SPOILT_FIELDS).into_iter().chain(echoes) {
            self.tap.set(position, trap);
            let id = self.found(&config).await.map(|found| format!("{:?}", found.get("id"))).unwrap_or_default();
            let places = [("a message", self.messages()), ("the log", log.take()), ("the ID", id)];
            self.expect_hidden(&markers, &places, "", &config);
        }
        Ok(())
    }

    fn messages(&self) -> String {
        self.driver.take_diagnostics().iter().map(ToString::to_string).collect()
    }

    fn expect_hidden(&mut self, markers: &[String], places: &[(&str, String)], path: &str, config: &Json) {
        self.count(Law::Secrets, !markers.is_empty());
        if let Some((place, text)) = places.iter().find(|(_, text)| markers.iter().any(|it| text.contains(it))) {
            self.broken(Law::Secrets, path, config, format!("{place} shows a secret: {text}"));
        }
    }

    /// A value that validation refuses is not quoted either.
    async fn invalid_secret(&mut self, path: &str) -> Result<()> {
        const MARKER: &str = "{[ not what it should be: 7c1f9e2b";
        let Some(valid) = self.minimal().with(path, 0) else { return Ok(()) };
        let invalid = match valid.value(path) {
            Json::String(_) => MARKER.into(),
            Json::Object(_) => tfkeel_sdk::json!({"key": MARKER}),
            _ => return Ok(()),
        };
        let config = self.config(&valid.with_exactly(path, invalid)).await?;
        _ = self.subject().plan(&config).await;
        self.count(Law::Secrets, true);
        if let Some(shown) = self.driver.take_diagnostics().iter().find(|heard| heard.to_string().contains("7c1f9e2b"))
        {
            self.broken(Law::Secrets, path, &config, format!("a message quotes the invalid value: {shown}"));
        }
        Ok(())
    }

    fn filled_in(&self, sample: &sample::Sample, path: &str) -> Json {
        let value = if path.is_empty() { &Json::Null } else { sample.value(path) };
        value.to_string().replace("${n}", &self.token).parse().unwrap_or_default()
    }

    /// The texts in `values`, and the provider's credentials, plain and in base64.
    fn markers(&self, values: &[Json]) -> Vec<String> {
        let is_credential = |name: &str| name.ends_with("SECRET") || name.ends_with("TOKEN");
        let mut markers: Vec<String> = self
            .service
            .variables()
            .into_iter()
            .filter(|(name, _)| is_credential(name))
            .map(|(_, value)| value)
            .collect();
        markers.extend(self.service.settings().text("token").map(str::to_owned));
        for value in values {
            traffic::walk(value, "", &mut |_, json| markers.extend(json.as_str().map(str::to_owned)));
        }
        markers.retain(|marker| marker.len() >= SHORTEST_MARKER);
        markers.iter().flat_map(|marker| [marker.clone(), STANDARD.encode(marker)]).collect()
    }
}
