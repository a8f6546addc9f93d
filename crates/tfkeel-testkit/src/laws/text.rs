//! The law Text stays text: a name reaches the service as that name or is refused, and makes no other request.

use std::collections::BTreeSet;

use anyhow::Result;
use percent_encoding::percent_decode_str;
use tfkeel_sdk::{Json, Value, declare::Law};

use super::{
    bench::{Bench, Config},
    sample::{self, Sample},
    tap::Exchange,
};

/// Each goes between two marks, so that a request shows whether the text was split.
const INTRUDERS: [&str; 11] = ["/", "/../", "?a=", "#", "%2F", "%", "'", " ", "&a=", "\r\nx-a: ", "\\"];
const OPENING: &str = "qzq";
const CLOSING: &str = "zqz";

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().to_lowercase()
}

/// The segments of a request's path, and the values of its query and headers.
fn parts(exchange: &Exchange) -> Vec<(String, String)> {
    let segments = exchange.uri.path().split('/').map(|segment| (String::new(), decoded(segment)));
    let query = exchange.uri.query().unwrap_or_default().split('&').map(|pair| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (decoded(name), decoded(&value.replace('+', " ")))
    });
    // A token is random text, in which the marks can occur by chance.
    let headers = exchange
        .headers
        .iter()
        .filter(|(name, _)| *name != "authorization")
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).to_lowercase()));
    segments.chain(query).chain(headers).collect()
}

/// What is wrong with how `text` travels in `exchange`, if anything.
fn fault(exchange: &Exchange, text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let is_split = |(name, value): &(String, String)| {
        // A filter's strings are quoted, and a quote in one is doubled.
        let expected = if name == "$filter" { text.replace('\'', "''") } else { text.clone() };
        let is_marked = |part: &str| part.contains(OPENING) || part.contains(CLOSING);
        is_marked(name) || is_marked(value) && !value.contains(&expected) && !decoded(value).contains(&expected)
    };
    let is_astray =
        parts(exchange).iter().any(is_split) || exchange.uri.path().split('/').any(|segment| decoded(segment) == "..");
    is_astray.then(|| format!("{} {}", exchange.method, exchange.uri))
}

fn depths(exchanges: &[Exchange]) -> BTreeSet<usize> {
    exchanges
        .iter()
        .filter(|exchange| exchange.is_write())
        .map(|exchange| exchange.uri.path().split('/').count())
        .collect()
}

impl Bench<'_> {
    /// Everything that is sent to create, read and destroy the type, or to look it up.
    async fn traffic_of(&mut self, config: &Config) -> (bool, Vec<Exchange>) {
        self.tap.take();
        let accepted = match self.declared.is_lookup() {
            true => self.found(config).await.is_ok(),
            false => {
                let mut managed = self.subject();
                let applied = managed.apply(config).await.is_ok();
                _ = managed.refresh().await;
                _ = managed.destroy().await;
                applied
            }
        };
        (accepted, self.tap.take())
    }

    /// Tries the string field at `path`, if its value shows in any URL or header.
    pub(super) async fn text_stays_text(&mut self, path: &str) -> Result<()> {
        let Some(sample) = self.minimal().with(path, 0) else { return Ok(()) };
        self.scene()?;
        let config = self.config(&sample).await?;
        let Some(own) = tfkeel_sdk::Document::text(&config, &sample::located(path)).map(str::to_lowercase) else {
            return Ok(());
        };
        let (_, usual) = self.traffic_of(&config).await;
        let shows = |exchange: &Exchange| {
            decoded(&exchange.uri.to_string()).contains(&own) || parts(exchange).iter().any(|part| part.1 == own)
        };
        if own.len() < 4 || !usual.iter().any(shows) {
            return Ok(());
        }
        // A value that is a path by itself, as an ID or a branch is, may have more segments.
        let intruders = INTRUDERS.into_iter().filter(|intruder| *intruder != "/" || !own.contains('/'));
        for text in intruders.map(|intruder| format!("{OPENING}{intruder}{CLOSING}")).chain(["..".to_owned()]) {
            self.try_text(&sample, path, &text, &depths(&usual)).await?;
        }
        Ok(())
    }

    async fn try_text(
        &mut self,
        sample: &Sample,
        path: &str,
        text: &str,
        usual_depths: &BTreeSet<usize>,
    ) -> Result<()> {
        self.scene()?;
        let value = if text == ".." {
            text.to_owned()
        } else {
            format!("{}{text}", sample.value(path).as_str().unwrap_or_default())
        };
        let config = self.config(&sample.with_exactly(path, value.into())).await?;
        let (_, exchanges) = self.traffic_of(&config).await;
        self.count(Law::TextStaysText, true);
        let elsewhere = || {
            (text == ".." && !depths(&exchanges).is_subset(usual_depths)).then(|| "a write to another route".to_owned())
        };
        if let Some(request) = exchanges.iter().find_map(|exchange| fault(exchange, text)).or_else(elsewhere) {
            self.broken(Law::TextStaysText, path, &config, format!("{text:?} gives {request}"));
        }
        self.expect_no_bug(Law::TextStaysText, &config, text);
        Ok(())
    }

    /// The same for the end of an import's ID, in which a slash may separate parts.
    pub(super) async fn import_text(&mut self) -> Result<()> {
        let (managed, _) = self.recreated(&self.minimal()).await?;
        let id = self
            .declared
            .import_id
            .map_or_else(|| managed.state().text("id").map(str::to_owned), |id| id(managed.state()));
        for intruder in INTRUDERS.into_iter().filter(|intruder| !intruder.contains('/')) {
            let (text, id) = (format!("{OPENING}{intruder}{CLOSING}"), id.clone().unwrap_or_default());
            self.tap.take();
            _ = self.subject().import(&format!("{id}{text}"), Value::Null).await;
            self.count(Law::TextStaysText, true);
            if let Some(request) = self.tap.take().iter().find_map(|exchange| fault(exchange, &text)) {
                self.broken(Law::TextStaysText, "", &Json::Null, format!("the import of {id}{text:?} gives {request}"));
            }
        }
        for id in ["", "/", "..", "../..", "//", ",=", "a/b/c/d/e"] {
            _ = self.subject().import(id, Value::Null).await;
            self.expect_no_bug(Law::TextStaysText, &id.into(), "as an import's ID");
        }
        self.clear(managed).await;
        Ok(())
    }
}
