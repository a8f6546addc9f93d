//! The laws as they apply to a data source.

use anyhow::Result;
use tfkeel_sdk::{Json, declare::Law};

use super::bench::Bench;

impl Bench<'_> {
    /// It finds what its examples name, and survives odd arguments and up to `most` spoilt fields of a reply.
    pub(super) async fn look_up(&mut self, most: usize) -> Result<()> {
        let declared = self.declared;
        let (source, sample) = (declared.name.trim_start_matches("data."), self.minimal());
        self.scene()?;
        let config = self.config(&sample).await?;
        let found = self.driver.read_data(source, &config).await;
        self.count(Law::Settles, found.is_ok());
        if let Err(refusal) = found {
            self.broken(Law::Settles, "", &config, format!("the least configuration is refused: {refusal}"));
        }

        self.tap.take();
        _ = self.driver.read_data(source, &config).await;
        let exchanges = self.tap.take();
        for (position, trap) in self.spoilings(&exchanges, most) {
            let context = trap.describe();
            self.tap.set(position, trap);
            let read = self.driver.read_data(source, &config).await;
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
            let read = self.driver.read_data(source, &config).await;
            self.count(Law::AnyConfiguration, read.is_ok());
            self.expect_no_bug(Law::AnyConfiguration, &config, "with an odd value");
        }
        Ok(())
    }
}
