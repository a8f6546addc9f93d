//! Requests and replies in a form that can be compared from one scene to another.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use regex::{Captures, Regex};
use tfkeel_sdk::{Json, Value};

use super::{bench::Bench, tap::Exchange};

static UUID: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").ok());
static TIME: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(\d{4}-\d\d-\d\d)T[\d:.]+Z").ok());
/// Shorter text could be part of anything.
const SHORTEST_REFERENCE: usize = 6;

/// Every scalar, by its request's route and its JSON pointer.
pub(super) type Leaves = BTreeMap<(String, String), Json>;

/// Calls `visit` with the JSON pointer of `json` and of everything in it.
pub(super) fn walk(json: &Json, pointer: &str, visit: &mut dyn FnMut(&str, &Json)) {
    visit(pointer, json);
    match json {
        Json::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| walk(item, &format!("{pointer}/{index}"), visit))
        }
        Json::Object(entries) => {
            entries.iter().for_each(|(key, item)| {
                walk(item, &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), visit)
            });
        }
        _ => {}
    }
}

/// The keys at which `a` and `b` differ.
pub(super) fn differences(a: &Leaves, b: &Leaves) -> BTreeSet<(String, String)> {
    a.keys().chain(b.keys()).filter(|key| a.get(key) != b.get(key)).cloned().collect()
}

/// Whether a leaf is absent, null, `""`, `0`, `false` or empty.
pub(super) fn is_blank(leaf: Option<&Json>) -> bool {
    leaf.is_none_or(|leaf| Value::from_json(leaf).is_zero())
}

impl Bench<'_> {
    /// `text` with placeholders for what differs between scenes: names, and IDs and times that no configuration gave.
    fn generalised(&self, text: &str, config: &str) -> String {
        let mut referred: Vec<(&String, &String)> =
            self.referred.iter().filter(|(_, value)| value.len() >= SHORTEST_REFERENCE).collect();
        referred.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let text = referred
            .into_iter()
            .fold(text.replace(&self.token, "${n}"), |text, (reference, value)| text.replace(value, reference));
        let chosen = |found: &Captures<'_>| {
            found.get(0).map(|id| id.as_str()).filter(|id| config.contains(id)).unwrap_or("${uuid}").to_owned()
        };
        let text = UUID.as_ref().map_or(text.clone(), |uuid| uuid.replace_all(&text, chosen).into_owned());
        // A configured time may be sent in another spelling, so it is known by its date.
        let dated = |found: &Captures<'_>| {
            let (time, [date]) = found.extract();
            if config.contains(date) { time } else { "${time}" }.to_owned()
        };
        TIME.as_ref().map_or(text.clone(), |time| time.replace_all(&text, dated).into_owned())
    }

    fn leaves<'e>(&self, messages: impl Iterator<Item = (String, &'e [u8])>, config: &Json) -> Leaves {
        let (mut leaves, config) = (Leaves::new(), config.to_string());
        for (route, body) in messages {
            let (route, body) =
                (self.generalised(&route, &config), self.generalised(&String::from_utf8_lossy(body), &config));
            walk(&body.parse().unwrap_or(Json::String(body)), "", &mut |pointer, json| {
                if json.as_object().is_none_or(|it| it.is_empty()) && json.as_array().is_none_or(Vec::is_empty) {
                    leaves.insert((route.clone(), pointer.to_owned()), json.clone());
                }
            });
        }
        leaves
    }

    /// All that the provider said in `exchanges`, but for polls.
    pub(super) fn sent(&self, exchanges: &[Exchange], config: &Json) -> Leaves {
        let last_write = exchanges.iter().rposition(Exchange::is_write).map_or(0, |position| position + 1);
        let told = exchanges.iter().take(last_write).filter(|exchange| !exchange.is_sign_in());
        let route = |exchange: &Exchange| {
            let own = exchange.headers.iter().filter(|(name, _)| {
                name.as_str().starts_with("x-ms-")
                    && !name.as_str().contains("date")
                    && !name.as_str().contains("request-id")
            });
            format!("{} {} {:?}", exchange.method, exchange.uri, own.collect::<Vec<_>>())
        };
        self.leaves(told.map(|exchange| (route(exchange), &*exchange.body)), config)
    }

    /// What the service holds, as the replies in `exchanges` show it.
    pub(super) fn held(&self, exchanges: &[Exchange], config: &Json) -> Leaves {
        let reads = exchanges.iter().filter(|exchange| exchange.status == 200 && !exchange.is_sign_in());
        let without_bookkeeping = |exchange: &Exchange| match serde_json::from_slice::<Json>(&exchange.reply) {
            Ok(reply) => self.service.as_told(reply).into(),
            Err(_) => exchange.reply.clone(),
        };
        let replies: Vec<_> = reads.map(|exchange| (exchange.uri.path(), without_bookkeeping(exchange))).collect();
        self.leaves(replies.iter().map(|(path, reply)| ((*path).to_owned(), &**reply)), config)
    }
}
