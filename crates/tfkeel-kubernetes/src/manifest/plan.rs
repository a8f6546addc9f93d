//! Planning a manifest. It needs no cluster; with one, it also finds what the cluster would refuse.

use tfkeel_sdk::{Path, prelude::*};

use super::{
    address::{Address, NAMING, name_at},
    body,
    field_path::FieldPath,
    forecast, kinds, sensitive, shape,
};
use crate::client::{Client, ServedKind};

pub(super) async fn plan(planning: &mut Planning<'_, Client>) -> Result<()> {
    let (config, prior) = (planning.config, planning.prior);
    let manifest = config.get("manifest");
    let is_unchanged =
        |name| config.get(name) == prior.get(name) || config.get(name).is_null() && prior.get(name).is_null();
    let object = if !prior.is_null() && is_unchanged("manifest") && is_unchanged("sensitive_fields") {
        prior.get("object").clone()
    } else {
        planning.warnings.extend(exposure(config));
        let kind = check(planning).await?;
        if prior.is_null() {
            kind.map_or(Value::Unknown, |kind| {
                forecast::address_only(&shape::managed(Json::Null, kind.shape()), manifest)
            })
        } else {
            planning.requires_replace = renamed(prior, manifest)?;
            forecast::updated(prior, config)
        }
    };
    // Unlike a typed resource's, the arguments are stored exactly as they are written.
    let engines = std::mem::replace(&mut planning.planned, config.clone());
    planning.planned.set("object", object);
    // An unknown in `timeouts` is how a failed wait is tried again. That may leave a block with nothing in it.
    if engines.get("timeouts").has_unknown() {
        planning.planned.set("timeouts", engines.get("timeouts").clone());
    } else if !prior.is_null() && config.get("timeouts") == &Value::List(Vec::new()) && sets_no_timeout(prior) {
        planning.planned.set("timeouts", prior.get("timeouts").clone());
    }
    Ok(())
}

fn sets_no_timeout(state: &Value) -> bool {
    state.get("timeouts").items().iter().flat_map(Value::entries).all(|(_, limit)| limit.is_null())
}

/// The kind, if the cluster can be asked and serves it.
async fn check(planning: &mut Planning<'_, Client>) -> Result<Option<ServedKind>> {
    let manifest = planning.config.get("manifest");
    let (Some(api_version), Some(name)) = (manifest.text("apiVersion"), manifest.text("kind")) else { return Ok(None) };
    let client = match planning.client().await {
        Ok(Some(client)) => client,
        // The path of a kubeconfig is often known before the apply that writes it.
        Err(error) if planning.prior.is_null() => {
            let detail = format!("{}\n\nThe apply will fail, unless it first makes what is missing.", error.detail);
            planning.warnings.push(Diagnostic::warning("No cluster to check the manifest against yet", detail));
            return Ok(None);
        }
        other => return other.map(|_| None),
    };
    let kind = kinds::find(client, api_version, name).await?;
    let (summary, detail) = match kind.as_ref().map(|kind| body::build(manifest, kind)) {
        Some(Ok(_)) => return Ok(kind),
        Some(Err(problems)) => ("The manifest does not fit its kind", problems.join("\n")),
        None => ("No such kind", kinds::absence(client, api_version, name).await?),
    };
    if kinds::is_built_in(api_version) {
        return Err(Error::new(summary, detail).at("manifest"));
    }
    let detail = format!("{detail}\n\nThe apply will fail, unless it first installs a definition that allows this.");
    planning.warnings.push(Diagnostic::warning(format!("{summary} yet"), detail).at("manifest"));
    Ok(kind)
}

/// The parts of the address that are known to change. An unknown one never replaces an object.
fn renamed(prior: &Value, manifest: &Value) -> Result<Vec<Path>> {
    let was = prior.get("manifest");
    if !was.is_null() {
        let differs = |path: &&str| !manifest.at(path).is_unknown() && name_at(manifest, path) != name_at(was, path);
        return Ok(NAMING.into_iter().filter(differs).map(|path| Path::from("manifest").join_dotted(path)).collect());
    }
    let imported = Address::of_state(prior)?;
    match Address::of(manifest).filter(|_| !manifest.at("metadata.namespace").is_unknown()) {
        Some(named) if !named.is_same_object(&imported) => Err(another_object(&imported, &named)),
        _ => Ok(Vec::new()),
    }
}

pub(super) fn another_object(held: &Address, named: &Address) -> Error {
    let detail = format!(
        "The state holds {held}, but the manifest names {named}. Correct the manifest, or remove the resource from the \
         state. Nothing was written."
    );
    Error::new("The manifest names another object", detail).at("manifest")
}

fn exposure(config: &Value) -> Option<Diagnostic> {
    let (manifest, hidden) = (config.get("manifest"), sensitive::paths(config));
    let is_shown = |section: &str| {
        let path = FieldPath::default().key(section);
        manifest.get(section).is_unknown() && !FieldPath::any_covers(&hidden, &path)
            || manifest.get(section).entries().any(|(key, _)| !FieldPath::any_covers(&hidden, &path.key(key)))
    };
    let exposes = body::is_secret(manifest) && ["data", "stringData"].into_iter().any(is_shown);
    let detail = "`object` holds a copy of its values, which Terraform shows in plans even if they are marked sensitive \
        in the manifest. Add `sensitive_fields = [\"data\"]` to keep them out of `object`.";
    (exposes && !config.get("sensitive_fields").has_unknown())
        .then(|| Diagnostic::warning("This Secret's values will show in plans", detail).at("manifest"))
}
