//! One command of the client: its output, and the signs of a provider's fault in it.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

/// Only there to turn a hang into a failure that shows the output.
const TIMEOUT: Duration = Duration::from_secs(15 * 60);

/// What is printed when a provider crashes or breaks the rules of a plan, in lower case.
const SIGNS_OF_A_FAULT: [&str; 9] = [
    "panic:",
    "panicked",
    "plugin crashed",
    "plugin did not respond",
    "terraform crash",
    "internal error",
    "bug in the provider",
    "provider produced",
    "inconsistent",
];

/// A finished command.
#[derive(Debug, Default)]
pub struct Run {
    /// Whether it exited with status 0.
    pub succeeded: bool,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

#[derive(Clone, Copy)]
enum Stream {
    Out,
    Err,
}

impl Run {
    /// Both outputs, as a person would see them.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// Whether the output has `phrase`, wherever the client broke its lines.
    pub fn mentions(&self, phrase: &str) -> bool {
        unwrapped(&self.text()).contains(&unwrapped(phrase))
    }

    /// Runs `command` to its end. With `echo`, its lines are also printed as they come.
    ///
    /// With a `cue`, the command leads a process group, which is interrupted once that text is printed.
    pub(super) fn capture(mut command: Command, echo: bool, mut cue: Option<&str>) -> Result<Self> {
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().context("could not start the client")?;
        let (sender, lines) = mpsc::channel();
        forward(child.stdout.take().context("no standard output")?, Stream::Out, sender.clone());
        forward(child.stderr.take().context("no standard error")?, Stream::Err, sender);

        let deadline = Instant::now() + TIMEOUT;
        let mut run = Self::default();
        loop {
            let (stream, line) = match lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(next) => next,
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    child.kill().and_then(|()| child.wait())?;
                    bail!("the client did not end within {TIMEOUT:?}:\n{}", run.text());
                }
            };
            if echo {
                print!("{line}");
            }
            if cue.take_if(|cue| line.contains(*cue)).is_some() {
                Command::new("sh").args(["-c", r#"kill -s INT -- "-$0""#, &child.id().to_string()]).status()?;
            }
            match stream {
                Stream::Out => run.stdout.push_str(&line),
                Stream::Err => run.stderr.push_str(&line),
            }
        }
        run.succeeded = child.wait()?.success();
        Ok(run)
    }
}

fn forward(pipe: impl Read + Send + 'static, stream: Stream, sender: Sender<(Stream, String)>) {
    thread::spawn(move || {
        let mut lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send((stream, format!("{}\n", String::from_utf8_lossy(&line)))))
    });
}

pub(super) fn sign_of_a_fault(text: &str) -> Option<&'static str> {
    let text = unwrapped(text).to_lowercase();
    SIGNS_OF_A_FAULT.into_iter().find(|sign| text.contains(sign))
}

pub(super) fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_seen_across_a_line_break() {
        assert_eq!(sign_of_a_fault("This is a bug in the\nprovider, which"), Some("bug in the provider"));
        assert_eq!(sign_of_a_fault("Error: Plugin did not respond"), Some("plugin did not respond"));
        assert_eq!(sign_of_a_fault("Error: the name is taken"), None);
    }
}
