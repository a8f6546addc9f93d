//! The kubernetes provider, which Terraform or OpenTofu starts.

fn main() -> std::process::ExitCode {
    tfkeel::KUBERNETES.serve()
}
