//! Carrying out a plan. Whatever happens, the answer holds what exists.

use tfkeel_plugin::{Answer, Change, Instance};

use super::{Provider, contain::contained_async};
use crate::{
    Call, Error, Path, Resource, Result, Value,
    engine::{
        compare::{self, Likeness, Side},
        configured, settle,
    },
    private::Notes,
    timeouts,
    wait::{Limit, WRITE_GRACE},
};

impl<C: Send + Sync + 'static> Provider<C> {
    pub(super) async fn carry_out(&self, resource: &Resource<C>, change: Change) -> Answer<Instance> {
        if change.planned.state.is_null() {
            return self.delete(resource, change).await;
        }
        let Change { prior, planned, mut config } = change;
        let block = &resource.block;
        configured::resolve(block, &mut config, &self.surroundings);
        let applied = Notes { deliberate: configured::deliberate_paths(block, &config), failed: false };
        let mut call = Call::new(block, Value::Null, prior, config);
        call.retrying = Notes::read(&planned.private).failed;

        let (state, private, error) = match contained_async(self.write(resource, &planned.state, &mut call)).await {
            Ok(state) => (state, applied.write(planned.private), None),
            Err(error) if call.exists && call.prior.is_null() => {
                (settle::known(block, &call.values), planned.private, Some(error))
            }
            Err(error) if call.awaiting => {
                let notes = Notes { failed: true, ..Notes::read(&planned.private) };
                (call.prior.clone(), notes.write(planned.private), Some(error))
            }
            Err(error) => (call.prior.clone(), planned.private, Some(error)),
        };
        let identity = resource.identity_of(&state, planned.identity);
        self.answer(block, Instance { state, identity, private }, error, call)
    }

    async fn write(&self, resource: &Resource<C>, planned: &Value, call: &mut Call) -> Result<Value> {
        let (block, creates) = (&resource.block, call.prior.is_null());
        call.values = settle::with_withheld(block, planned, call.config(), &Path::root())?;
        let is_local = !creates
            && !call.retrying
            && !planned.has_unknown()
            && compare::blocks(block, planned, &call.prior, Side::State) == Likeness::Same;
        if is_local {
            return Ok(planned.clone());
        }

        let session = self.session();
        let (operation, default) =
            if creates { ("create", resource.timeouts.create) } else { ("update", resource.timeouts.update) };
        let limit = Limit::new(operation, timeouts::allowed(&call.values, operation, default), &session.stop);
        let document = limit.run(WRITE_GRACE, async {
            let client = session.connection.client().await?;
            if creates {
                resource.lifecycle.create(client, call).await
            } else {
                resource.lifecycle.update(client, call).await
            }
        });
        let document = document.await?;
        if creates && !call.exists {
            return Err(Error::new(
                "Internal error",
                "The object was made, but its ID was not recorded. Please report this.",
            ));
        }
        Ok(settle::fill(block, planned, &resource.observed(&document, call)))
    }

    async fn delete(&self, resource: &Resource<C>, change: Change) -> Answer<Instance> {
        let session = self.session();
        let mut call = Call::new(&resource.block, change.prior.clone(), Value::Null, Value::Null);
        let limit =
            Limit::new("delete", timeouts::allowed(&change.prior, "delete", resource.timeouts.delete), &session.stop);
        let deleted = limit
            .run(WRITE_GRACE, async { resource.lifecycle.delete(session.connection.client().await?, &mut call).await });
        match contained_async(deleted).await {
            Ok(()) => self.answer(&resource.block, Instance::default(), None, call),
            Err(error) => {
                let identity = resource.identity_of(&change.prior, change.planned.identity);
                self.answer(
                    &resource.block,
                    Instance { state: change.prior, identity, private: change.planned.private },
                    Some(error),
                    call,
                )
            }
        }
    }
}
