//! Serves a simulator, and prints the environment that points a provider at it.

use std::io::{self, Write};
use std::process::ExitCode;

use tfkeel_sim::Simulator;
use tokio::sync::oneshot;

const USAGE: &str = "\
Usage: tfkeel-sim

Serves a simulated Azure DevOps, Resource Manager and Entra on 127.0.0.1, and prints
`export` lines that point a provider at it. Runs until standard input closes, or Ctrl-C.";

#[tokio::main]
async fn main() -> io::Result<ExitCode> {
    if let Some(argument) = std::env::args_os().nth(1) {
        eprintln!("{USAGE}");
        return Ok(if argument == "--help" || argument == "-h" { ExitCode::SUCCESS } else { ExitCode::from(2) });
    }

    let server = Simulator::new().serve().await?;
    for (name, value) in server.env() {
        writeln!(io::stdout(), "export {name}='{}'", value.replace('\'', r"'\''"))?;
    }
    eprintln!("Serving. See what it holds at {}/_simulator/documents and /_simulator/requests.", server.url());

    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted?,
        _ = stdin_closed() => {}
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads on a thread of its own, since the runtime would wait for a blocked read before it exits.
fn stdin_closed() -> oneshot::Receiver<io::Result<u64>> {
    let (sender, receiver) = oneshot::channel();
    std::thread::spawn(move || sender.send(io::copy(&mut io::stdin(), &mut io::sink())));
    receiver
}
