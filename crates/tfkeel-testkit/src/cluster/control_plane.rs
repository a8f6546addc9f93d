//! The three real servers: their files, their flags, and the order in which they start.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rcgen::KeyPair;
use reqwest::Method;

use super::api::Api;
use super::credentials::{ADMIN_GROUP, Access, Authority};
use crate::background;
use crate::scratch::Scratch;
use crate::tools::Tool;

const START_TIMEOUT: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const ATTEMPTS: usize = 3;
const LOG_LINES_SHOWN: usize = 15;

// Files are named relative to the scratch folder, where the servers run.

const ETCD_FLAGS: &[&str] = &[
    "--data-dir=etcd",
    // The data is thrown away, and a lone member has nobody to wait for before it leads.
    "--unsafe-no-fsync",
    "--heartbeat-interval=10",
    "--election-timeout=50",
];

const API_SERVER_FLAGS: &[&str] = &[
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    // It would refuse to publish a loopback address.
    "--endpoint-reconciler-type=none",
    "--service-cluster-ip-range=10.96.0.0/16",
    "--tls-cert-file=server.crt",
    "--tls-private-key-file=server.key",
    "--client-ca-file=ca.crt",
    "--token-auth-file=tokens.csv",
    "--authorization-mode=RBAC",
    "--service-account-issuer=https://kubernetes.default.svc",
    "--service-account-key-file=service-accounts.pub",
    "--service-account-signing-key-file=service-accounts.key",
    "--allow-privileged",
    // It marks a new node as not ready, for a controller to undo that is switched off below.
    "--disable-admission-plugins=TaintNodesByCondition",
    "--feature-gates=MutatingAdmissionPolicy=true",
    "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    "--enable-priority-and-fairness=false",
    // The cache needs progress reports that etcd 3.4.16 does not send.
    "--watch-cache=false",
];

const CONTROLLER_FLAGS: &[&str] = &[
    "--kubeconfig=kubeconfig",
    // The simulated node sends no heartbeat, for which these two would evict its pods.
    "--controllers=*,-node-lifecycle-controller,-taint-eviction-controller",
    "--leader-elect=false",
    "--secure-port=0",
    "--root-ca-file=ca.crt",
    "--service-account-private-key-file=service-accounts.key",
    "--cluster-signing-cert-file=ca.crt",
    "--cluster-signing-key-file=ca.key",
    // The default is a system folder, which it would create.
    "--flex-volume-plugin-dir=volume-plugins",
    // Deleting a namespace takes a request for every kind.
    "--kube-api-qps=1000",
    "--kube-api-burst=2000",
];

/// Runs until it is dropped.
pub(super) struct ControlPlane {
    servers: Vec<(Tool, Child)>,
    scratch: Scratch,
}

impl ControlPlane {
    pub(super) fn start() -> Result<(Self, Access)> {
        // Someone else may take a port between our choosing it and a server's binding it.
        for _ in 1..ATTEMPTS {
            match Self::start_on_free_ports() {
                Err(error) if error.to_string().contains("address already in use") => {}
                outcome => return outcome,
            }
        }
        Self::start_on_free_ports()
    }

    /// The file from which another process can read the [`Access`].
    pub(super) fn access_file(&self) -> PathBuf {
        self.scratch.path().join("access.json")
    }

    fn start_on_free_ports() -> Result<(Self, Access)> {
        let [api_port, etcd_port, peer_port] = free_ports()?;
        let mut plane = Self { servers: Vec::new(), scratch: Scratch::new()? };
        let access = plane.write_credentials(api_port)?;
        let api = Api::new(&access)?;

        let (etcd, peer) = (format!("http://127.0.0.1:{etcd_port}"), format!("http://127.0.0.1:{peer_port}"));
        let etcd_addresses = [
            format!("--listen-client-urls={etcd}"),
            format!("--advertise-client-urls={etcd}"),
            format!("--listen-peer-urls={peer}"),
            format!("--initial-advertise-peer-urls={peer}"),
            format!("--initial-cluster=default={peer}"),
        ];
        plane.spawn(Tool::Etcd, ETCD_FLAGS, &etcd_addresses)?;
        let api_addresses = [format!("--etcd-servers={etcd}"), format!("--secure-port={api_port}")];
        plane.spawn(Tool::ApiServer, API_SERVER_FLAGS, &api_addresses)?;
        plane.wait_until_served(&api, "/readyz")?;
        plane.spawn(Tool::ControllerManager, CONTROLLER_FLAGS, &[])?;
        // Made by a controller, so it shows that they run.
        plane.wait_until_served(&api, "/api/v1/namespaces/default/serviceaccounts/default")?;
        Ok((plane, access))
    }

    fn write_credentials(&self, port: u16) -> Result<Access> {
        let authority = Authority::new()?;
        let access = authority.grant_access(port)?;
        let (ca, server, token_signer) = (authority.own(), authority.certify_server()?, KeyPair::generate()?);
        for (name, content) in [
            ("ca.crt", ca.certificate),
            ("ca.key", ca.key),
            ("server.crt", server.certificate),
            ("server.key", server.key),
            ("service-accounts.pub", token_signer.public_key_pem()),
            ("service-accounts.key", token_signer.serialize_pem()),
            ("tokens.csv", format!("{},admin,admin,{ADMIN_GROUP}\n", access.token)),
            ("kubeconfig", access.kubeconfig()),
        ] {
            self.scratch.write(name, content)?;
        }
        self.scratch.write(self.access_file(), serde_json::to_string(&access)?)?;
        Ok(access)
    }

    fn spawn(&mut self, tool: Tool, flags: &[&str], addresses: &[String]) -> Result<()> {
        let log = File::create(self.log_file(tool))?;
        let mut command = self.scratch.command(&tool.locate()?);
        command.args(flags).args(addresses).stdout(log.try_clone()?).stderr(log);
        self.servers.push((tool, command.spawn().with_context(|| format!("could not start {}", tool.name()))?));
        Ok(())
    }

    fn wait_until_served(&mut self, api: &Api, path: &'static str) -> Result<()> {
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            let api = api.clone();
            let Err(error) = background::wait(async move { api.send(Method::GET, path, None).await?.success() })?
            else {
                return Ok(());
            };
            let ended = |(tool, child): &mut (Tool, Child)| Some((*tool, child.try_wait().ok()??));
            if let Some((tool, status)) = self.servers.iter_mut().find_map(ended) {
                bail!("{} ended with {status}. Its log ends:\n{}", tool.name(), self.end_of_log(tool));
            }
            ensure!(Instant::now() < deadline, "the cluster did not serve {path} within {START_TIMEOUT:?}: {error:#}");
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn log_file(&self, tool: Tool) -> PathBuf {
        self.scratch.path().join(format!("{}.log", tool.name()))
    }

    fn end_of_log(&self, tool: Tool) -> String {
        let log = fs::read_to_string(self.log_file(tool)).unwrap_or_default();
        let skipped = log.lines().count().saturating_sub(LOG_LINES_SHOWN);
        log.lines().skip(skipped).collect::<Vec<_>>().join("\n")
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        for (_, server) in self.servers.iter_mut().rev() {
            let _ = server.kill();
            let _ = server.wait();
        }
    }
}

/// All three are held at once, so that they differ.
fn free_ports() -> Result<[u16; 3]> {
    let bind = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("could not find a free port on loopback");
    let (first, second, third) = (bind()?, bind()?, bind()?);
    Ok([first.local_addr()?.port(), second.local_addr()?.port(), third.local_addr()?.port()])
}
