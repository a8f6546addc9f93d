//! A certificate signing request, which is deleted from the cluster as soon as it has been answered.

use tfkeel_sdk::{
    Ephemeral, Lease,
    prelude::*,
    wait::{self, Backoff},
};

use crate::{
    Client,
    client::{ApiPath, Progress},
    shared::metadata,
    typed::{self, Kind, account},
};

const KIND: Kind =
    Kind::cluster_wide("certificates.k8s.io/v1", "CertificateSigningRequest", "certificatesigningrequests");
const CLIENT_SIGNER: &str = "kubernetes.io/kube-apiserver-client";

pub fn resource() -> Resource<Client> {
    declare("A certificate that the cluster signs.", spec(string_set))
}

/// The API's beta version, which is gone, chose a signer itself.
pub fn former_resource() -> Resource<Client> {
    let spec =
        spec(string_set).without(&["expiration_seconds"]).adjust("signer_name", |signer| signer.optional().needed());
    declare("A certificate that the cluster signs, with the arguments of the API's beta version.", spec)
        .deprecated("Use kubernetes_certificate_signing_request_v1.")
}

pub fn ephemeral() -> Ephemeral<Client> {
    let name = Block::new([string("name").required().doc("The request's name.")]);
    let fields = Block::new([
        object("metadata", name).required().doc("The request's name."),
        object("spec", spec(string_list)).required().doc("What is to be signed."),
        auto_approve(),
        certificate().optional_computed().not_sent(),
    ]);
    Ephemeral::new(
        "A certificate that the cluster signs, which is kept out of the plan and the state.",
        fields,
        Signing,
    )
}

fn declare(doc: &'static str, spec: Block) -> Resource<Client> {
    let fields = Block::new([
        metadata::cluster_wide().replaces(),
        block("spec", spec).required().replaces().doc("What is to be signed."),
        auto_approve().replaces().example(true).exempt(Law::NothingIgnored, "Without it, a create waits for a person."),
        certificate().computed(),
    ]);
    super::issued_once(doc, fields, Signing).timeouts(Timeouts::minutes(5, 20, 20, 20))
}

fn auto_approve() -> Field {
    boolean("auto_approve").default(true).unmapped().doc("Whether the provider approves the request itself.")
}

fn certificate() -> Field {
    string("certificate").at("status.certificate").sent_as(codec::base64()).doc("The certificate, in PEM.")
}

fn spec(strings: fn(&'static str) -> Field) -> Block {
    Block::new([
        string("request")
            .required()
            .sent_as(codec::base64())
            .example(include_str!("examples/one.csr"))
            .example(include_str!("examples/two.csr"))
            .doc("The request, in PEM."),
        string("signer_name").required().example(CLIENT_SIGNER).doc("Who is to sign it."),
        strings("usages")
            .needed()
            .example(json!(["client auth"]))
            .example(json!(["client auth", "digital signature"]))
            .doc("What the key may be used for, such as `client auth`."),
        integer("expiration_seconds")
            .omitted_at_default()
            .example(3600)
            .example(7200)
            .doc("How long the certificate should last; at least 600."),
    ])
}

/// Files the request, waits for the answer, and deletes the request whatever came of it.
async fn sign(client: &Client, call: &mut Call) -> Result<Json> {
    let (path, filed) = typed::create(client, KIND, call).await?;
    let answered = async {
        if call.flag("auto_approve") {
            approve(client, &path).await?;
        }
        client.wait_until(&path, &format!("the certificate of {path}"), |request| progress(&path, request)).await
    };
    let answered = answered.await;
    match wait::in_grace(async { Ok(client.delete(&path, &json!({})).await?) }).await {
        Ok(_) => answered.inspect_err(|_| call.discarded()),
        Err(error) => {
            if let (true, Some(uid)) = (call.values().at("metadata.uid").is_unknown(), filed.text("metadata.uid")) {
                call.set("metadata.uid", uid);
            }
            answered.and(Err(error))
        }
    }
}

async fn approve(client: &Client, path: &ApiPath) -> Result<()> {
    let mut backoff = Backoff::default();
    loop {
        // The wait that follows reports a request that is gone, or that another has decided on.
        let Some(mut request) = client.get(path).await? else { return Ok(()) };
        if ["Approved", "Denied"].iter().any(|verdict| condition(&request, verdict).is_some()) {
            return Ok(());
        }
        let approval = json!({"type": "Approved", "status": "True", "reason": "TerraformAutoApprove", "message": "By auto_approve"});
        request.put("status.conditions[type=Approved]", approval);
        match client.replace(&path.clone().subresource("approval"), &request).await {
            Err(failure) if failure.is_conflict() => backoff.pause(&format!("others to stop changing {path}")).await?,
            outcome => return Ok(outcome.map(drop)?),
        }
    }
}

fn condition<'a>(request: &'a Json, name: &str) -> Option<&'a Json> {
    request.items("status.conditions").iter().find(|condition| condition.text("type") == Some(name))
}

fn progress(path: &ApiPath, request: Option<&Json>) -> Result<Progress<Json>> {
    let request = request
        .ok_or_else(|| Error::new(format!("{path} is gone"), "It was deleted before it was signed. Apply again."))?;
    if let Some((verdict, why)) = ["Denied", "Failed"].iter().find_map(|name| Some((name, condition(request, name)?))) {
        return Err(Error::new("The request was not signed", format!("{path} is {verdict}. {}", account(why))));
    }
    Ok(match (request.text("status.certificate"), condition(request, "Approved")) {
        (Some(_), _) => Progress::Done(request.clone()),
        (None, Some(_)) => Progress::Waiting("it is approved, and its signer has not answered".to_owned()),
        (None, None) => Progress::Waiting("it has not been approved".to_owned()),
    })
}

struct Signing;

#[async_trait]
impl Lifecycle<Client> for Signing {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        sign(client, call).await
    }

    async fn read(&self, _client: &Client, _call: &mut Call) -> Result<Option<Json>> {
        Ok(Some(Json::Null))
    }

    /// Every argument replaces.
    async fn update(&self, _client: &Client, _call: &mut Call) -> Result<Json> {
        Ok(Json::Null)
    }

    /// Only a create that failed can have left its request behind.
    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (None, Some(uid)) = (call.text("certificate"), call.text("metadata.uid")) else { return Ok(()) };
        let path = KIND.collection(None).named(call.id()?);
        if client.get(&path).await?.is_some_and(|request| request.text("metadata.uid") == Some(uid)) {
            client.delete(&path, &json!({"preconditions": {"uid": uid}})).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl Lease<Client> for Signing {
    async fn open(&self, client: &Client, call: &mut Call, _handle: &mut Json) -> Result<Json> {
        sign(client, call).await
    }
}
