//! A process of ours between us and upstream, which ends upstream when we end, also by `kill -9`.
//!
//! Only the closing of a pipe tells of that on every system, and upstream watches none.

use std::{
    env,
    io::{self, Read},
    path::Path,
    process::{ExitCode, Stdio},
};

use tokio::process::Command;

const SUPERVISE: &str = "TFKEEL_SUPERVISE";

/// A command that runs `binary` for as long as its standard input stays open.
pub(crate) fn command(binary: &Path) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.env(SUPERVISE, binary).stdin(Stdio::piped());
    Ok(command)
}

/// Plays the supervisor if this process was started as one. A program that forwards calls this first of all.
pub fn supervise_if_asked() -> Option<ExitCode> {
    let binary = env::var_os(SUPERVISE)?;
    let supervise = async {
        let _ignored = tfkeel_plugin::ignore_interrupts()?;
        let mut child = Command::new(binary).env_remove(SUPERVISE).stdin(Stdio::null()).spawn()?;
        let (closed, on_close) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || closed.send(io::stdin().read(&mut [0])));
        tokio::select! {
            ended = child.wait() => ended.map(drop),
            _ = on_close => child.kill().await,
        }
    };
    let outcome = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .and_then(|runtime| runtime.block_on(supervise));
    Some(outcome.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    ))
}
