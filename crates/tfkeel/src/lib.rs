//! The kubernetes, azuredevops and azurerm providers for Terraform and OpenTofu.
