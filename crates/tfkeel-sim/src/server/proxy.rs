//! A `CONNECT` proxy, because the host of a storage account or a vault has its name in it and no port,
//! and because upstream's `azuredevops_client_config` asks a fixed host.
//!
//! It must never open a connection of its own: the far end of every tunnel is the simulator.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::Site;
use crate::account::{IDENTITY_HOST, STORAGE_SUFFIX, VAULT_SUFFIX};

const HEAD_LIMIT: u64 = 8 << 10;

pub(super) async fn tunnel(stream: TcpStream, site: Site) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut head = (&mut stream).take(HEAD_LIMIT).lines();
    let request_line = head.next_line().await?.unwrap_or_default();
    while head.next_line().await?.is_some_and(|line| !line.is_empty()) {}

    let target = request_line.strip_prefix("CONNECT ").and_then(|rest| rest.split(' ').next());
    let is_under = |suffix: &&str| target.is_some_and(|target| target.ends_with(&format!(".{suffix}:443")));
    let is_for_identities = target.and_then(|target| target.strip_suffix(":443")) == Some(IDENTITY_HOST);
    if is_for_identities || [STORAGE_SUFFIX, VAULT_SUFFIX].iter().any(is_under) {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        site.serve(stream).await
    } else {
        stream.write_all(b"HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\nconnection: close\r\n\r\n").await
    }
}
