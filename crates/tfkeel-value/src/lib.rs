//! Terraform's types and values, and their encodings.
