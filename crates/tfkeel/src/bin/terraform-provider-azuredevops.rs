//! The azuredevops provider, which Terraform or OpenTofu starts.

fn main() -> std::process::ExitCode {
    tfkeel::AZUREDEVOPS.serve()
}
