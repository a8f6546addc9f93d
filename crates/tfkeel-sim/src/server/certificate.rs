//! A throwaway authority, and the server's certificate signed by it.

use std::error::Error;
use std::sync::Arc;

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::TlsAcceptor;

use crate::account::{IDENTITY_HOST, STORAGE_SUFFIX, VAULT_SUFFIX};

/// The authority's certificate, and TLS for loopback and the hosts that the proxy answers for.
/// The authority's key is dropped here, so trusting it trusts this one certificate.
pub(super) fn issue() -> Result<(String, TlsAcceptor), Box<dyn Error + Send + Sync>> {
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "tfkeel simulator authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;

    let mut names =
        vec!["127.0.0.1".to_owned(), "localhost".to_owned(), IDENTITY_HOST.to_owned(), format!("*.{VAULT_SUFFIX}")];
    names.extend(["blob", "dfs", "file", "queue", "table"].map(|service| format!("*.{service}.{STORAGE_SUFFIX}")));
    let mut server = CertificateParams::new(names)?;
    server.distinguished_name.push(DnType::CommonName, "tfkeel simulator");
    server.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    server.use_authority_key_identifier_extension = true;
    let key = KeyPair::generate()?;
    let certificate = server.signed_by(&key, &authority)?;

    let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
    Ok((authority.pem(), Arc::new(config).into()))
}
