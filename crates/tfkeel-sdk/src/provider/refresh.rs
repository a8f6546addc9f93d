//! Reading and importing a resource.

use std::time::Duration;

use tfkeel_plugin::{Answer, Instance};

use super::{Provider, contain::contained_async};
use crate::{Call, Error, Json, Resource, Result, Value, engine::read::Reading, private::Notes, timeouts, wait::Limit};

impl<C> Resource<C> {
    /// The state that `document` shows, in the spelling of what `call` holds.
    pub(super) fn observed(&self, document: &Json, call: &Call) -> Value {
        let reading = Reading { omits_empty: self.omits_empty, unconfigured: call.importing, replaces: false };
        reading.block(&self.block, document, &call.values)
    }
}

impl<C: Send + Sync + 'static> Provider<C> {
    pub(super) async fn refresh(&self, resource: &Resource<C>, current: Instance) -> Answer<Instance> {
        let session = self.session();
        let mut call = Call::new(&resource.block, current.state.clone(), Value::Null, Value::Null);
        let notes = Notes::read(&current.private);
        call.retrying = notes.failed;
        let limit =
            Limit::new("read", timeouts::allowed(&current.state, "read", resource.timeouts.read), &session.stop);
        let read = contained_async(limit.run(Duration::ZERO, async {
            let Some(client) = session.connection.client_if_known().await? else {
                call.warnings.extend(session.connection.unrefreshed_warning());
                return Ok(current.clone());
            };
            let Some(document) = resource.lifecycle.read(client, &mut call).await? else {
                return Ok(Instance::default());
            };
            let state = resource.observed(&document, &call);
            let notes = Notes { failed: call.failed, ..notes };
            Ok(Instance {
                identity: resource.identity_of(&state, current.identity.clone()),
                private: notes.write(current.private.clone()),
                state,
            })
        }));
        let (value, error) = read.await.map_or_else(|error| (current, Some(error)), |refreshed| (refreshed, None));
        self.answer(&resource.block, value, error, call)
    }

    pub(super) async fn start_import(&self, resource: &Resource<C>, id: &str, identity: Value) -> Answer<Instance> {
        let session = self.session();
        let mut call = Call::new(&resource.block, Value::Null, Value::Null, Value::Null);
        call.importing = true;
        let import =
            contained_async(Limit::new("read", resource.timeouts.read, &session.stop).run(Duration::ZERO, async {
                let id = import_id(resource, id, &identity)?;
                call.values.set("id", id.as_str());
                let client = session.connection.client().await?;
                resource.lifecycle.import(client, &mut call).await?;
                let document = resource.lifecycle.read(client, &mut call).await?.ok_or_else(|| {
                    Error::new(
                        "Nothing to import",
                        format!("There is no object {id:?}. Check the ID and the provider's settings."),
                    )
                })?;
                let state = resource.observed(&document, &call);
                Ok(Instance { identity: resource.identity_of(&state, Value::Null), private: Vec::new(), state })
            }));
        let (value, error) =
            import.await.map_or_else(|error| (Instance::default(), Some(error)), |imported| (imported, None));
        self.answer(&resource.block, value, error, call)
    }
}

fn import_id<C>(resource: &Resource<C>, id: &str, identity: &Value) -> Result<String> {
    match (resource.no_import, &resource.identity) {
        (Some(reason), _) => Err(Error::new("This type cannot be imported", reason)),
        (None, Some(declared)) if id.is_empty() && !identity.is_null() => (declared.to_id)(identity),
        (None, _) => Ok(id.to_owned()),
    }
}
