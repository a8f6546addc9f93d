//! The law Sparse replies: whatever a reply lacks, nothing panics, is replaced or drops out of the state.

use anyhow::Result;
use tfkeel_sdk::{Json, declare::Law, json};

use super::{
    bench::Bench,
    tap::{Exchange, Trap},
    traffic,
};
use crate::driver::Action;

/// Every way to spoil one reply of `exchanges`, with the reply's position; the ways that spoil a whole body come first.
fn spoilings(exchanges: &[Exchange]) -> [Vec<(usize, Trap)>; 2] {
    let (mut whole, mut partial) = (Vec::new(), Vec::new());
    for (position, exchange) in
        exchanges.iter().enumerate().filter(|(_, exchange)| (200..300).contains(&exchange.status))
    {
        whole.extend(["", "<html><body>Sign in</body></html>", "{}", "[]"].map(|body| (position, Trap::Body(body))));
        let reply: Json = serde_json::from_slice(&exchange.reply).unwrap_or_default();
        traffic::walk(&reply, "", &mut |pointer, json| {
            // The server's bookkeeping is large, and one sample of it is enough.
            let Some(entries) = json.as_object().filter(|_| !pointer.contains("/fieldsV1/")) else { return };
            partial.push((position, Trap::Field(format!("{pointer}/addedLater"), Some(json!({"a": [1]})))));
            for (key, value) in entries {
                let other = if value.is_object() || value.is_array() { json!("text") } else { json!({"a": [1]}) };
                let pointer = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
                partial.extend(
                    [None, Some(Json::Null), Some(other)].map(|value| (position, Trap::Field(pointer.clone(), value))),
                );
            }
        });
    }
    [whole, partial]
}

impl Bench<'_> {
    /// Up to `most` ways to spoil single fields, and all that spoil a whole body.
    pub(super) fn spoilings(&mut self, exchanges: &[Exchange], most: usize) -> Vec<(usize, Trap)> {
        let [whole, mut partial] = spoilings(exchanges);
        self.rng.shuffle(&mut partial);
        whole.into_iter().chain(partial.into_iter().take(most)).collect()
    }

    pub(super) async fn sparse_replies(&mut self, most: usize) -> Result<()> {
        let (sample, mut managed, config) = self.rich(8).await?;
        let of_create = self.tap.take();
        managed.refresh().await?;
        let of_read = self.tap.take();
        for (position, trap) in self.spoilings(&of_read, most) {
            let context = format!(
                "with {} in the reply to {}",
                trap.describe(),
                of_read.get(position).map_or("", |it| it.uri.path())
            );
            let mut copy = managed.clone();
            self.tap.set(position, trap);
            let refreshed = copy.refresh().await;
            self.tap.take();
            self.count(Law::SparseReplies, refreshed.is_ok());
            if !copy.exists() {
                self.broken(Law::SparseReplies, "", &config, format!("{context}, it drops out of the state"));
            } else if let Some(planned) =
                copy.plan(&config).await.ok().filter(|planned| planned.action == Action::Replace)
            {
                let at = planned.replaced_for.first().map(ToString::to_string).unwrap_or_default();
                self.broken(
                    Law::SparseReplies,
                    &at.replace("[0]", ""),
                    &config,
                    format!("{context}, {at} replaces it"),
                );
            }
            self.expect_no_bug(Law::SparseReplies, &config, &context);
        }
        self.clear(managed).await;

        let mut of_writes = self.spoilings(&of_create, most / 8);
        self.rng.shuffle(&mut of_writes);
        for (position, trap) in of_writes.into_iter().take(most / 4) {
            let context = format!("with {} in reply {position} of the create", trap.describe());
            self.scene()?;
            let (config, mut managed) = (self.config(&sample).await?, self.subject());
            let before = self.objects();
            self.tap.set(position, trap);
            let applied = managed.apply(&config).await;
            self.count(Law::SparseReplies, applied.is_ok());
            if self.objects() > before && !managed.exists() {
                self.broken(Law::SparseReplies, "", &config, format!("{context}, it is orphaned: {applied:?}"));
            }
            self.expect_no_bug(Law::SparseReplies, &config, &context);
            self.clear(managed).await;
        }
        Ok(())
    }
}
