//! One exchange with the API server, signed in with credentials that are renewed as they run out.
//!
//! Redirects are not followed, so credentials go to the configured host alone.

use std::{error::Error as StdError, io, iter, sync::Arc};

use http::{Response, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use kube_client::client::Body;
use tfkeel_sdk::{
    Error, Result,
    transport::{Bytes, MAX_REPLY_BYTES, NoReply, Transport},
};
use tokio::sync::Mutex;

use super::{credentials::Credentials, retry::Request};
use crate::settings::Target;

const USER_AGENT: &str = concat!("tfkeel-kubernetes/", env!("CARGO_PKG_VERSION"));

pub(super) struct Link {
    target: Target,
    replaced: Option<Arc<dyn Transport>>,
    current: Mutex<Option<Arc<Session>>>,
}

/// Credentials, and the connections that were made with their certificate.
pub(super) struct Session {
    credentials: Credentials,
    wire: Wire,
}

#[derive(Clone)]
enum Wire {
    Network(kube_client::Client),
    Replaced(Arc<dyn Transport>),
}

impl Link {
    pub fn new(target: Target, replaced: Option<Arc<dyn Transport>>) -> Self {
        Self { target, replaced, current: Mutex::default() }
    }

    pub fn server(&self) -> &str {
        &self.target.server
    }

    /// The lock is held while a plugin runs, so that requests in parallel run it once.
    pub async fn session(&self) -> Result<Arc<Session>> {
        let mut current = self.current.lock().await;
        if let Some(session) = current.as_ref().filter(|session| !session.credentials.are_due()) {
            return Ok(session.clone());
        }
        let credentials = Credentials::obtain(&self.target).await?;
        let wire = match (&self.replaced, current.as_ref()) {
            (Some(transport), _) => Wire::Replaced(transport.clone()),
            (None, Some(earlier)) if earlier.credentials.identity == credentials.identity => earlier.wire.clone(),
            (None, _) => Wire::Network(self.dial(&credentials)?),
        };
        Ok(current.insert(Arc::new(Session { credentials, wire })).clone())
    }

    /// Drops credentials that the server refused, and says whether others can be had.
    pub async fn renew(&self, refused: &Arc<Session>) -> bool {
        let renewable = refused.credentials.renewable;
        self.current.lock().await.take_if(|session| renewable && Arc::ptr_eq(session, refused));
        renewable
    }

    fn dial(&self, credentials: &Credentials) -> Result<kube_client::Client> {
        let mut config = self.target.connection.clone();
        if let Some(identity) = &credentials.identity {
            config.auth_info.client_certificate_data = Some(identity.certificate_base64());
            config.auth_info.client_key_data = Some(identity.key_base64().into());
        }
        kube_client::Client::try_from(config).map_err(|error| {
            let advice = "Check the provider's certificates and key, which must be PEM, and its proxy.";
            Error::new(format!("Cannot connect to {}", self.server()), format!("{error}. {advice}"))
        })
    }

    pub async fn exchange(&self, session: &Session, request: &Request) -> Result<Response<Bytes>, NoReply> {
        let reply = match &session.wire {
            Wire::Replaced(transport) => transport.send(session.sign(self.server(), request)?).await?,
            Wire::Network(client) => {
                let reply = client.send(session.sign("", request)?.map(Body::from)).await;
                let (head, body) = reply.map_err(|error| silence(&error))?.into_parts();
                let body = Limited::new(body, MAX_REPLY_BYTES).collect().await.map_err(|error| silence(&*error))?;
                Response::from_parts(head, body.to_bytes())
            }
        };
        tracing::debug!("{} {}: {}", request.method, request.route, reply.status());
        Ok(reply)
    }

    /// The body of a reply that does not end; `None` if it is refused, or the transport cannot stream.
    pub async fn stream(&self, request: &Request) -> Option<Body> {
        let session = self.session().await.ok()?;
        let Wire::Network(client) = &session.wire else { return None };
        let reply = client.send(session.sign("", request).ok()?.map(Body::from)).await.ok()?;
        tracing::debug!("{} {}: {}", request.method, request.route, reply.status());
        reply.status().is_success().then(|| reply.into_body())
    }
}

impl Session {
    fn sign(&self, base: &str, request: &Request) -> Result<http::Request<Bytes>, NoReply> {
        let mut signed = http::Request::builder()
            .method(request.method.clone())
            .uri(format!("{base}{}", request.route))
            .header(header::ACCEPT, "application/json")
            .header(header::USER_AGENT, USER_AGENT);
        if let Some(authorization) = &self.credentials.authorization {
            signed = signed.header(header::AUTHORIZATION, authorization);
        }
        match &request.body {
            Some((content_type, body)) => signed.header(header::CONTENT_TYPE, *content_type).body(body.clone()),
            None => signed.body(Bytes::new()),
        }
        .map_err(|error| NoReply::Refused(error.to_string()))
    }
}

fn silence(error: &(dyn StdError + 'static)) -> NoReply {
    // An I/O error's `source` skips the error that it wraps.
    let causes = iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as &(dyn StdError + 'static)),
        None => error.source(),
    });
    let causes: Vec<_> = causes.collect();
    let words = causes.last().map(ToString::to_string).unwrap_or_default();
    let connecting = |cause: &&(dyn StdError + 'static)| {
        cause.downcast_ref().is_some_and(hyper_util::client::legacy::Error::is_connect)
    };
    if causes.iter().any(|cause| cause.is::<rustls::Error>() || cause.is::<LengthLimitError>()) {
        NoReply::Refused(words)
    } else if causes.iter().any(connecting) {
        NoReply::NotSent(words)
    } else {
        NoReply::Lost(words)
    }
}
