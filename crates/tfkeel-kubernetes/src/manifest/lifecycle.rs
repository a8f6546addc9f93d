//! Writing, reading and deleting a manifest's object.

use std::time::Duration;

use http::StatusCode;
use tfkeel_sdk::{prelude::*, wait::Backoff};

use super::{
    address::Address,
    body, computed, drift,
    field_path::FieldPath,
    forecast, kinds, plan,
    resource::{computed_paths, manager},
    sensitive, shape, wait,
};
use crate::{
    client::{ApiPath, Client, Failure, Manager, ServedKind},
    shared::ownership,
    typed,
};

/// How long a custom kind may take to be served, unless `timeouts` says.
const KIND_PATIENCE: Duration = Duration::from_secs(30);
/// How long a schema may lag behind its definition, or an endpoint or namespace behind its creation.
const LAG: Duration = Duration::from_secs(5);

pub(super) struct ServerSideApply;

#[async_trait]
impl Lifecycle<Client> for ServerSideApply {
    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        plan::plan(planning).await
    }

    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let created = create(client, call).await;
        created.map(|()| Json::Null).map_err(|error| sensitive::hide(error, call.values()))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let updated = update(client, call).await;
        updated.map(|()| Json::Null).map_err(|error| sensitive::hide(error, call.values()))
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let address = Address::of_state(call.values())?;
        let Some(kind) = locate(client, &address).await? else { return Ok(None) };
        let Some(live) = client.get(&address.path(&kind)).await? else { return Ok(None) };
        if call.is_retry() && !wait::is_ready(&live, kind.shape(), call.values()) {
            call.mark_failed();
        }
        // In another version its fields may be others, so all that is learnt is that it exists.
        if live.text("apiVersion").is_none_or(|version| version == address.api_version) {
            call.set("manifest", drift::manifest_as_found(call.values(), &live, kind.shape()));
            call.set("object", observed(live, &address, &kind, call.values()));
        }
        Ok(Some(Json::Null))
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let address = Address::parse(call.id()?)?;
        let kind = kinds::require(client, &address.api_version, &address.kind).await?;
        let namespace = address.path(&kind).namespace().map(str::to_owned);
        call.set("object", Value::from_json(&Address { namespace, ..address }.to_json()));
        Ok(())
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let address = Address::of_state(call.values())?;
        let Some(kind) = locate(client, &address).await? else { return Ok(()) };
        let path = address.path(&kind);
        let deleted = async {
            let existed = client.delete(&path, &json!({"propagationPolicy": "Background"})).await?;
            if existed { client.wait_until_gone(&path).await } else { Ok(()) }
        };
        let Err(error) = deleted.await else { return Ok(()) };
        // Its definition may have been deleted meanwhile, and with it every object.
        client.forget_group(address.group());
        if matches!(locate(client, &address).await, Ok(None)) { Ok(()) } else { Err(error) }
    }
}

/// The kind in the object's version, or else in any; `None` if the cluster no longer has it.
async fn locate(client: &Client, address: &Address) -> Result<Option<ServedKind>> {
    Ok(match kinds::find(client, &address.api_version, &address.kind).await? {
        Some(kind) => Some(kind),
        None => kinds::find_elsewhere(client, &address.api_version, &address.kind).await?.map(|(_, kind)| kind),
    })
}

fn observed(mut live: Json, address: &Address, kind: &ServedKind, values: &Value) -> Value {
    // The state must go on naming the object, whatever a reply lacks.
    let named = address.to_json();
    for path in super::address::NAMING.into_iter().filter(|path| !named.at(path).is_null()) {
        live.put(path, named.at(path).clone());
    }
    sensitive::blank(&mut live, &sensitive::paths(values));
    shape::managed(live, kind.shape())
}

async fn create(client: &Client, call: &mut Call) -> Result<()> {
    let write = Write::prepare(client, call, "timeouts.create").await?;
    let exists = write.exists().await?;
    if exists && !call.flag("adopt_existing") {
        return Err(already_exists(&write.address));
    }
    let manager = manager(call.values());
    match write.send(Manager { force: manager.force || exists, ..manager }).await {
        Ok(live) => {
            call.created("");
            write.finish(call, live).await
        }
        Err(failure) => {
            if failure.may_have_applied
                && !exists
                && let Ok(Some(live)) = client.get_after_write(&write.path).await
                && (ownership::fields_of(&live, manager.name).is_some() || write.is_only_a_name())
            {
                call.created("");
                return write.finish(call, live).await;
            }
            Err(explained(failure, &write.address))
        }
    }
}

async fn update(client: &Client, call: &mut Call) -> Result<()> {
    let (mut write, held) = (Write::prepare(client, call, "timeouts.update").await?, Address::of_state(call.prior())?);
    if !write.address.is_same_object(&held) {
        return Err(plan::another_object(&held, &write.address));
    }
    write.keep_computed(call).await?;
    let live = write.send(manager(call.values())).await.map_err(|failure| explained(failure, &write.address))?;
    call.mark_awaiting();
    write.finish(call, live).await
}

/// An apply that is ready to be sent.
struct Write<'a> {
    client: &'a Client,
    address: Address,
    kind: ServedKind,
    path: ApiPath,
    body: Json,
}

impl<'a> Write<'a> {
    /// Waits for a custom kind to be served with a schema that the manifest fits: its definition may be moments old.
    async fn prepare(client: &'a Client, call: &Call, timeout: &str) -> Result<Self> {
        let manifest = call.values().get("manifest");
        let address = Address::of(manifest).ok_or_else(|| {
            Error::new("Invalid manifest", "It needs an apiVersion, a kind and a metadata.name.").at("manifest")
        })?;
        let is_settled = kinds::is_built_in(&address.api_version);
        let kind_patience = call.text(timeout).and_then(format::duration).unwrap_or(KIND_PATIENCE);
        let (mut backoff, mut lag) = (Backoff::default(), None);
        loop {
            let Some(kind) = kinds::find(client, &address.api_version, &address.kind).await? else {
                let absence = kinds::absence(client, &address.api_version, &address.kind).await?;
                if is_settled || backoff.elapsed() > kind_patience {
                    let detail =
                        format!("{absence} If its definition is in this configuration, add `depends_on` for it.");
                    return Err(Error::new("No such kind", detail).at("manifest"));
                }
                backoff.pause(&format!("a definition ({absence})")).await?;
                client.forget_group(address.group());
                continue;
            };
            let lag = lag.get_or_insert_with(Backoff::default);
            let is_final = is_settled || lag.elapsed() > LAG;
            match body::build(manifest, &kind) {
                Ok(body) if is_final || kind.schema.is_some() => {
                    return Ok(Self { client, path: address.path(&kind), address, kind, body });
                }
                Err(problems) if is_final => {
                    return Err(Error::new("The manifest does not fit its kind", problems.join("\n")).at("manifest"));
                }
                _ => lag.pause(&format!("the schema of {}", address.kind)).await?,
            }
            client.forget_group(address.group());
        }
    }

    async fn exists(&self) -> Result<bool> {
        Ok(despite_lag(|| self.client.get(&self.path)).await?.is_some())
    }

    /// The server records no manager for an apply that sets nothing, such as that of a bare namespace.
    fn is_only_a_name(&self) -> bool {
        typed::holds(&self.address.to_json(), &self.body)
    }

    async fn keep_computed(&mut self, call: &Call) -> Result<()> {
        let (paths, former) = (computed_paths(call.values()), call.prior().get("manifest"));
        if paths.iter().any(|path| !path.find(&mut self.body).is_empty())
            && let Ok(former) = body::build(former, &self.kind)
            && let Some(live) = self.client.get(&self.path).await?
        {
            computed::keep_live(&mut self.body, &former, &live, &paths, &FieldPath::default());
        }
        Ok(())
    }

    async fn send(&self, manager: Manager<'_>) -> Result<Json, Failure> {
        let applied = despite_lag(|| self.client.apply(&self.path, &self.body, manager)).await;
        if self.address.kind == "CustomResourceDefinition"
            && let Some(group) = self.body.text("spec.group")
        {
            self.client.forget_group(group);
        }
        applied
    }

    /// Records the object before the wait, so that a wait that fails leaves a whole state, and again after it.
    async fn finish(&self, call: &mut Call, live: Json) -> Result<()> {
        let planned = call.values().get("object").clone();
        let record = |call: &mut Call, live| {
            call.set(
                "object",
                forecast::fulfilled(&planned, &observed(live, &self.address, &self.kind, call.values())),
            );
        };
        record(call, live.clone());
        match wait::until_ready(self.client, &self.path, self.kind.shape(), call.values()).await {
            Err(error) if call.flag("wait.rollout") => {
                return Err(typed::explained(self.client, &self.path, live, error).await);
            }
            ready => ready?.into_iter().for_each(|ready| record(call, ready)),
        }
        Ok(())
    }
}

/// Tries again while the answer is 404: one of several API servers may not yet know a new kind or namespace.
async fn despite_lag<T, F: Future<Output = Result<T, Failure>>>(request: impl Fn() -> F) -> Result<T, Failure> {
    let mut backoff = Backoff::default();
    loop {
        match request().await {
            Err(failure)
                if failure.code == Some(StatusCode::NOT_FOUND)
                    && !failure.may_have_applied
                    && backoff.elapsed() < LAG =>
            {
                backoff.pause(&format!("the cluster ({})", failure.message())).await?;
            }
            outcome => return outcome,
        }
    }
}

fn already_exists(address: &Address) -> Error {
    let detail = format!(
        "{address} was not made by this resource. To manage it here, set `adopt_existing = true`, or import it:\n\n  \
         import {{\n    to = kubernetes_manifest.NAME\n    id = {:?}\n  }}",
        address.import_id()
    );
    Error::new("The object already exists", detail)
}

fn explained(failure: Failure, address: &Address) -> Error {
    let conflicts = failure
        .status
        .items("details.causes")
        .iter()
        .filter(|cause| cause.text("reason") == Some("FieldManagerConflict"));
    let conflicts: Vec<_> = conflicts
        .filter_map(|cause| {
            Some(format!("  {}: {}", cause.text("field")?.trim_start_matches('.'), cause.text("message")?))
        })
        .collect();
    if conflicts.is_empty() {
        return failure.into();
    }
    let detail = format!(
        "Another field manager has set these fields of {address} to something else:\n\n{}\n\nRemove them from the \
         manifest to leave them to it, or take them over with `field_manager {{ force_conflicts = true }}`.",
        conflicts.join("\n")
    );
    Error::new("Field manager conflict", detail).at("manifest")
}
