//! Terraform's side of the protocol: the handshake with a provider that we started, and calls to it.

use std::io;

use async_trait::async_trait;
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use bytes::Bytes;
use hyper::client::conn::http2::{self, SendRequest};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncWrite};
use tonic::body::Body;

use crate::{
    Calls, Status,
    grpc::{MAX_MESSAGE_BYTES, Verbatim, WINDOW_BYTES},
    launch::MAGIC_COOKIE,
    tls::Identity,
};

const RENAMED_IN_PROTOCOL_6: [(&str, &str); 6] = [
    ("GetProviderSchema", "GetSchema"),
    ("ValidateProviderConfig", "PrepareProviderConfig"),
    ("ValidateResourceConfig", "ValidateResourceTypeConfig"),
    ("ValidateDataResourceConfig", "ValidateDataSourceConfig"),
    ("ConfigureProvider", "Configure"),
    ("StopProvider", "Stop"),
];

/// What a provider must be started with, so that only we can connect to it.
pub struct Invitation(Identity);

impl Invitation {
    /// Makes a new key.
    pub fn new() -> io::Result<Self> {
        Identity::new().map(Self)
    }

    /// The provider's environment variables.
    pub fn variables(&self) -> [(&'static str, &str); 3] {
        [
            ("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE),
            ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
            ("PLUGIN_CLIENT_CERT", &self.0.pem),
        ]
    }

    /// Connects to the provider that printed the handshake `line`.
    pub async fn connect(self, line: &str) -> io::Result<Peer> {
        let parts: Vec<&str> = line.trim().split('|').collect();
        let ["1", protocol @ ("5" | "6"), network, address, "grpc", certificate, ..] = parts.as_slice() else {
            return Err(io::Error::other(format!("it printed {:?} instead of a provider's handshake", line.trim())));
        };
        let certificate = STANDARD_NO_PAD.decode(certificate).map_err(io::Error::other)?;
        let stream = dial(network, address).await?;
        let name = "localhost".try_into().map_err(io::Error::other)?;
        let secured = self.0.connector(certificate.into())?.connect(name, stream).await?;
        let mut builder = http2::Builder::new(TokioExecutor::new());
        builder.initial_stream_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
        let (sender, connection) = builder.handshake(TokioIo::new(secured)).await.map_err(io::Error::other)?;
        tokio::spawn(connection);

        let peer = Peer { protocol: if *protocol == "5" { 5 } else { 6 }, sender };
        // A provider in Go blocks on its next print unless someone takes this stream.
        let listener = peer.clone();
        tokio::spawn(async move { listener.stream("/plugin.GRPCStdio/StreamStdio".into(), Bytes::new(), drop).await });
        Ok(peer)
    }
}

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

async fn dial(network: &str, address: &str) -> io::Result<Box<dyn Stream>> {
    match network {
        #[cfg(unix)]
        "unix" => {
            let stream = tokio::net::UnixStream::connect(address).await?;
            // Nobody else is to connect, and a provider that is killed would leave the file behind.
            _ = std::fs::remove_file(address);
            Ok(Box::new(stream))
        }
        _ => Ok(Box::new(tokio::net::TcpStream::connect(address).await?)),
    }
}

/// A connection to another provider. Its [calls](Calls) have the names of protocol 6.
#[derive(Clone)]
pub struct Peer {
    pub(super) protocol: u8,
    sender: SendRequest<Body>,
}

impl Peer {
    async fn stream(&self, path: String, request: Bytes, mut receive: impl FnMut(Bytes)) -> Result<(), Status> {
        let service = tower::service_fn(|request| {
            let mut sender = self.sender.clone();
            async move { sender.send_request(request).await }
        });
        let client = tonic::client::Grpc::with_origin(service, http::Uri::from_static("https://localhost"));
        let path = path.try_into().map_err(|_| Status::invalid_argument("not a method"))?;
        let replies = client
            .max_decoding_message_size(MAX_MESSAGE_BYTES)
            .server_streaming(tonic::Request::new(request), path, Verbatim)
            .await;
        let mut replies = replies?.into_inner();
        while let Some(reply) = replies.message().await? {
            receive(reply);
        }
        Ok(())
    }

    /// Whether the connection has ended.
    pub fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }
}

#[async_trait]
impl Calls for Peer {
    async fn call(&self, method: &str, request: Bytes) -> Result<Vec<Bytes>, Status> {
        let older = RENAMED_IN_PROTOCOL_6.iter().find(|names| self.protocol == 5 && names.0 == method);
        let path = format!("/tfplugin{}.Provider/{}", self.protocol, older.map_or(method, |names| names.1));
        let mut replies = Vec::new();
        self.stream(path, request, |reply| replies.push(reply)).await.map(|()| replies)
    }
}
