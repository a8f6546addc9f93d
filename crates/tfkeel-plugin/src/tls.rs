//! Mutual TLS with two self-signed certificates, each of which the other side was given beforehand.

use std::{io, sync::Arc};

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName, Error, ServerConfig, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::danger::{ClientCertVerified, ClientCertVerifier},
};
use tokio_rustls::{TlsAcceptor, TlsConnector};

/// A new key, and a certificate for it.
pub(crate) struct Identity {
    pub pem: String,
    certificate: CertificateDer<'static>,
    key: PrivateKeyDer<'static>,
}

impl Identity {
    pub(crate) fn new() -> io::Result<Self> {
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).map_err(io::Error::other)?;
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        Ok(Self { pem: made.cert.pem(), certificate: made.cert.der().clone(), key })
    }

    /// A connector that shows this identity, and admits only the holder of `server`.
    pub(crate) fn connector(self, server: CertificateDer<'static>) -> io::Result<TlsConnector> {
        let crypto = Arc::new(aws_lc_rs::default_provider());
        let verifier = Arc::new(Pinned { peer: server, algorithms: crypto.signature_verification_algorithms });
        let mut config = ClientConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()
            .and_then(|builder| {
                builder
                    .dangerous()
                    .with_custom_certificate_verifier(verifier)
                    .with_client_auth_cert(vec![self.certificate], self.key)
            })
            .map_err(io::Error::other)?;
        config.alpn_protocols = vec![b"h2".to_vec()];
        Ok(Arc::new(config).into())
    }
}

/// An acceptor that admits only the holder of `client_pem`, and our own certificate for the handshake line.
pub(crate) fn acceptor(client_pem: &str) -> io::Result<(TlsAcceptor, CertificateDer<'static>)> {
    let client = CertificateDer::from_pem_slice(client_pem.as_bytes())
        .map_err(|error| io::Error::other(format!("PLUGIN_CLIENT_CERT is not a certificate: {error}")))?;
    let Identity { certificate, key, .. } = Identity::new()?;

    // ring cannot verify Terraform's P-521 certificate.
    let crypto = Arc::new(aws_lc_rs::default_provider());
    let verifier = Pinned { peer: client, algorithms: crypto.signature_verification_algorithms };
    let mut config = ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()
        .and_then(|builder| {
            builder.with_client_cert_verifier(Arc::new(verifier)).with_single_cert(vec![certificate.clone()], key)
        })
        .map_err(io::Error::other)?;
    config.alpn_protocols = vec![b"h2".to_vec()];
    config.send_tls13_tickets = 0;
    Ok((TlsAcceptor::from(Arc::new(config)), certificate))
}

/// Compares the certificate's bytes, because the stock verifier refuses Terraform's: it is a CA used as a leaf.
#[derive(Debug)]
struct Pinned {
    peer: CertificateDer<'static>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Pinned {
    fn admit(&self, presented: &CertificateDer<'_>) -> Result<(), Error> {
        if *presented == self.peer { Ok(()) } else { Err(CertificateError::UnknownIssuer.into()) }
    }
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.admit(presented).map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        peer: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        ClientCertVerifier::verify_tls12_signature(self, message, peer, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        peer: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        ClientCertVerifier::verify_tls13_signature(self, message, peer, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

impl ClientCertVerifier for Pinned {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        presented: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.admit(presented).map(|()| ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use rcgen::{CertifiedKey, KeyPair};
    use rustls::RootCertStore;

    use super::*;

    async fn admits(expected: &CertifiedKey<KeyPair>, presented: Option<&CertifiedKey<KeyPair>>) -> bool {
        let (acceptor, certificate) = acceptor(&expected.cert.pem()).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(certificate).unwrap();
        let builder = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()));
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots);
        let config = match presented {
            Some(own) => {
                let key = PrivateKeyDer::Pkcs8(own.signing_key.serialize_der().into());
                builder.with_client_auth_cert(vec![own.cert.der().clone()], key).unwrap()
            }
            None => builder.with_no_client_auth(),
        };
        let (near, far) = tokio::io::duplex(1 << 16);
        let connect = tokio_rustls::TlsConnector::from(Arc::new(config)).connect("localhost".try_into().unwrap(), near);
        tokio::join!(acceptor.accept(far), connect).0.is_ok()
    }

    #[tokio::test]
    async fn only_the_announced_client_is_admitted() {
        let certificate = || rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        let terraform = certificate();
        assert!(admits(&terraform, Some(&terraform)).await);
        assert!(!admits(&terraform, Some(&certificate())).await);
        assert!(!admits(&terraform, None).await);
    }
}
