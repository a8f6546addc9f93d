//! Long work: shows it on standard error, and lets Ctrl-C end it only where nothing is left half done.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Turns the signals into an error at the next [`step`], so that files with secrets are still removed.
pub fn defer_interrupts() -> Result<()> {
    #[cfg(unix)]
    let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let signals = [SIGINT, SIGTERM];
    for signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED)).context("could not watch for Ctrl-C")?;
    }
    Ok(())
}

/// Does `work` under a spinner, or after one line where there is no terminal.
pub fn step<T>(message: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")?;
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(message.to_owned());
    if spinner.is_hidden() {
        let _ = writeln!(io::stderr(), "{message}...");
    }
    spinner.enable_steady_tick(Duration::from_millis(100));
    let outcome = work();
    spinner.finish_and_clear();
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    outcome
}
