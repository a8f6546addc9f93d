//! gRPC over one connection, with messages left as bytes.

use std::{convert::Infallible, sync::Arc};

use async_trait::async_trait;
use bytes::{Buf, BufMut, Bytes};
use hyper::{body::Incoming, server::conn::http2, service::service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional_with_sizes, duplex};
use tokio_util::sync::CancellationToken;
pub use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

/// The limit of providers written in Go.
pub(crate) const MAX_MESSAGE_BYTES: usize = 256 << 20;
pub(crate) const WINDOW_BYTES: u32 = 16 << 20;
const BATCH_BYTES: usize = 64 << 10;

/// The calls of the provider service, by method name and as encoded messages.
#[async_trait]
pub trait Calls: Send + Sync + 'static {
    /// Answers one call. Only a streaming call has other than one reply.
    async fn call(&self, method: &str, request: Bytes) -> Result<Vec<Bytes>, Status>;
}

/// Serves a connection until Terraform closes it. Its request to shut down cancels `shutdown`.
pub(crate) async fn serve_connection(
    mut stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    calls: Arc<dyn Calls>,
    shutdown: CancellationToken,
) {
    let service = service_fn(move |request| answer(request, calls.clone(), shutdown.clone()));
    // HTTP/2 flushes twice for each reply. Through a pipe, all that are ready leave in one write.
    let (near, mut far) = duplex(BATCH_BYTES);
    let pass_on = async move { copy_bidirectional_with_sizes(&mut far, &mut stream, BATCH_BYTES, BATCH_BYTES).await };
    let served = http2::Builder::new(TokioExecutor::new())
        .max_concurrent_streams(None)
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
        .serve_connection(TokioIo::new(near), service);
    if let (Err(error), _) = tokio::join!(biased; served, pass_on) {
        tracing::trace!("connection ended: {error}");
    }
}

async fn answer(
    request: http::Request<Incoming>,
    calls: Arc<dyn Calls>,
    shutdown: CancellationToken,
) -> Result<http::Response<tonic::body::Body>, Infallible> {
    let path = request.uri().path().to_owned();
    let handler = tower::service_fn(move |request: tonic::Request<Bytes>| {
        // A task of its own: if Terraform hangs up, a write that is under way still runs to its end.
        let routed = tokio::spawn(route(path.clone(), request.into_inner(), calls.clone(), shutdown.clone()));
        async move {
            let replies = routed.await.map_err(|_| Status::internal("the call panicked; please report this"))??;
            Ok(tonic::Response::new(futures::stream::iter(replies.into_iter().map(Ok))))
        }
    });
    let mut grpc = tonic::server::Grpc::new(Verbatim).max_decoding_message_size(MAX_MESSAGE_BYTES);
    Ok(grpc.server_streaming(handler, request).await)
}

async fn route(
    path: String,
    request: Bytes,
    calls: Arc<dyn Calls>,
    shutdown: CancellationToken,
) -> Result<Vec<Bytes>, Status> {
    if let Some(method) = path.strip_prefix("/tfplugin6.Provider/") {
        tracing::trace!("call {method}");
        return calls.call(method, request).await;
    }
    match path.as_str() {
        "/plugin.GRPCController/Shutdown" => {
            shutdown.cancel();
            Ok(vec![Bytes::new()])
        }
        // Logs go to stderr, so this stream is empty. Without it Terraform logs a warning.
        "/plugin.GRPCStdio/StreamStdio" => Ok(Vec::new()),
        _ => Err(Status::unimplemented(path)),
    }
}

/// Passes messages through undecoded.
pub(crate) struct Verbatim;

impl Codec for Verbatim {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.put(message);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, input: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(input.copy_to_bytes(input.remaining())))
    }
}
