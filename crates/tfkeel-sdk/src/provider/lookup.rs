//! Data sources and ephemeral resources.

use std::time::Duration;

use tfkeel_plugin::{Answer, Opened};

use super::{Provider, contain::contained_async};
use crate::{
    Block, Call, DataSource, Ephemeral, Json, Result, Timeouts, Value,
    engine::{configured, read::Reading, settle},
    timeouts,
    wait::{Limit, WRITE_GRACE},
};

const FRESH: Reading = Reading { omits_empty: false, unconfigured: true, replaces: false };

impl<C: Send + Sync + 'static> Provider<C> {
    fn lookup_call(&self, block: &Block, config: &Value) -> Call {
        let mut values = config.clone();
        configured::resolve(block, &mut values, &self.surroundings);
        configured::fill_defaults(block, &mut values);
        Call::new(block, values, Value::Null, config.clone())
    }

    pub(super) async fn look_up(&self, source: &DataSource<C>, config: Value) -> Answer<Value> {
        let session = self.session();
        let mut call = self.lookup_call(&source.block, &config);
        let limit = Limit::new("read", timeouts::allowed(&config, "read", source.timeout), &session.stop);
        let read = contained_async(limit.run(Duration::ZERO, async {
            let document = source.lookup.read(session.connection.client().await?, &mut call).await?;
            Ok(if document.is_null() {
                call.values.clone()
            } else {
                FRESH.block(&source.block, &document, &call.values)
            })
        }));
        let (value, error) = read.await.map_or_else(|error| (Value::Null, Some(error)), |state| (state, None));
        self.answer(&source.block, value, error, call)
    }

    pub(super) async fn open_lease(&self, ephemeral: &Ephemeral<C>, config: Value) -> Answer<Opened> {
        let (session, block) = (self.session(), &ephemeral.block);
        let mut call = self.lookup_call(block, &config);
        let open =
            contained_async(Limit::new("create", Timeouts::default().create, &session.stop).run(WRITE_GRACE, async {
                let open = left_open(block, &config);
                // Unlike a data source, it may be unknown during a plan.
                let Some(client) = session.connection.client_if_known().await? else {
                    return Ok(Opened { result: open, ..Opened::default() });
                };
                let mut handle = Json::Null;
                let document = ephemeral.lease.open(client, &mut call, &mut handle).await?;
                let result = settle::fill(block, &open, &FRESH.block(block, &document, &call.values));
                Ok(Opened {
                    result,
                    renew_at: ephemeral.lease.renew_at(&handle),
                    private: handle.to_string().into_bytes(),
                })
            }));
        let (value, error) = open.await.map_or_else(|error| (Opened::default(), Some(error)), |opened| (opened, None));
        self.answer(block, value, error, call)
    }

    pub(super) async fn renew_lease(&self, ephemeral: &Ephemeral<C>, private: &[u8]) -> Result<Opened> {
        let session = self.session();
        let mut handle: Json = serde_json::from_slice(private).unwrap_or_default();
        let limit = Limit::new("update", Timeouts::default().update, &session.stop);
        limit
            .run(WRITE_GRACE, async { ephemeral.lease.renew(session.connection.client().await?, &mut handle).await })
            .await?;
        Ok(Opened {
            result: Value::Null,
            renew_at: ephemeral.lease.renew_at(&handle),
            private: handle.to_string().into_bytes(),
        })
    }

    pub(super) async fn close_lease(&self, ephemeral: &Ephemeral<C>, private: &[u8]) -> Result<()> {
        let session = self.session();
        let Ok(handle) = serde_json::from_slice::<Json>(private) else { return Ok(()) };
        // A lease is closed after Ctrl-C too.
        let limit = Limit::new("delete", Timeouts::default().delete, &Default::default());
        limit.run(WRITE_GRACE, async { ephemeral.lease.close(session.connection.client().await?, &handle).await }).await
    }
}

/// `config`, with an unknown for each computed attribute that it does not set.
fn left_open(block: &Block, config: &Value) -> Value {
    block.build(|field| match (field.nested(), config.get(field.name)) {
        (_, Value::Null) if field.is_computed() => Value::Unknown,
        (Some(nested), value) if !nested.elements(value).is_empty() => {
            nested.holding(nested.elements(value).iter().map(|element| left_open(&nested.block, element)).collect())
        }
        (_, value) => value.clone(),
    })
}
