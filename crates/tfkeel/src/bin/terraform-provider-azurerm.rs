//! The azurerm provider, which Terraform or OpenTofu starts.

fn main() -> std::process::ExitCode {
    tfkeel::AZURERM.serve()
}
