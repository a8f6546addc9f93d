//! The Terraform harness and the local cluster.
