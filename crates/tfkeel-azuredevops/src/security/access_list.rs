//! The access list of one token: for each identity, the bits that it is allowed and denied.

use std::collections::BTreeMap;

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::client::{Client, Method, Refusal, Route, malformed};

const LISTS: Route = Route::new("_apis/accesscontrollists", 1);
const ENTRIES: Route = Route::new("_apis/accesscontrolentries", 1);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub allow: i64,
    pub deny: i64,
}

/// New values for the bits that it `covers`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    pub covers: i64,
    pub allow: i64,
    pub deny: i64,
}

impl Change {
    fn applied_to(self, entry: Entry) -> Entry {
        Entry { allow: entry.allow & !self.covers | self.allow, deny: entry.deny & !self.covers | self.deny }
    }
}

pub(crate) struct AccessList {
    namespace: String,
    pub token: String,
}

impl AccessList {
    pub(crate) fn new(namespace: &str, token: String) -> Self {
        Self { namespace: namespace.to_owned(), token }
    }

    /// The entries by identity descriptor: all, or only that of `identity`.
    pub(crate) async fn entries(&self, client: &Client, identity: Option<&str>) -> Result<BTreeMap<String, Entry>> {
        let address = LISTS.fixed()?.join(&self.namespace)?.query("token", &self.token);
        let address = identity.into_iter().fold(address, |address, identity| address.query("descriptors", identity));
        let lacks = |what| malformed(address.path(), what);
        let mut entries = BTreeMap::new();
        for list in client.list(&address).await? {
            // An empty token is no filter, and brings the lists of all tokens.
            if self.token.is_empty() && list.text("token").is_some() {
                continue;
            }
            // What is read here is written back, so a gap must not pass for "nothing is set".
            for (descriptor, entry) in list.at("acesDictionary").as_object().ok_or_else(|| lacks("its entries"))? {
                let bits = |name| entry.at(name).as_i64().ok_or_else(|| lacks("the bits of each entry"));
                entries.insert(descriptor.clone(), Entry { allow: bits("allow")?, deny: bits("deny")? });
            }
        }
        Ok(entries)
    }

    pub(super) async fn entry(&self, client: &Client, identity: &str) -> Result<Entry> {
        let entries = self.entries(client, Some(identity)).await?;
        Ok(entries.into_iter().find(|(other, _)| other.eq_ignore_ascii_case(identity)).unwrap_or_default().1)
    }

    /// Changes an identity's entry. With `merge` the service is asked to add to it, if no bit has to be cleared.
    ///
    /// An entry is written whole, so writes to one list take turns, each until it shows to the next.
    pub(crate) async fn write(
        &self,
        client: &Client,
        identity: &str,
        change: Change,
        merge: bool,
    ) -> Result<(), Refusal> {
        let _turn = client.locks.hold([format!("the access list {} in {}", self.token, self.namespace)]).await?;
        let live = self.entry(client, identity).await?;
        let wanted = change.applied_to(live);
        if wanted == live && change.allow | change.deny == 0 {
            return Ok(());
        }
        let clears = (live.allow | live.deny) & !(wanted.allow | wanted.deny) != 0;
        let entry = json!({"descriptor": identity, "allow": wanted.allow, "deny": wanted.deny});
        let body = json!({"token": self.token, "merge": merge && !clears, "accessControlEntries": [entry]});
        client.send(Method::POST, &ENTRIES.fixed()?.join(&self.namespace)?, &body).await?;
        self.confirm(client, identity, change).await.map_err(Refusal::unreadable)
    }

    async fn confirm(&self, client: &Client, identity: &str, change: Change) -> Result<()> {
        let mut backoff = Backoff::default();
        loop {
            let live = self.entry(client, identity).await?;
            if change.applied_to(live) == live {
                return Ok(());
            }
            backoff.pause(&format!("the permissions to show in the access list {}", self.token)).await?;
        }
    }
}
