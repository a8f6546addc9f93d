//! The simulator on a socket: HTTPS on loopback, and a proxy through which storage hosts reach it.

mod certificate;
mod proxy;

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tempfile::NamedTempFile;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use crate::account::provider_env;
use crate::control;
use crate::reply::Reply;
use crate::simulator::{ConnectionCut, Simulator};

/// Resource Manager's own limit on a request.
const BODY_LIMIT: usize = 4 << 20;

/// A simulator being served. Dropping this closes its ports and connections.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    proxy_address: SocketAddr,
    ca_pem: String,
    ca_file: NamedTempFile,
    _listeners: JoinSet<()>,
}

impl Server {
    pub(crate) async fn start(simulator: Simulator) -> io::Result<Self> {
        let (ca_pem, tls) = certificate::issue().map_err(io::Error::other)?;
        let mut ca_file = tempfile::Builder::new().prefix("tfkeel-sim-").suffix(".pem").tempfile()?;
        ca_file.write_all(ca_pem.as_bytes())?;

        let direct = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let proxied = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (address, proxy_address) = (direct.local_addr()?, proxied.local_addr()?);

        let site = Site { simulator, tls };
        let tunnelled = site.clone();
        let mut listeners = JoinSet::new();
        listeners.spawn(accept(direct, move |stream| site.clone().serve(stream)));
        listeners.spawn(accept(proxied, move |stream| proxy::tunnel(stream, tunnelled.clone())));
        Ok(Self { address, proxy_address, ca_pem, ca_file, _listeners: listeners })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Its origin, `https://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        format!("https://{}", self.address)
    }

    /// The certificate of the authority that signed this server's, made for this server alone.
    pub fn ca_pem(&self) -> &str {
        &self.ca_pem
    }

    /// A file that holds [`ca_pem`](Self::ca_pem) for as long as the server lives.
    pub fn ca_file(&self) -> &Path {
        self.ca_file.path()
    }

    /// The environment in which a provider, ours or upstream's, talks to this server.
    ///
    /// The proxy in it refuses every host but the simulator's own: for storage, vaults and the organization's identities.
    pub fn env(&self) -> Vec<(String, String)> {
        let mut env = provider_env(&self.address.to_string());
        env.extend([
            ("SSL_CERT_FILE".to_owned(), self.ca_file().display().to_string()),
            ("HTTPS_PROXY".to_owned(), format!("http://{}", self.proxy_address)),
            ("NO_PROXY".to_owned(), "127.0.0.1,localhost,::1".to_owned()),
        ]);
        env
    }
}

async fn accept<Connection>(listener: TcpListener, serve: impl Fn(TcpStream) -> Connection)
where
    Connection: Future<Output = io::Result<()>> + Send + 'static,
{
    // Owning the connections here ends them together with the listener.
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                // Without this, replies are only slower.
                let _ = stream.set_nodelay(true);
                connections.spawn(serve(stream));
            }
            // Out of file descriptors, most likely: let some connections end.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

/// What answers a connection, whether it came directly or through the proxy.
#[derive(Clone)]
struct Site {
    simulator: Simulator,
    tls: TlsAcceptor,
}

impl Site {
    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin) -> io::Result<()> {
        let stream = TokioIo::new(self.tls.accept(stream).await?);
        let service = service_fn(|request| answer(self.simulator.clone(), request));
        http1::Builder::new().serve_connection(stream, service).await.map_err(io::Error::other)
    }
}

/// An error makes hyper close the connection without a reply.
async fn answer(
    simulator: Simulator,
    request: http::Request<Incoming>,
) -> Result<http::Response<Full<Bytes>>, ConnectionCut> {
    let (mut head, body) = request.into_parts();
    let Ok(body) = Limited::new(body, BODY_LIMIT).collect().await else {
        return Ok(Reply::empty(413).into_response().map(Full::new));
    };
    let body = body.to_bytes();
    if let Some(reply) = control::answer(&simulator, &head.method, head.uri.path(), &body) {
        return Ok(reply.into_response().map(Full::new));
    }
    let host = head.headers.get(http::header::HOST).and_then(|host| host.to_str().ok());
    if let Some(absolute) = host.and_then(|host| format!("https://{host}{}", head.uri).parse().ok()) {
        head.uri = absolute;
    }
    Ok(simulator.handle(http::Request::from_parts(head, body))?.map(Full::new))
}
