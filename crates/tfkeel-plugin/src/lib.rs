//! Terraform's plugin protocol 6: handshake, TLS and gRPC.
