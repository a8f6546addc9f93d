//! Which side serves each type.

use std::{collections::BTreeSet, env, path::PathBuf, sync::Arc};

use tfkeel_plugin::{
    Server, Subject,
    relay::{Catalog, Kind},
};
use tfkeel_sdk::Result;

use crate::{Policy, Upstream, cache};

/// The variable that lists native types to forward all the same.
pub(crate) const FORWARD: &str = "TFKEEL_FORWARD";

/// For each type of one provider, whether it is native or forwarded.
pub struct Routes {
    native: Arc<dyn Server>,
    pub(crate) upstream: Option<(PathBuf, Catalog)>,
    forced: BTreeSet<String>,
    fallback_functions: &'static [&'static str],
    forwards_all: bool,
}

impl Routes {
    /// This starts upstream only if its schema is not in the cache.
    pub async fn new(native: Arc<dyn Server>, upstream: Option<Upstream>, policy: &Policy) -> Result<Self> {
        let forwards_all =
            upstream.as_ref().and_then(|it| it.version.as_deref()).is_some_and(|version| !policy.follows(version));
        let upstream = match upstream {
            Some(Upstream { binary, .. }) => Some((binary.clone(), cache::catalog(&binary).await?)),
            None => None,
        };
        // Upstream may be one of our own, which has nowhere to forward to.
        let listed =
            env::var(FORWARD).ok().filter(|_| env::var_os(crate::upstream::FORWARDED).is_none()).unwrap_or_default();
        let forced = listed.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
        Ok(Self { native, upstream, forced, fallback_functions: policy.fallback_functions, forwards_all })
    }

    /// A name in [`FORWARD`] that is meant for `provider`, and that its upstream binary does not serve.
    pub(crate) fn unforwardable(&self, provider: &str) -> Option<&str> {
        let is_served = |name: &str| {
            let kinds = [Kind::Resource, Kind::DataSource, Kind::Ephemeral];
            self.upstream.as_ref().is_some_and(|(_, theirs)| kinds.into_iter().any(|kind| theirs.has(kind, name)))
        };
        let mut names = self.forced.iter().map(|name| name.trim_start_matches("data."));
        names.find(|name| name.starts_with(&format!("{provider}_")) && !is_served(name))
    }

    /// Whether upstream is of a major version that the native types do not follow, so that it serves everything.
    pub fn forwards_all(&self) -> bool {
        self.forwards_all
    }

    /// Whether tfkeel's own code serves this type or function.
    pub fn is_native(&self, kind: Kind, name: &str) -> bool {
        let Some((_, theirs)) = &self.upstream else { return self.has_native(kind, name) };
        let is_forced =
            self.forced.contains(name) || kind == Kind::DataSource && self.forced.contains(&format!("data.{name}"));
        let is_fallback = kind == Kind::Function && self.fallback_functions.contains(&name);
        // Neither side can read a state of a higher version, so there would be no way here, or none back.
        let is_other_version = || {
            kind == Kind::Resource
                && theirs.version(name).and_then(|version| version.try_into().ok()) != self.native.schema_version(name)
        };
        !self.forwards_all
            && self.has_native(kind, name)
            && !(theirs.has(kind, name) && (is_forced || is_fallback || is_other_version()))
    }

    pub(crate) fn has_native(&self, kind: Kind, name: &str) -> bool {
        match kind {
            Kind::Resource => self.native.schema_version(name).is_some(),
            Kind::DataSource => self.native.value_type(Subject::DataSource(name)).is_some(),
            Kind::Ephemeral => self.native.value_type(Subject::Ephemeral(name)).is_some(),
            Kind::Function => self.native.function(name).is_some(),
            Kind::List | Kind::Action => false,
        }
    }
}
