//! Planning a resource: the engine's plan, then the lifecycle's amendments.

use std::time::Duration;

use tfkeel_plugin::{Answer, Instance, Plan};

use super::Provider;
use crate::{
    Diagnostic, Error, Planning, Resource, Result, Value, contract,
    engine::{
        compare::{self, Likeness, Side},
        configured, plan, replace,
    },
    private::Notes,
    wait::Limit,
};

impl<C: Send + Sync + 'static> Provider<C> {
    pub(super) async fn make_plan(
        &self,
        resource: &Resource<C>,
        prior: Instance,
        config: &mut Value,
    ) -> Result<Answer<Plan>> {
        if config.is_null() {
            return Ok(Ok(Plan {
                planned: Instance { private: prior.private, ..Instance::default() },
                ..Plan::default()
            })
            .into());
        }
        let (block, exists) = (&resource.block, !prior.state.is_null());
        configured::drop_overruled(block, config);
        configured::resolve(block, config, &self.surroundings);
        let config = &*config;
        let notes = if exists { Notes::read(&prior.private) } else { Notes::default() };

        let mut planned = plan::plan(block, config, &prior.state, &notes.deliberate);
        let requires_replace =
            if exists { replace::required(block, config, &planned, &prior.state) } else { Vec::new() };
        if !exists || notes.failed || compare::blocks(block, &planned, &prior.state, Side::State) != Likeness::Same {
            plan::loosen(block, config, &mut planned, &prior.state);
        }
        if cfg!(debug_assertions)
            && let Some(departure) =
                contract::departures(block, config, &planned).iter().find(|found| found.exception.is_none())
        {
            return Err(Error::new(
                "Internal error",
                format!("The plan breaks Terraform's rules at {}.", departure.path),
            ));
        }

        let mut warnings = Vec::new();
        if notes.failed {
            // Terraform applies only what differs, and nothing else can depend on this.
            planned.set("timeouts", with_unknown_update(resource, planned.get("timeouts")));
            let detail =
                "This object has failed, or did not become ready after its last update, so the apply will try again.";
            warnings.push(Diagnostic::warning("A failed object will be updated", detail));
        }
        let session = self.session();
        let mut planning = Planning {
            config,
            prior: &prior.state,
            planned,
            requires_replace,
            warnings,
            connection: &session.connection,
        };
        Limit::new("read", resource.timeouts.read, &session.stop)
            .run(Duration::ZERO, resource.lifecycle.plan(&mut planning))
            .await?;

        let Planning { planned, requires_replace, mut warnings, .. } = planning;
        warnings.extend(resource.replacing_loses.and_then(|loss| replacement_warning(&requires_replace, loss)));
        let identity = if exists { prior.identity } else { Value::Null };
        let planned = Instance { state: planned, identity, private: notes.write(prior.private) };
        Ok(Answer { value: Plan { planned, requires_replace }, diagnostics: warnings })
    }
}

fn replacement_warning(causes: &[crate::Path], loss: &str) -> Option<Diagnostic> {
    let names: Vec<String> = causes.iter().map(|path| format!("`{path}`")).collect();
    let detail = format!(
        "A change of {} cannot be made in place, so the object will be deleted and made again. It will lose {loss}.",
        names.join(" and ")
    );
    Some(Diagnostic::warning("This plan replaces an object that holds data", detail).at(causes.first()?.clone()))
}

fn with_unknown_update<C>(resource: &Resource<C>, timeouts: &Value) -> Value {
    let Some(nested) = resource.block.field("timeouts").and_then(|field| field.nested()) else {
        return timeouts.clone();
    };
    let limit = |name| if name == "update" { Value::Unknown } else { timeouts.at(name).clone() };
    if timeouts.is_unknown() {
        Value::Unknown
    } else {
        nested.holding(vec![nested.block.build(|field| limit(field.name))])
    }
}
