//! The laws as they apply to a data source or an ephemeral resource.

use anyhow::Result;
use tfkeel_sdk::{Json, Value, declare::Law};

use super::bench::{Bench, Config};
use crate::driver::Refusal;

impl Bench<'_> {
    /// Reads or opens the type under test.
    pub(super) async fn found(&self, config: &Config) -> Result<Value, Refusal> {
        match self.declared.name.split_once('.') {
            Some(("ephemeral", name)) => self.driver.open(name, config).await,
            _ => self.driver.read_data(self.declared.name.trim_start_matches("data."), config).await,
        }
    }

    /// It finds what its examples name, and survives odd arguments and up to `most` spoilt fields of a reply.
    pub(super) async fn look_up(&mut self, most: usize) -> Result<()> {
        let declared = self.declared;
        let sample = self.minimal();
        self.scene()?;
        let config = self.config(&sample).await?;
        let found = self.found(&config).await;
        self.count(Law::Settles, found.is_ok());
        if let Err(refusal) = found {
            self.broken(Law::Settles, "", &config, format!("the least configuration is refused: {refusal}"));
        }

        self.tap.take();
        _ = self.found(&config).await;
        let exchanges = self.tap.take();
        for (position, trap) in self.spoilings(&exchanges, most) {
            let context = trap.describe();
            self.tap.set(position, trap);
            let read = self.found(&config).await;
            self.count(Law::SparseReplies, read.is_ok());
            self.expect_no_bug(Law::SparseReplies, &config, &context);
        }
        self.tap.take();

        for (path, odd) in declared
            .paths
            .iter()
            .flat_map(|path| [Json::Null, "".into(), "\u{4e16}".into(), (-1).into()].map(|odd| (path, odd)))
        {
            let config = self.config(&sample.with_exactly(path, odd)).await?;
            let read = self.found(&config).await;
            self.count(Law::AnyConfiguration, read.is_ok());
            self.expect_no_bug(Law::AnyConfiguration, &config, "with an odd value");
        }
        Ok(())
    }
}
