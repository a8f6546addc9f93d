//! The programs that tests run, and where they are. `cargo xtask` does the downloading.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The variable that chooses the client: `terraform`, `tofu` or the path of a binary.
pub const CLIENT_VARIABLE: &str = "TFKEEL_TEST_CLIENT";

/// A program that is taken from `PATH`, or else from the download folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Terraform's command.
    Terraform,
    /// OpenTofu's command.
    OpenTofu,
    /// The cluster's database.
    Etcd,
    /// The Kubernetes API server.
    ApiServer,
    /// The Kubernetes controllers.
    ControllerManager,
}

/// A conda-forge package, pinned to its exact bytes.
#[derive(Debug)]
pub struct Package {
    /// Rust's names for the operating system and the processor that it runs on.
    pub platform: (&'static str, &'static str),
    /// Its path in the channel: conda's name for the platform, then the file's.
    pub file: &'static str,
    /// The SHA-256 of the file, in hexadecimal.
    pub sha256: &'static str,
    /// What it has in `bin`. These are static binaries, so no other package is needed.
    pub tools: &'static [Tool],
}

const PACKAGES: &[Package] = &[
    Package {
        platform: ("linux", "x86_64"),
        file: "linux-64/terraform-1.15.5-h76a2195_0.conda",
        sha256: "d44ba975db5801a2e841c0aebfc1d6743c7010450ab38d196a259102e9cb7c1e",
        tools: &[Tool::Terraform],
    },
    Package {
        platform: ("linux", "x86_64"),
        file: "linux-64/opentofu-1.11.5-ha770c72_0.conda",
        sha256: "e960bb0f76a530a78c50a36f9e4cbfc69c64dcf2162382a1d250afa7f8dca27b",
        tools: &[Tool::OpenTofu],
    },
    Package {
        platform: ("linux", "x86_64"),
        file: "linux-64/etcd-3.4.16-ha8f183a_0.tar.bz2",
        sha256: "0ecaf7feef2caa0eb0d9f7fb5054c40a54d269167020ec870f8697617361e8a4",
        tools: &[Tool::Etcd],
    },
    Package {
        platform: ("linux", "x86_64"),
        file: "linux-64/kubernetes-server-1.34.3-h6950dcc_0.conda",
        sha256: "631a0431adb3dde7c9599b4dc0f8b8b2c53d2c7bb3b1dc558f66adef0024c907",
        tools: &[Tool::ApiServer, Tool::ControllerManager],
    },
];

impl Tool {
    /// What a [`Cluster`](crate::Cluster) is made of.
    pub const CLUSTER: [Self; 3] = [Self::Etcd, Self::ApiServer, Self::ControllerManager];

    /// The name of its binary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
            Self::Etcd => "etcd",
            Self::ApiServer => "kube-apiserver",
            Self::ControllerManager => "kube-controller-manager",
        }
    }

    /// Its binary on `PATH`, or else the downloaded one.
    pub fn locate(self) -> Result<PathBuf> {
        if let Some(path) = on_path(self.name()) {
            return Ok(path);
        }
        let downloaded = self.package()?.folder().join("bin").join(self.name());
        ensure!(is_executable(&downloaded), "{} is not on PATH; `cargo xtask tools` downloads it", self.name());
        Ok(downloaded)
    }

    /// The package that has it for this machine.
    pub fn package(self) -> Result<&'static Package> {
        self.package_for(env::consts::OS, env::consts::ARCH)
    }

    fn package_for(self, os: &str, arch: &str) -> Result<&'static Package> {
        PACKAGES.iter().find(|package| package.platform == (os, arch) && package.tools.contains(&self)).with_context(
            || {
                format!(
                    "{} is not on PATH, and no download is pinned for {os} on {arch}: install it on PATH",
                    self.name()
                )
            },
        )
    }
}

impl Package {
    /// The file's name, without the platform.
    pub fn file_name(&self) -> &'static str {
        self.file.rsplit('/').next().unwrap_or(self.file)
    }

    /// Where it is unpacked. The folder exists only once it is whole and verified.
    pub fn folder(&self) -> PathBuf {
        let target = workspace_root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
        target.join("tools").join(self.file.trim_end_matches(".conda").trim_end_matches(".tar.bz2"))
    }
}

/// The command that runs configurations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Client {
    /// Terraform or OpenTofu, wherever it is found.
    Tool(Tool),
    /// One particular binary.
    Binary(PathBuf),
}

impl Client {
    /// Reads `terraform`, `tofu` or a path.
    pub fn named(name: &str) -> Self {
        let tool = [Tool::Terraform, Tool::OpenTofu].into_iter().find(|tool| tool.name() == name);
        tool.map_or_else(|| Self::Binary(name.into()), Self::Tool)
    }

    /// The one that [`CLIENT_VARIABLE`] names. Without it: Terraform, unless only OpenTofu is on `PATH`.
    pub fn from_env() -> Self {
        match env::var(CLIENT_VARIABLE) {
            Ok(name) if !name.is_empty() => Self::named(&name),
            _ if on_path("terraform").is_none() && on_path("tofu").is_some() => Self::Tool(Tool::OpenTofu),
            _ => Self::Tool(Tool::Terraform),
        }
    }

    /// The absolute path of its binary.
    pub fn locate(&self) -> Result<PathBuf> {
        match self {
            Self::Tool(tool) => tool.locate(),
            Self::Binary(path) => {
                ensure!(is_executable(path), "the client must be terraform, tofu or a binary's path, not {path:?}");
                Ok(path::absolute(path)?)
            }
        }
    }
}

/// The root of the checkout that this was built from.
pub fn workspace_root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap_or(package)
}

fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let found = env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| is_executable(path))?;
    path::absolute(found).ok()
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_platform_without_a_pin_is_told_what_to_install() {
        let error = Tool::Etcd.package_for("freebsd", "riscv64").unwrap_err().to_string();
        assert_eq!(error, "etcd is not on PATH, and no download is pinned for freebsd on riscv64: install it on PATH");
    }

    #[test]
    fn a_client_is_a_name_or_a_path() {
        assert_eq!(Client::named("tofu"), Client::Tool(Tool::OpenTofu));
        assert_eq!(Client::named("/bin/sh").locate().unwrap(), Path::new("/bin/sh"));
        assert!(Client::named("opentofu").locate().unwrap_err().to_string().contains("terraform, tofu or"));
    }
}
