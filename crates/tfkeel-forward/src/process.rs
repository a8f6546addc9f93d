//! One run of the upstream binary.

use std::{
    io::{self, Write},
    path::Path,
    process::Stdio,
    time::Duration,
};

use tfkeel_plugin::relay::{Invitation, Peer};
use tfkeel_sdk::{Error, Result};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, ChildStderr},
    sync::watch,
    time::timeout,
};

use crate::{supervisor, upstream::FORWARDED};

/// As Terraform's own.
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a process whose connection broke is given to finish dying.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
const LAST_WORDS_LINES: usize = 12;
const LAST_WORDS_WIDTH: usize = 300;

/// A running upstream provider. Dropping it ends the process.
pub(crate) struct Process {
    pub peer: Peer,
    /// Set when the process has ended.
    last_words: watch::Receiver<Option<String>>,
    _supervisor: Child,
}

impl Process {
    pub(crate) async fn start(binary: &Path) -> Result<Self> {
        let failed = |cause: String| {
            let detail = format!(
                "{}: {cause}. Run `tfkeel switch` again, or correct the TFKEEL_UPSTREAM_ variable that names it.",
                binary.display()
            );
            Error::new("Cannot start the upstream provider", detail)
        };
        let invitation = Invitation::new().map_err(|error| failed(error.to_string()))?;
        let mut supervisor = supervisor::command(binary)
            .and_then(|mut command| {
                command
                    .envs(invitation.variables())
                    .env(FORWARDED, "1")
                    .stdout(Stdio::piped())
                    .stderr(Stdio::piped())
                    .spawn()
            })
            .map_err(|error| failed(error.to_string()))?;
        let (stdout, stderr) =
            supervisor.stdout.take().zip(supervisor.stderr.take()).ok_or_else(|| failed("it has no output".into()))?;
        let (said, last_words) = watch::channel(None);
        tokio::spawn(async move { said.send(Some(listen(stderr).await)) });

        let connect = async {
            let mut lines = BufReader::new(stdout).lines();
            let line = lines.next_line().await?.ok_or_else(|| io::Error::other("it ended at once"))?;
            tokio::spawn(async move { tokio::io::copy(&mut lines.into_inner(), &mut tokio::io::sink()).await });
            invitation.connect(&line).await
        };
        match timeout(START_TIMEOUT, connect).await.unwrap_or_else(|elapsed| Err(elapsed.into())) {
            Ok(peer) => Ok(Self { peer, last_words, _supervisor: supervisor }),
            Err(error) => {
                Err(failed(ended(last_words).await.filter(|words| !words.is_empty()).unwrap_or(error.to_string())))
            }
        }
    }

    /// After a call that failed: what the process said as it died, or `None` if it lives.
    pub(crate) async fn last_words(&self) -> Option<String> {
        ended(self.last_words.clone()).await.or_else(|| self.peer.is_closed().then(String::new))
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.peer.is_closed() || self.last_words.borrow().is_some()
    }
}

async fn ended(mut last_words: watch::Receiver<Option<String>>) -> Option<String> {
    timeout(EXIT_TIMEOUT, last_words.wait_for(Option::is_some)).await.ok()?.ok()?.clone()
}

/// Passes the process's log on, until it ends. Returns the first lines of its panic, or else its last line of text.
async fn listen(stderr: ChildStderr) -> String {
    let (mut lines, mut panic, mut last) = (BufReader::new(stderr).split(b'\n'), Vec::new(), String::new());
    while let Ok(Some(line)) = lines.next_segment().await {
        let text = || String::from_utf8_lossy(&line).chars().take(LAST_WORDS_WIDTH).collect::<String>();
        // Terraform would take these lines for a crash of ours.
        if !panic.is_empty() || line.starts_with(b"panic: ") || line.starts_with(b"fatal error: ") {
            panic.extend((panic.len() < LAST_WORDS_LINES).then(text));
            continue;
        }
        if !line.starts_with(b"{") {
            last = text();
        }
        if tracing::enabled!(tracing::Level::ERROR) {
            _ = io::stderr().write_all(&[&line[..], b"\n"].concat());
        }
    }
    if panic.is_empty() { last } else { panic.join("\n") }
}
