//! What the simulator is not: the cloud with its several hosts, an older server, and other issuers of tokens.
//!
//! Each is played in front of the simulator, in this process.

use std::sync::{Arc, Mutex};

use tfkeel_azuredevops::provider;
use tfkeel_sdk::{
    Json, Surroundings, async_trait, json,
    transport::{Bytes, NoReply, Transport, http},
};
use tfkeel_sim::Simulator;
use tfkeel_testkit::Driver;

use crate::{HOST, InProcess};

type Request = http::Request<Bytes>;
type Variables = Vec<(String, String)>;

/// Answers a request itself, or amends it for the simulator.
type Play = fn(&mut Request) -> Option<(u16, Json)>;

struct Front {
    behind: InProcess,
    play: Play,
    /// The URL and body of each request, as it was sent.
    seen: Mutex<Vec<String>>,
}

#[async_trait]
impl Transport for Front {
    async fn send(&self, mut request: Request) -> Result<http::Response<Bytes>, NoReply> {
        self.seen.lock().unwrap().push(format!("{} {}", request.uri(), String::from_utf8_lossy(request.body())));
        match (self.play)(&mut request) {
            Some((status, body)) => Ok(http::Response::builder().status(status).body(body.to_string().into()).unwrap()),
            None => self.behind.send(request).await,
        }
    }
}

/// Makes objects of several areas, and returns the requests.
async fn requests(variables: Variables, settings: Json, play: Play) -> Vec<String> {
    let front = Arc::new(Front { behind: InProcess(Arc::new(Simulator::new())), play, seen: Mutex::default() });
    let surroundings = Surroundings::with_variables(variables).with_transport(front.clone());
    let driver = Driver::new(provider().within(surroundings), &settings).unwrap();
    for (name, config) in [
        ("azuredevops_project", json!({"name": "shop"})),
        ("azuredevops_feed", json!({"name": "packages"})),
        ("azuredevops_extension", json!({"publisher_id": "acme", "extension_id": "tool"})),
        ("azuredevops_group", json!({"display_name": "buyers"})),
        ("azuredevops_user_entitlement", json!({"principal_name": "ada@example.test"})),
    ] {
        driver.resource(name).apply(&config).await.unwrap();
    }
    front.seen.lock().unwrap().clone()
}

#[tokio::test(start_paused = true)]
async fn each_area_is_asked_where_the_service_says_that_it_is() {
    let seen = requests(tfkeel_sim::provider_env(HOST), json!({}), |request| {
        let areas = [
            ("7ab4e64e-c4d8-4f50-ae73-5ef2e21642a5", "feeds"),
            ("6c2b0933-3600-42ae-bf8b-93d4f7e83594", "extensions"),
            ("bb1e7ec9-e901-4b68-999a-de7012b920f8", "people"),
            ("8a3d49b8-91f0-46ef-b33d-dda338c25db3", "people"),
            ("68ddce18-2501-45f1-a17b-7931a9922690", "licences"),
        ];
        let url = request.uri().to_string();
        *request.uri_mut() =
            areas.iter().fold(url, |url, (_, at)| url.replace(&format!("/at-{at}/"), "/")).parse().unwrap();
        let listed =
            areas.map(|(id, at)| json!({"id": id, "locationUrl": format!("https://{HOST}/at-{at}/simulated/")}));
        request.uri().path().ends_with("/resourceAreas").then(|| (200, json!({"value": listed})))
    })
    .await;
    for (route, place) in [
        ("_apis/packaging", "at-feeds"),
        ("_apis/extensionmanagement", "at-extensions"),
        ("_apis/graph", "at-people"),
        ("_apis/userentitlements", "at-licences"),
        ("_apis/projects", HOST),
    ] {
        let asked: Vec<_> = seen.iter().filter(|request| request.contains(route)).collect();
        assert!(
            !asked.is_empty() && asked.iter().all(|it| it.contains(&format!("{place}/simulated/{route}"))),
            "{asked:?}"
        );
    }
    assert_eq!(seen.iter().filter(|request| request.contains("resourceAreas")).count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_collection_on_an_older_server_refuses_only_the_first_request() {
    let collection = format!("https://{HOST}/tfs/Main%20Collection");
    let seen = requests(tfkeel_sim::provider_env(HOST), json!({"org_service_url": collection}), |request| {
        *request.uri_mut() =
            request.uri().to_string().replace("/tfs/Main%20Collection/", "/simulated/").parse().unwrap();
        match request.uri().query() {
            None => Some((200, json!({"value": [{"maxVersion": "6.0"}]}))),
            Some(query) if query.ends_with("api-version=6.0-preview") => None,
            Some(_) => Some((400, json!({"typeKey": "VssVersionOutOfRangeException", "message": "Too new."}))),
        }
    })
    .await;
    assert!(seen.iter().all(|request| request.starts_with(&collection)));
    assert_eq!(seen.iter().filter(|request| request.contains("api-version=7.1")).count(), 1);
}

/// Gives a pipeline its federated token, and turns any other request for a token into the one that the simulator takes.
fn issuers(request: &mut Request) -> Option<(u16, Json)> {
    match request.uri().path() {
        "/pipeline" => return Some((200, json!({"value": "of-github", "oidcToken": "of-pipelines"}))),
        path if path.contains("_apis") => return None,
        _ => {}
    }
    let known = tfkeel_sim::provider_env(HOST);
    let [tenant, client, secret] = ["ARM_TENANT_ID", "ARM_CLIENT_ID", "ARM_CLIENT_SECRET"]
        .map(|name| known.iter().find(|(other, _)| other == name).unwrap().1.as_str());
    let form =
        format!("grant_type=client_credentials&client_id={client}&client_secret={secret}&scope={AUDIENCE}/.default");
    *request = http::Request::post(format!("https://{HOST}/{tenant}/oauth2/v2.0/token")).body(form.into()).unwrap();
    None
}

const AUDIENCE: &str = "499b84ac-1321-427f-aa17-267ca6975798";

#[tokio::test(start_paused = true)]
async fn the_variables_of_a_pipeline_or_a_host_choose_the_sign_in() {
    let (pipeline, identity) = (format!("https://{HOST}/pipeline"), format!("https://{HOST}/identity"));
    let oidc = ("ARM_USE_OIDC", "true");
    let cases: [(&[(&str, &str)], &str); 5] = [
        (&[("AZURE_CLIENT_SECRET", "given")], "client_secret=given"),
        (&[oidc, ("ARM_OIDC_TOKEN", "given")], "client_assertion=given"),
        (
            &[oidc, ("ACTIONS_ID_TOKEN_REQUEST_URL", &pipeline), ("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "job")],
            "client_assertion=of-github",
        ),
        (
            &[
                oidc,
                ("SYSTEM_OIDCREQUESTURI", &pipeline),
                ("SYSTEM_ACCESSTOKEN", "job"),
                ("AZURESUBSCRIPTION_SERVICE_CONNECTION_ID", "connection"),
            ],
            "client_assertion=of-pipelines",
        ),
        (&[("ARM_USE_MSI", "true"), ("IDENTITY_ENDPOINT", &identity), ("IDENTITY_HEADER", "host")], "/identity?"),
    ];
    for (given, proof) in cases {
        let mut variables = tfkeel_sim::provider_env(HOST);
        variables.retain(|(name, _)| name != "AZDO_PERSONAL_ACCESS_TOKEN" && name != "ARM_CLIENT_SECRET");
        variables.push(("AZURE_AUTHORITY_HOST".into(), format!("https://{HOST}")));
        variables.extend(given.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
        let seen = requests(variables, json!({}), issuers).await;
        let sign_ins: Vec<_> = seen.iter().filter(|request| request.contains(AUDIENCE)).collect();
        assert!(matches!(sign_ins[..], [only] if only.contains(proof)), "{proof}: {sign_ins:?}");
    }
}
