//! The `tfkeel` command.

fn main() -> std::process::ExitCode {
    tfkeel_forward::supervise_if_asked().unwrap_or_else(tfkeel::command::main)
}
