//! One provider made of two: each call goes to our own code or to upstream.

use std::{path::Path, process::ExitCode, sync::Arc};

use tfkeel_plugin::{
    Calls, Dispatcher, Status,
    relay::{Bytes, Catalog, Kind, Request, Shape},
};
use tfkeel_sdk::{Error, Provider, Result, Surroundings, Value, async_trait, lock::Locks};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use crate::{Routes, Upstream, remote::Remote, routes::FORWARD, supervise_if_asked};

/// What forwarding must know of one provider.
#[derive(Clone, Copy)]
#[non_exhaustive]
#[must_use]
pub struct Policy {
    newest_major: u64,
    parents: Option<fn(&str) -> Vec<String>>,
    pub(crate) fallback_functions: &'static [&'static str],
}

impl Policy {
    /// The native types follow upstream up to this major version.
    pub const fn up_to_major(newest_major: u64) -> Self {
        Self { newest_major, parents: None, fallback_functions: &[] }
    }

    /// `parents` gives the locks that native writes take for the object with this ID, if the text is one.
    pub const fn locking(self, parents: fn(&str) -> Vec<String>) -> Self {
        Self { parents: Some(parents), ..self }
    }

    /// Native functions that may answer otherwise than upstream's, and so serve only where upstream has none.
    pub const fn with_fallback_functions(self, names: &'static [&'static str]) -> Self {
        Self { fallback_functions: names, ..self }
    }

    /// Whether the native types can stand in for those of this upstream version.
    pub fn follows(&self, version: &str) -> bool {
        let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u64>().ok());
        major.is_none_or(|major| major <= self.newest_major)
    }
}

/// Serves `provider`, with every other type of its upstream binary if there is one: the whole of a provider's `main`.
pub fn serve<C: Send + Sync + 'static>(provider: fn() -> Provider<C>, policy: Policy) -> ExitCode {
    supervise_if_asked().unwrap_or_else(|| {
        let surroundings = Surroundings::of_process();
        let (locks, provider) = (surroundings.locks(), provider().within(surroundings));
        let source = provider.source();
        let name = source.rsplit('/').next().unwrap_or(source);
        let native = Dispatcher(Arc::new(provider));
        let forwarder =
            Forwarder { name, native, policy, locks, link: OnceCell::new(), stopped: CancellationToken::new() };
        tfkeel_plugin::serve(source, Arc::new(forwarder))
    })
}

struct Forwarder {
    name: &'static str,
    native: Dispatcher,
    policy: Policy,
    locks: Locks,
    /// Inside is `None` where there is no upstream binary.
    link: OnceCell<Option<Link>>,
    stopped: CancellationToken,
}

struct Link {
    routes: Routes,
    theirs: Catalog,
    remote: Remote,
    /// The settings as Terraform is shown them, as our own code takes them, and as upstream does.
    shown: Shape,
    our_settings: Shape,
    their_settings: Shape,
    joined: OnceCell<Catalog>,
}

impl Forwarder {
    async fn connect(&self) -> Result<Option<Link>> {
        let routes =
            Routes::new(self.native.0.clone(), Upstream::find(self.name, Path::new("."))?, &self.policy).await?;
        if let Some(name) = routes.unforwardable(self.name) {
            let (summary, advice) = match routes.upstream {
                Some(_) => ("Upstream has no such type", "Check its spelling.".to_owned()),
                None => (
                    "No upstream provider",
                    format!(
                        "Run `tfkeel switch`, or set {}, to say where it should go.",
                        Upstream::variable(self.name)
                    ),
                ),
            };
            return Err(Error::new(summary, format!("{FORWARD} names {name}. {advice}")));
        }
        let Some((binary, theirs)) = routes.upstream.clone() else { return Ok(None) };
        let (our_settings, their_settings) = (Shape::of_settings(&*self.native.0), theirs.settings());
        let shown =
            if routes.forwards_all() { their_settings.clone() } else { our_settings.clone().joined(&their_settings) };
        let remote = Remote::new(binary, theirs.must_be_asked_first());
        Ok(Some(Link { routes, theirs, remote, shown, our_settings, their_settings, joined: OnceCell::new() }))
    }

    async fn joined<'a>(&self, link: &'a Link) -> Result<&'a Catalog> {
        let join = || async {
            Ok(Catalog::of(&self.native)
                .await?
                .joined(&link.theirs, &link.shown, |kind, name| link.routes.is_native(kind, name)))
        };
        link.joined.get_or_try_init(join).await
    }

    async fn natively(&self, request: Request) -> Result<Vec<Bytes>, Status> {
        self.native.call(&request.method, request.bytes).await
    }

    async fn about_the_provider(&self, link: &Link, request: Request) -> Result<Vec<Bytes>, Status> {
        match request.method.as_str() {
            "StopProvider" => {
                self.stopped.cancel();
                tokio::join!(self.natively(request), link.remote.stop()).0
            }
            "ValidateProviderConfig" | "ConfigureProvider" => {
                if request.method == "ConfigureProvider" {
                    link.remote.configure(request.with_settings(&link.shown, &link.their_settings));
                }
                match link.routes.forwards_all() {
                    true if request.method == "ConfigureProvider" => Ok(vec![Bytes::new()]),
                    true => link.remote.call(&request).await,
                    false => self.natively(request.with_settings(&link.shown, &link.our_settings)).await,
                }
            }
            method => match self.joined(link).await {
                Ok(joined) => {
                    joined.reply(method).map(|reply| vec![reply]).ok_or_else(|| Status::unimplemented(method))
                }
                Err(error) => Ok(vec![request.failure(error)]),
            },
        }
    }

    /// Upstream's locks live in its own process, so ours must keep native writes away from what this one touches.
    fn parents(&self, link: &Link, name: &str, request: &Request) -> Vec<String> {
        fn collect(value: &Value, parents_of: fn(&str) -> Vec<String>, found: &mut Vec<String>) {
            found.extend(value.as_str().map(parents_of).unwrap_or_default());
            value
                .items()
                .iter()
                .chain(value.entries().map(|(_, inner)| inner))
                .for_each(|inner| collect(inner, parents_of, found));
        }
        let mut found = Vec::new();
        if let Some(parents_of) = self.policy.parents.filter(|_| request.is_write()) {
            let states = link.theirs.resource(name).map(|shape| request.states(&shape)).unwrap_or_default();
            states.iter().for_each(|state| collect(state, parents_of, &mut found));
        }
        found
    }

    async fn forward(&self, link: &Link, (kind, name): (Kind, &str), request: Request) -> Result<Vec<Bytes>, Status> {
        let turn = self.locks.share(self.parents(link, name, &request));
        let _shared = tokio::select! {
            biased;
            shared = turn => shared,
            () = self.stopped.cancelled() => return Ok(vec![request.failure(Error::new("Interrupted", "Stopped before anything was sent."))]),
        };
        let replies = link.remote.call(&request).await?;
        if request.method != "ListResource" || kind != Kind::List || !link.routes.is_native(Kind::Resource, name) {
            return Ok(replies);
        }
        // Terraform reads what upstream lists by our schema of the type.
        Ok(match (link.theirs.resource(name), self.joined(link).await.ok().and_then(|joined| joined.resource(name))) {
            (Some(theirs), Some(ours)) => {
                replies.into_iter().map(|result| Request::recast_listed(result, &theirs, &ours)).collect()
            }
            _ => replies,
        })
    }
}

#[async_trait]
impl Calls for Forwarder {
    async fn call(&self, method: &str, bytes: Bytes) -> Result<Vec<Bytes>, Status> {
        let request = Request { method: method.to_owned(), bytes };
        match (self.link.get_or_try_init(|| self.connect()).await, request.subject()) {
            (Err(error), _) => Ok(vec![request.failure(error)]),
            (Ok(None), _) => self.natively(request).await,
            (Ok(Some(link)), None) => self.about_the_provider(link, request).await,
            (Ok(Some(link)), Some((kind, name))) if !link.routes.is_native(kind, &name) => {
                self.forward(link, (kind, &name), request).await
            }
            (Ok(Some(link)), Some((Kind::Resource, name))) if link.theirs.lacks_identity(&name) => {
                let replies = self.natively(request.clone()).await?;
                Ok(replies.into_iter().map(|reply| request.without_identity(reply)).collect())
            }
            (Ok(Some(_)), Some(_)) => self.natively(request).await,
        }
    }
}
