//! Every method, against a transport that stands in for all issuers.

use std::time::Duration;

use aws_lc_rs::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use p12_keystore::{EncryptionAlgorithm, KeyStore, KeyStoreEntry, PrivateKey, PrivateKeyChain};
use tfkeel_sdk::{
    Document, Json, async_trait, json,
    transport::{Bytes, NoReply, Transport},
};

use super::*;

const AUDIENCE: &str = "https://service.example.test";

#[derive(Default)]
struct Issuers {
    heard: Mutex<Vec<http::Request<Bytes>>>,
    refuses: Mutex<bool>,
}

impl Issuers {
    fn count(&self) -> usize {
        self.heard.lock().unwrap().len()
    }

    /// A parameter, in the query or the form, of the request at `index`.
    fn parameter(&self, index: usize, name: &str) -> Option<String> {
        let request = &self.heard.lock().unwrap()[index];
        let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        query.chain(url::form_urlencoded::parse(request.body())).find(|pair| pair.0 == name).map(|pair| pair.1.into())
    }

    fn header(&self, index: usize, name: &str) -> Option<String> {
        self.heard.lock().unwrap()[index].headers().get(name).map(|value| value.to_str().unwrap().to_owned())
    }
}

#[async_trait]
impl Transport for Issuers {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let quoted = String::from_utf8_lossy(request.body()).into_owned();
        self.heard.lock().unwrap().push(request);
        tokio::time::sleep(Duration::from_secs(1)).await;
        let token = format!("token-{}", self.count());
        let (status, body) = match *self.refuses.lock().unwrap() {
            true => (401, json!({"error_description": format!("AADSTS7000215: {quoted}")})),
            false => {
                (200, json!({"access_token": token, "expires_in": "3600", "value": "github", "oidcToken": "pipelines"}))
            }
        };
        Ok(http::Response::builder().status(status).body(body.to_string().into()).unwrap())
    }
}

async fn try_sign_in(settings: Json, variables: &[(&str, &str)]) -> Result<(Entra, Arc<Issuers>)> {
    let issuers = Arc::new(Issuers::default());
    let surroundings = Surroundings::with_variables(variables.iter().copied()).with_transport(issuers.clone());
    let credentials = Credentials::from_settings(&tfkeel_sdk::Value::from_json(&settings));
    let (http, authority) = (Http::new(&surroundings, "test", None)?, "https://login.example.test".parse().unwrap());
    Ok((Entra::new(http, authority, credentials, &surroundings).await?, issuers))
}

fn application(mut settings: Json) -> Json {
    settings.put("tenant_id", "tenant");
    settings.put("client_id", "client");
    settings
}

async fn signed_in(settings: Json, variables: &[(&str, &str)]) -> (Entra, Arc<Issuers>) {
    let (entra, issuers) = try_sign_in(settings, variables).await.unwrap();
    entra.token(AUDIENCE).await.unwrap();
    (entra, issuers)
}

fn file(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

#[tokio::test(start_paused = true)]
async fn one_token_serves_all_who_wait_and_is_renewed_before_it_expires() {
    let (entra, issuers) = try_sign_in(application(json!({"client_secret": "s&=+"})), &[]).await.unwrap();
    let tokens = futures::future::join_all((0..50).map(|_| entra.token(AUDIENCE))).await;
    assert!(tokens.into_iter().all(|token| token.unwrap().bearer() == "Bearer token-1"));
    assert_eq!(issuers.parameter(0, "client_secret").unwrap(), "s&=+");
    assert_eq!(issuers.parameter(0, "scope").unwrap(), format!("{AUDIENCE}/.default"));

    tokio::time::advance(Duration::from_mins(56)).await;
    assert_eq!(entra.token(AUDIENCE).await.unwrap().bearer(), "Bearer token-2");
    assert_eq!(entra.token_in("other", AUDIENCE).await.unwrap().bearer(), "Bearer token-3");
    assert_eq!(issuers.heard.lock().unwrap()[2].uri().path(), "/other/oauth2/v2.0/token");
}

#[tokio::test(start_paused = true)]
async fn a_failed_renewal_keeps_the_token_until_it_expires_and_is_shared() {
    let (entra, issuers) = signed_in(application(json!({"client_secret": "hunter2 & co"})), &[]).await;
    *issuers.refuses.lock().unwrap() = true;
    tokio::time::advance(Duration::from_mins(56)).await;
    assert_eq!(entra.token(AUDIENCE).await.unwrap().bearer(), "Bearer token-1");

    tokio::time::advance(Duration::from_mins(5)).await;
    for outcome in futures::future::join_all((0..50).map(|_| entra.token(AUDIENCE))).await {
        let detail = outcome.err().unwrap().detail;
        assert!(detail.contains("AADSTS7000215") && !detail.contains("hunter2"), "{detail}");
    }
    assert_eq!(issuers.count(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_secret_file_is_read_however_it_was_saved() {
    let wide: Vec<u8> = "\u{feff}secret\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [b"secret".to_vec(), "\u{feff}secret\r\n".into(), wide] {
        let saved = file(saved);
        let (_, issuers) = signed_in(application(json!({"client_secret_path": saved.path()})), &[]).await;
        assert_eq!(issuers.parameter(0, "client_secret").unwrap(), "secret");
        let both = application(json!({"client_secret_path": saved.path(), "client_secret": "another"}));
        assert_eq!(try_sign_in(both, &[]).await.err().unwrap().summary, "Conflicting sign-in settings");
    }
}

#[tokio::test(start_paused = true)]
async fn a_certificate_signs_in_each_of_its_forms() {
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_RSA_SHA256).unwrap();
    let certificate = rcgen::CertificateParams::default().self_signed(&key).unwrap();
    let stranger = rcgen::generate_simple_self_signed([]).unwrap().cert;
    let mut store = KeyStore::new();
    let chain = [p12_keystore::Certificate::from_der(certificate.der()).unwrap()];
    let chain = PrivateKeyChain::new(vec![1], PrivateKey::from_der(key.serialized_der()).unwrap(), chain);
    store.add_entry("own", KeyStoreEntry::PrivateKeyChain(chain));
    let pkcs12 = |algorithm| {
        store.writer("pass").encryption_algorithm(algorithm).encryption_iterations(1).mac_iterations(1).write().unwrap()
    };
    let modern = STANDARD.encode(pkcs12(EncryptionAlgorithm::PbeWithHmacSha256AndAes256));
    let legacy = file(pkcs12(EncryptionAlgorithm::PbeWithShaAnd3KeyTripleDesCbc));
    let pem =
        file(format!("\u{feff}{}{}{}", stranger.pem(), key.serialize_pem(), certificate.pem()).replace('\n', "\r\n"));

    for mut settings in [
        json!({"client_certificate": format!("{}\r\n{}\n", modern.split_at(76).0, modern.split_at(76).1)}),
        json!({"client_certificate_path": legacy.path()}),
        json!({"client_certificate_path": pem.path()}),
    ] {
        settings.put("client_certificate_password", "pass");
        let (_, issuers) = signed_in(application(settings), &[]).await;
        let assertion = issuers.parameter(0, "client_assertion").unwrap();
        let parts: Vec<_> = assertion.split('.').map(|part| URL_SAFE_NO_PAD.decode(part).unwrap()).collect();
        let public = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, key.public_key_raw());
        public.verify(assertion.rsplit_once('.').unwrap().0.as_bytes(), &parts[2]).unwrap();
        let [header, claims] = [0, 1].map(|index| serde_json::from_slice::<Json>(&parts[index]).unwrap());
        assert_eq!(header.text("x5c[0]").unwrap(), STANDARD.encode(certificate.der()));
        assert_eq!(claims.text("aud"), Some("https://login.example.test/tenant/oauth2/v2.0/token"));
    }
    let wrong = application(json!({"client_certificate": modern, "client_certificate_password": "wrong"}));
    assert!(try_sign_in(wrong, &[]).await.err().unwrap().detail.contains("client_certificate_password"));
}

#[tokio::test(start_paused = true)]
async fn a_workload_identity_reads_its_file_again_for_each_renewal() {
    let projected = file("first\n");
    let path = projected.path().to_str().unwrap();
    let variables = [("AZURE_CLIENT_ID", "pod"), ("AZURE_TENANT_ID", "tenant"), ("AZURE_FEDERATED_TOKEN_FILE", path)];
    let (entra, issuers) = signed_in(json!({"use_aks_workload_identity": true}), &variables).await;
    std::fs::write(path, "second").unwrap();
    tokio::time::advance(Duration::from_hours(1)).await;
    entra.token(AUDIENCE).await.unwrap();
    assert_eq!([0, 1].map(|index| issuers.parameter(index, "client_assertion").unwrap()), ["first", "second"]);
    assert_eq!(issuers.parameter(0, "client_id").unwrap(), "pod");
}

#[tokio::test(start_paused = true)]
async fn a_federated_token_is_given_or_asked_of_the_pipeline() {
    let (_, issuers) = signed_in(application(json!({"use_oidc": true, "oidc_token": "given"})), &[]).await;
    assert_eq!(issuers.parameter(0, "client_assertion").unwrap(), "given");

    let mut settings = application(json!({
        "use_oidc": true, "oidc_request_url": "https://ci.example.test/token?run=1", "oidc_request_token": "job",
    }));
    let (_, github) = signed_in(settings.clone(), &[]).await;
    assert_eq!(github.parameter(0, "audience").unwrap(), "api://AzureADTokenExchange");
    assert_eq!([0, 1].map(|index| github.header(index, "authorization")), [Some("Bearer job".into()), None]);
    assert_eq!(github.parameter(1, "client_assertion").unwrap(), "github");

    settings.put("oidc_azure_service_connection_id", "connection");
    let (_, pipelines) = signed_in(settings, &[]).await;
    assert_eq!(pipelines.parameter(0, "serviceConnectionId").unwrap(), "connection");
    assert_eq!(pipelines.parameter(1, "client_assertion").unwrap(), "pipelines");
}

#[tokio::test(start_paused = true)]
async fn a_hosts_identity_secret_goes_to_its_own_endpoint_alone() {
    let variables = [("IDENTITY_ENDPOINT", "http://host.example.test/token"), ("IDENTITY_HEADER", "secret")];
    let (_, hosted) = signed_in(json!({"use_msi": true}), &variables).await;
    assert_eq!(hosted.header(0, "x-identity-header").unwrap(), "secret");

    let settings = json!({"use_msi": true, "msi_endpoint": "http://other.example.test/token", "client_id": "mine"});
    let (_, other) = signed_in(settings, &variables).await;
    assert_eq!(["x-identity-header", "metadata"].map(|name| other.header(0, name)), [None, Some("true".into())]);
    assert_eq!(["client_id", "resource"].map(|name| other.parameter(0, name).unwrap()), ["mine", AUDIENCE]);
}

#[tokio::test]
async fn half_a_sign_in_never_falls_back_to_someone_else() {
    let settings = json!({"client_secret": "secret", "client_id": "client", "use_cli": true});
    assert!(try_sign_in(settings, &[]).await.err().unwrap().detail.contains("tenant_id"));
}

#[cfg(unix)]
#[tokio::test]
async fn the_cli_gives_its_token_its_subscription_or_its_reason() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let variables = [("PATH", folder.path().to_str().unwrap())];
    let (entra, _) = try_sign_in(json!({"use_cli": true, "tenant_id": "t"}), &variables).await.unwrap();
    assert!(entra.token(AUDIENCE).await.err().unwrap().detail.contains("no `az` on PATH"));

    let script = r#"#!/bin/sh
case "$*" in
  "account show"*) echo '{"id": "default", "tenantId": "t"}' ;;
  *--tenant=stale*) echo 'The refresh token has expired.' >&2; exit 1 ;;
  *) echo "{\"accessToken\": \"$3 $4\", \"expires_on\": 4102444800}" ;;
esac"#;
    let program = folder.path().join("az");
    std::fs::write(&program, script).unwrap();
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o700)).unwrap();
    assert_eq!(entra.token(AUDIENCE).await.unwrap().bearer(), format!("Bearer --scope={AUDIENCE}/.default --tenant=t"));
    assert_eq!(entra.default_subscription().await.unwrap().unwrap(), "default");
    assert!(entra.token_in("stale", AUDIENCE).await.err().unwrap().detail.contains("has expired"));
}
