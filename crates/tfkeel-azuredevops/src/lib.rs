//! The azuredevops provider.
