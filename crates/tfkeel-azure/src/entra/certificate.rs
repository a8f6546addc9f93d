//! An application's certificate, and the assertions that it signs.

use aws_lc_rs::{
    digest,
    rand::SystemRandom,
    signature::{KeyPair, RSA_PKCS1_SHA256, RsaKeyPair},
};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use p12_keystore::{Pkcs12Archive, error::Error as Pkcs12Error};
use tfkeel_sdk::{Error, Result, json};
use url::Url;

const ASSERTION_SECONDS: i64 = 600;
/// Allows for a clock that is ahead of Entra's.
const SKEW_SECONDS: i64 = 120;

pub(super) struct Certificate {
    key: RsaKeyPair,
    der: Vec<u8>,
}

/// Keys and certificates, in DER.
type Contents = (Vec<Vec<u8>>, Vec<Vec<u8>>);

fn unusable(problem: &str) -> Error {
    Error::new("Cannot use the client certificate", problem)
}

fn pem_contents(text: &[u8]) -> Result<Contents> {
    let blocks = pem::parse_many(text).map_err(|_| unusable("Its PEM is damaged. Export it again."))?;
    let is_encrypted =
        |block: &pem::Pem| block.tag().contains("ENCRYPTED") || block.headers().get("Proc-Type").is_some();
    if blocks.iter().any(is_encrypted) {
        return Err(unusable("Its key is encrypted PEM. Give it as PKCS#12 with its password, or decrypt it."));
    }
    let tagged =
        |ending| blocks.iter().filter(move |block| block.tag().ends_with(ending)).map(|it| it.contents().to_vec());
    Ok((tagged("PRIVATE KEY").collect(), tagged("CERTIFICATE").collect()))
}

fn pkcs12_contents(bytes: &[u8], password: &str) -> Result<Contents> {
    let archive = Pkcs12Archive::from_pkcs12(bytes, password).map_err(|error| match error {
        Pkcs12Error::MacError(_) => unusable("The password does not open it. Check client_certificate_password."),
        other => unusable(&format!("It cannot be read as PKCS#12 ({other}). Give a .pfx file, or PEM with the key.")),
    })?;
    let keys = archive.keys.iter().map(|bag| bag.key.as_der().to_vec()).collect();
    Ok((keys, archive.certs.iter().map(|bag| bag.cert.as_der().to_vec()).collect()))
}

impl Certificate {
    /// From a setting: PKCS#12 or PEM in base64, which may be wrapped into lines.
    pub(super) fn from_base64(text: &str, password: &str) -> Result<Self> {
        let joined: String = text.trim_start_matches('\u{feff}').split_whitespace().collect();
        let bytes = STANDARD.decode(joined).map_err(|_| {
            unusable("client_certificate is not base64. Encode the file, or name it in client_certificate_path.")
        })?;
        Self::read(&bytes, password)
    }

    /// From the bytes of a PKCS#12 or PEM file.
    pub(super) fn read(bytes: &[u8], password: &str) -> Result<Self> {
        let holds = |whole: &[u8], part: &[u8]| whole.windows(part.len()).any(|window| window == part);
        let (keys, certificates) =
            if holds(bytes, b"-----BEGIN ") { pem_contents(bytes)? } else { pkcs12_contents(bytes, password)? };
        let key = keys.first().ok_or_else(|| unusable("It holds no private key. Export it with its key."))?;
        let key = RsaKeyPair::from_pkcs8(key).or_else(|_| RsaKeyPair::from_der(key));
        let key =
            key.map_err(|_| unusable("Its key is not RSA of at least 2048 bits, which Entra needs. Make a new one."))?;
        // A chain may come in any order.
        let der = certificates.into_iter().find(|der| holds(der, key.public_key().as_ref()));
        Ok(Self {
            der: der.ok_or_else(|| unusable("It holds no certificate for its key. Export the two together."))?,
            key,
        })
    }

    /// A signed statement to the token endpoint at `url` that we are `client_id` (RFC 7523).
    pub(super) fn assertion(&self, url: &Url, client_id: &str) -> Result<String> {
        let header = json!({
            "alg": "RS256",
            "typ": "JWT",
            "x5t": URL_SAFE_NO_PAD.encode(digest::digest(&digest::SHA1_FOR_LEGACY_USE_ONLY, &self.der)),
            "x5c": [STANDARD.encode(&self.der)],
        });
        let now = jiff::Timestamp::now().as_second();
        let claims = json!({
            "aud": url.as_str(),
            "iss": client_id,
            "sub": client_id,
            "jti": uuid::Uuid::new_v4().to_string(),
            "nbf": now - SKEW_SECONDS,
            "exp": now + ASSERTION_SECONDS,
        });
        let signed = [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let mut signature = vec![0; self.key.public_modulus_len()];
        let outcome = self.key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature);
        outcome.map_err(|_| unusable("Its key cannot sign. Make a new one."))?;
        Ok(format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature)))
    }
}
