//! The stock lifecycle of a typed resource.

use tfkeel_sdk::{merge_patch, prelude::*, wait::Backoff};

use super::{Conduct, Kind, create, diagnosis};
use crate::{Client, client::ApiPath};

pub struct Stock<T> {
    pub kind: Kind,
    pub conduct: T,
}

#[async_trait]
impl<T: Conduct> Lifecycle<Client> for Stock<T> {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (path, object) = match T::IS_PROVIDED {
            true => create::adopt(client, self.kind, call).await?,
            false => create::create(client, self.kind, call).await?,
        };
        self.settled(client, call, &path, object).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let object = client.get(&self.kind.locate(call.id()?)?).await?;
        if call.is_retry() && object.as_ref().is_some_and(|object| !self.conduct.is_settled(object)) {
            call.mark_failed();
        }
        Ok(object.map(|object| self.shown(client, call, object)))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let path = self.kind.locate(call.id()?)?;
        let object = self.patch(client, call, &path).await?;
        call.mark_awaiting();
        self.settled(client, call, &path, object).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let path = self.kind.locate(call.id()?)?;
        let options = if T::DELETES_DEPENDANTS_FIRST { json!({"propagationPolicy": "Foreground"}) } else { json!({}) };
        if client.delete(&path, &options).await? && !T::IS_PROVIDED {
            client.wait_until_gone(&path).await?;
        }
        Ok(())
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        self.conduct.plan(planning.config, planning.prior, &mut planning.planned);
        Ok(())
    }
}

impl<T: Conduct> Stock<T> {
    /// A merge patch replaces a list whole, so it holds only for the version that it was made from.
    async fn patch(&self, client: &Client, call: &Call, path: &ApiPath) -> Result<Json> {
        let mut backoff = Backoff::default();
        loop {
            let live = client.get(path).await?.ok_or_else(|| {
                Error::new(format!("Cannot update {path}"), "It was deleted after the plan. Apply again to create it.")
            })?;
            let mut wanted = call.updated(&live)?;
            self.conduct.amend(call, &mut wanted);
            if wanted == live {
                return Ok(live);
            }
            let mut patch = merge_patch(&live, &wanted);
            if let Some(version) = live.text("metadata.resourceVersion") {
                patch.put("metadata.resourceVersion", version);
            }
            match client.merge_patch(path, &patch).await {
                Err(failure) if failure.is_conflict() => {
                    backoff.pause(&format!("others to stop changing {path} ({})", failure.message())).await?;
                }
                outcome => return Ok(outcome?),
            }
        }
    }

    async fn settled(&self, client: &Client, call: &mut Call, path: &ApiPath, object: Json) -> Result<Json> {
        match self.conduct.settle(client, call, path, object.clone()).await {
            Ok(object) => Ok(self.shown(client, call, object)),
            Err(error) => Err(diagnosis::explained(client, path, object, error).await),
        }
    }

    /// `object` without the labels and annotations that are others' business, unless they are configured.
    fn shown(&self, client: &Client, call: &mut Call, mut object: Json) -> Json {
        self.conduct.conceal(call, &mut object);
        let mut hide = |path: &str, is_ignored: fn(&Client, &str) -> bool| {
            let Some(Json::Object(entries)) = object.at_mut(path) else { return };
            let held = call.values().at(path);
            entries.retain(|key, _| held.get(key).as_str().is_some() || !(is_internal(key) || is_ignored(client, key)));
        };
        hide("metadata.labels", Client::ignores_label);
        hide("metadata.annotations", Client::ignores_annotation);
        object
    }
}

/// Whether a label's or annotation's key belongs to Kubernetes itself.
fn is_internal(key: &str) -> bool {
    match key.split('/').next().unwrap_or(key) {
        "app.kubernetes.io" | "service.beta.kubernetes.io" => false,
        domain => domain.ends_with("kubernetes.io") || key.contains("deprecated.daemonset.template.generation"),
    }
}
