//! Where Terraform connects: a socket in a private folder, or a loopback port on Windows.

pub(crate) use platform::Listener;

#[cfg(unix)]
mod platform {
    use std::{env, fs::Permissions, io, os::unix::fs::PermissionsExt, path::PathBuf};

    use tempfile::TempDir;
    use tokio::net::{UnixListener, UnixStream};

    /// A socket's path must fit in about 104 bytes, of which our part takes 20.
    const MAX_PARENT_BYTES: usize = 80;

    pub(crate) struct Listener {
        socket: UnixListener,
        folder: TempDir,
    }

    impl Listener {
        pub(crate) const NETWORK: &str = "unix";

        pub(crate) async fn bind() -> io::Result<Self> {
            let chosen = env::var_os("PLUGIN_UNIX_SOCKET_DIR").filter(|folder| !folder.is_empty());
            let parent = chosen.map_or_else(env::temp_dir, PathBuf::from);
            let parent = if parent.as_os_str().len() > MAX_PARENT_BYTES { "/tmp".into() } else { parent };
            let folder = tempfile::Builder::new()
                .prefix("tfkeel")
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(parent)?;
            Ok(Self { socket: UnixListener::bind(folder.path().join("plugin"))?, folder })
        }

        pub(crate) fn address(&self) -> io::Result<String> {
            Ok(self.folder.path().join("plugin").display().to_string())
        }

        pub(crate) async fn accept(&self) -> io::Result<UnixStream> {
            Ok(self.socket.accept().await?.0)
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::{env, io, net::Ipv4Addr};

    use tokio::net::{TcpListener, TcpStream};

    pub(crate) struct Listener(TcpListener);

    impl Listener {
        pub(crate) const NETWORK: &str = "tcp";

        pub(crate) async fn bind() -> io::Result<Self> {
            let port = |name: &str| env::var(name).ok().and_then(|port| port.parse::<u16>().ok()).unwrap_or(0);
            for port in port("PLUGIN_MIN_PORT")..=port("PLUGIN_MAX_PORT") {
                if let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                    return Ok(Self(listener));
                }
            }
            Err(io::Error::other("no port between PLUGIN_MIN_PORT and PLUGIN_MAX_PORT is free"))
        }

        pub(crate) fn address(&self) -> io::Result<String> {
            Ok(self.0.local_addr()?.to_string())
        }

        pub(crate) async fn accept(&self) -> io::Result<TcpStream> {
            let (stream, _) = self.0.accept().await?;
            stream.set_nodelay(true)?;
            Ok(stream)
        }
    }
}
