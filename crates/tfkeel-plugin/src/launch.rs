//! A provider process from start to end: the handshake or reattach line, connections, signals and shutdown.

use std::{
    env,
    io::{self, Write},
    process::ExitCode,
    sync::Arc,
    thread,
    time::Duration,
};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use serde_json::json;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use crate::{Calls, grpc, listener::Listener, logging, tls};

pub(crate) const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
/// Room for walking a value of the greatest depth, in a debug build too.
const STACK_BYTES: usize = 16 << 20;
/// Terraform keeps its connection for as long as it needs us, and connects within a minute of the launch.
const FIRST_CONNECTION: Duration = Duration::from_secs(120);

/// Runs the provider at `source` (such as `hashicorp/kubernetes`) until Terraform ends it.
///
/// With the argument `-debug` it prints a `TF_REATTACH_PROVIDERS` setting instead of the handshake, and serves any
/// number of Terraform commands until Ctrl-C.
pub fn serve(source: &str, calls: Arc<dyn Calls>) -> ExitCode {
    let name = source.rsplit('/').next().unwrap_or(source);
    let is_debug_flag =
        |flag: &str| matches!(flag.trim_start_matches('-').trim_end_matches("=true"), "debug" | "debuggable");
    let reattach = env::args_os().skip(1).any(|argument| argument.to_str().is_some_and(is_debug_flag));
    if !reattach && env::var("TF_PLUGIN_MAGIC_COOKIE").as_deref() != Ok(MAGIC_COOKIE) {
        eprintln!("This is the provider {source}, which Terraform or OpenTofu starts. To run it by hand, add -debug.");
        return ExitCode::FAILURE;
    }
    logging::start(name);
    let outcome = on_one_thread(async {
        if reattach { serve_reattached(source, calls).await } else { serve_launched(calls).await }
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Terraform shows what stands in the handshake's place.
            _ = writeln!(io::stdout(), "The provider {source} cannot run: {error}");
            ExitCode::FAILURE
        }
    }
}

/// A call is a moment's work between waits, and handing it from thread to thread would cost more than doing it.
fn on_one_thread(work: impl Future<Output = io::Result<()>> + Send) -> io::Result<()> {
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(work);
        runtime.shutdown_background();
        outcome
    };
    thread::scope(|scope| {
        let running = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run)?;
        running.join().unwrap_or_else(|_| Err(io::Error::other("it met a bug; please report this")))
    })
}

async fn serve_launched(calls: Arc<dyn Calls>) -> io::Result<()> {
    if env::var("PLUGIN_PROTOCOL_VERSIONS").is_ok_and(|offered| !offered.split(',').any(|version| version == "6")) {
        return Err(io::Error::other("it speaks plugin protocol 6, which needs Terraform 1.0 or later"));
    }
    let client = env::var("PLUGIN_CLIENT_CERT").ok().filter(|pem| !pem.is_empty());
    let (acceptor, certificate) = client.as_deref().map(tls::acceptor).transpose()?.unzip();
    let certificate = certificate.map(|der| STANDARD_NO_PAD.encode(der)).unwrap_or_default();
    let listener = Listener::bind().await?;
    // Ctrl-C reaches the whole process group. Terraform follows it with StopProvider, and awaits our replies.
    let _ignored = ignore_interrupts()?;
    writeln!(io::stdout(), "1|6|{}|{}|grpc|{certificate}", Listener::NETWORK, listener.address()?)?;

    let (shutdown, connected) = (CancellationToken::new(), CancellationToken::new());
    let abandoned = async {
        if tokio::time::timeout(FIRST_CONNECTION, connected.cancelled()).await.is_ok() {
            std::future::pending::<()>().await;
        }
    };
    let accept = async {
        loop {
            let stream = listener.accept().await?;
            let (acceptor, calls, shutdown, connected) =
                (acceptor.clone(), calls.clone(), shutdown.clone(), connected.clone());
            tokio::spawn(serve_terraform(stream, acceptor, calls, shutdown, connected));
        }
    };
    tokio::select! {
        failed = accept => failed,
        () = shutdown.cancelled() => Ok(()),
        () = abandoned => Ok(()),
    }
}

/// Serves one connection, and ends the process with it, so that a killed Terraform leaves no provider behind.
async fn serve_terraform(
    stream: impl tokio::io::AsyncRead + tokio::io::AsyncWrite + Send + Unpin + 'static,
    acceptor: Option<TlsAcceptor>,
    calls: Arc<dyn Calls>,
    shutdown: CancellationToken,
    connected: CancellationToken,
) {
    let stream = match acceptor {
        Some(acceptor) => match acceptor.accept(stream).await {
            Ok(secured) => tokio_util::either::Either::Left(secured),
            Err(error) => return tracing::warn!("refused a connection: {error}"),
        },
        None => tokio_util::either::Either::Right(stream),
    };
    connected.cancel();
    grpc::serve_connection(stream, calls, shutdown.clone()).await;
    shutdown.cancel();
}

async fn serve_reattached(source: &str, calls: Arc<dyn Calls>) -> io::Result<()> {
    let listener = Listener::bind().await?;
    let process = json!({
        "Protocol": "grpc",
        "ProtocolVersion": 6,
        "Pid": std::process::id(),
        "Test": true,
        "Addr": {"Network": Listener::NETWORK, "String": listener.address()?},
    });
    // An address without a host suits both Terraform and OpenTofu.
    writeln!(io::stdout(), "export TF_REATTACH_PROVIDERS='{}'", json!({ source: process }))?;
    let accept = async {
        loop {
            tokio::spawn(grpc::serve_connection(listener.accept().await?, calls.clone(), CancellationToken::new()));
        }
    };
    tokio::select! {
        failed = accept => failed,
        interrupted = tokio::signal::ctrl_c() => interrupted,
    }
}

/// Keeps Ctrl-C from ending this process.
#[cfg(unix)]
pub fn ignore_interrupts() -> io::Result<impl Sized> {
    tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())
}

/// Keeps Ctrl-C from ending this process.
#[cfg(not(unix))]
pub fn ignore_interrupts() -> io::Result<impl Sized> {
    tokio::signal::windows::ctrl_c()
}
