//! The stock data source.

use tfkeel_sdk::prelude::*;

use super::{Kind, kind};
use crate::Client;

/// Reads the object that `metadata` names, with all its labels and annotations. A missing one gives nulls.
pub struct ByName(pub Kind);

#[async_trait]
impl Lookup<Client> for ByName {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let path = self.0.collection(call.text("metadata.namespace")).named(call.required("metadata.name")?);
        call.set("id", kind::id(&path));
        Ok(client.get(&path).await?.unwrap_or_default())
    }
}
