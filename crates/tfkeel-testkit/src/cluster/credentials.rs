//! A cluster's own certificate authority, and the ways in that it grants.

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The group that Kubernetes allows everything.
pub(super) const ADMIN_GROUP: &str = "system:masters";

/// How to reach a cluster as its administrator. It holds no host, so it can only ever name a cluster on loopback.
#[derive(Clone, Serialize, Deserialize)]
pub struct Access {
    /// The API server's port.
    pub port: u16,
    /// The authority that signed the server's certificate.
    pub ca_pem: String,
    /// An administrator's certificate.
    pub client_cert_pem: String,
    /// The key of that certificate.
    pub client_key_pem: String,
    /// An administrator's bearer token.
    pub token: String,
}

impl Access {
    /// The API server's URL.
    pub fn server(&self) -> String {
        format!("https://127.0.0.1:{}", self.port)
    }

    /// A kubeconfig with one context, `local`, which signs in with the token.
    pub fn kubeconfig(&self) -> String {
        let cluster = json!({"server": self.server(), "certificate-authority-data": STANDARD.encode(&self.ca_pem)});
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": "admin", "user": {"token": self.token}}],
        });
        format!("{config:#}\n")
    }
}

/// A certificate and its key, in PEM.
pub(super) struct Certified {
    pub(super) certificate: String,
    pub(super) key: String,
}

pub(super) struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub(super) fn new() -> Result<Self> {
        let mut params = named("tfkeel test cluster", &[])?;
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::DigitalSignature];
        Ok(Self(CertifiedIssuer::self_signed(params, KeyPair::generate()?)?))
    }

    pub(super) fn own(&self) -> Certified {
        Certified { certificate: self.0.pem(), key: self.0.key().serialize_pem() }
    }

    pub(super) fn certify_server(&self) -> Result<Certified> {
        self.certify(named("kube-apiserver", &["127.0.0.1", "localhost"])?, ExtendedKeyUsagePurpose::ServerAuth)
    }

    pub(super) fn grant_access(&self, port: u16) -> Result<Access> {
        let mut params = named("admin", &[])?;
        params.distinguished_name.push(DnType::OrganizationName, ADMIN_GROUP);
        let client = self.certify(params, ExtendedKeyUsagePurpose::ClientAuth)?;
        Ok(Access {
            port,
            ca_pem: self.0.pem(),
            client_cert_pem: client.certificate,
            client_key_pem: client.key,
            token: uuid::Uuid::new_v4().simple().to_string(),
        })
    }

    fn certify(&self, mut params: CertificateParams, purpose: ExtendedKeyUsagePurpose) -> Result<Certified> {
        params.extended_key_usages = vec![purpose];
        let key = KeyPair::generate()?;
        Ok(Certified { certificate: params.signed_by(&key, &self.0)?.pem(), key: key.serialize_pem() })
    }
}

fn named(common_name: &str, hosts: &[&str]) -> Result<CertificateParams> {
    let mut params = CertificateParams::new(hosts.iter().map(ToString::to_string).collect::<Vec<_>>())?;
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, common_name);
    Ok(params)
}
