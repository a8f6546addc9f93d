//! Service connections: write-only secrets, sharing, the test of a connection, and lookups.

use tfkeel_azuredevops::{client::Method, provider};
use tfkeel_sdk::{Document, Json, json};
use tfkeel_sim::Fault;
use tfkeel_testkit::{
    Driver,
    driver::{Action, Managed, stored},
};

use crate::{HOST, Organization, surroundings};

const REFERENCES: &str = "serviceEndpointProjectReferences";

impl Organization {
    fn connection(&self, kind: &str, mut config: Json) -> (Managed, Json) {
        config.put(if kind == "generic_v2" { "name" } else { "service_endpoint_name" }, "feed");
        (self.driver.resource(&format!("azuredevops_serviceendpoint_{kind}")), self.within(config))
    }

    fn only_connection(&self) -> Json {
        let [endpoint] = self.stored("endpoints").try_into().unwrap();
        endpoint
    }

    async fn another_project(&self, name: &str) -> String {
        let mut project = self.driver.resource("azuredevops_project");
        project.apply(&json!({"name": name})).await.unwrap();
        project.state().text("id").unwrap().to_owned()
    }

    /// `PROJECT/NAME` for each project that has the connection.
    fn shares(&self) -> Vec<String> {
        let label = |it: &Json| format!("{}/{}", it.text("projectReference.name").unwrap(), it.text("name").unwrap());
        self.only_connection().items(REFERENCES).iter().map(label).collect()
    }
}

fn npm() -> Json {
    json!({"url": "https://npm.example.test", "access_token": "first-token"})
}

fn azure() -> Json {
    json!({
        "azurerm_spn_tenantid": "tenant",
        "azurerm_subscription_id": "subscription",
        "credentials": [{"serviceprincipalid": "client", "serviceprincipalkey": "first-key"}],
        "features": [{"validate": true}],
    })
}

#[tokio::test(start_paused = true)]
async fn a_write_only_secret_is_sent_with_each_version_and_never_stored() {
    let cases = [
        ("npm", json!({"url": "https://npm.example.test"}), "access_token", "authorization.parameters.apitoken"),
        (
            "argocd",
            json!({"url": "https://cd.example.test"}),
            "authentication_token[0].token",
            "authorization.parameters.apitoken",
        ),
        ("github", json!({}), "personal_access_token", "authorization.parameters.AccessToken"),
        ("ssh", json!({"host": "build", "username": "robot"}), "private_key", "data.PrivateKey"),
    ];
    for (kind, config, field, place) in cases {
        let organization = Organization::new().await;
        let (mut connection, mut config) = organization.connection(kind, config);
        for (secret, version, held) in
            [("hidden-1", 1, "hidden-1"), ("hidden-2", 1, "hidden-1"), ("hidden-3", 2, "hidden-3")]
        {
            config.put("description", format!("Step {}", secret.trim_start_matches("hidden")));
            config.put(&format!("{field}_wo"), secret);
            config.put(&format!("{field}_wo_version"), version);
            connection.apply(&config).await.unwrap();
            assert_eq!(organization.only_connection().text(place), Some(held), "{kind}");
            assert!(!stored(connection.state()).to_string().contains("hidden"), "{kind}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_given_in_exactly_one_form_and_may_change_it() {
    let organization = Organization::new().await;
    let (mut connection, plain) = organization.connection("npm", npm());
    connection.apply(&plain).await.unwrap();

    let mut config = plain.clone();
    config.put("access_token_wo", "second-token");
    config.put("access_token_wo_version", 1);
    assert!(connection.apply(&config).await.unwrap_err().mentions("together with `access_token_wo`"));
    config.take_at("access_token");
    for (config, held) in [(&config, "second-token"), (&plain, "first-token")] {
        assert_eq!(connection.apply(config).await.unwrap(), Action::Update);
        assert_eq!(organization.only_connection().text("authorization.parameters.apitoken"), Some(held));
    }
    config.take_at("access_token_wo");
    assert!(connection.apply(&config).await.unwrap_err().mentions("access_token is required"));
}

#[tokio::test(start_paused = true)]
async fn a_write_only_secret_keeps_its_variable_out_of_the_state() {
    let organization = Organization::new().await;
    let mut variables = tfkeel_sim::provider_env(HOST);
    variables.push(("AZDO_GENERIC_SERVICE_CONNECTION_PASSWORD".into(), "from-the-variable".into()));
    let driver = Driver::new(provider().within(surroundings(&organization.simulator, variables)), &json!({})).unwrap();
    let mut connection = driver.resource("azuredevops_serviceendpoint_generic");
    let (_, mut config) = organization.connection("generic", json!({"server_url": "https://one.example.test"}));
    connection.apply(&config).await.unwrap();
    assert_eq!(connection.state().text("password"), Some("from-the-variable"));

    config.put("password_wo", "written-only");
    config.put("password_wo_version", 1);
    connection.apply(&config).await.unwrap();
    assert_eq!(connection.state().text("password"), None);
    assert_eq!(organization.only_connection().text("authorization.parameters.password"), Some("written-only"));
}

#[tokio::test(start_paused = true)]
async fn shares_follow_the_configuration_also_after_a_lost_reply() {
    let organization = Organization::new().await;
    let (east, west) = (organization.another_project("east").await, organization.another_project("west").await);
    let (mut connection, mut config) = organization.connection("npm", npm());
    config.put("shared_project_ids", json!([east]));
    organization.simulator.inject(Fault::lose_reply().method(Method::PATCH));
    connection.apply(&config).await.unwrap();
    assert_eq!(organization.shares(), ["shop/feed", "east/feed"]);

    config.put("service_endpoint_name", "packages");
    connection.apply(&config).await.unwrap();
    assert_eq!(organization.shares(), ["shop/packages", "east/packages"]);

    config.put("shared_project_ids", json!([west]));
    connection.apply(&config).await.unwrap();
    assert_eq!(organization.shares(), ["shop/packages", "west/packages"]);

    connection.destroy().await.unwrap();
    assert!(organization.stored("endpoints").is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_share_that_the_configuration_never_named_is_left_alone() {
    let organization = Organization::new().await;
    let (mut connection, mut config) = organization.connection("npm", npm());
    connection.apply(&config).await.unwrap();
    let mut by_another = config.clone();
    by_another.put("shared_project_ids", json!([organization.another_project("east").await]));
    connection.clone().apply(&by_another).await.unwrap();

    connection.refresh().await.unwrap();
    config.put("service_endpoint_name", "packages");
    connection.apply(&config).await.unwrap();
    connection.destroy().await.unwrap();
    assert_eq!(organization.shares(), ["east/feed"]);
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_fails_its_test_is_neither_made_nor_changed() {
    let organization = Organization::new().await;
    let (mut connection, mut config) = organization.connection("azurerm", azure());
    let refuse = || {
        let edit =
            |reply: &mut Json| *reply = json!({"statusCode": "badRequest", "errorMessage": "The key has expired."});
        organization.simulator.inject(Fault::edit_reply(edit).path_contains("endpointproxy"));
    };
    refuse();
    assert!(connection.apply(&config).await.unwrap_err().mentions("The key has expired."));
    assert!(!connection.exists() && organization.stored("endpoints").is_empty());

    organization.simulator.clear_faults();
    connection.apply(&config).await.unwrap();
    config.put("credentials[0].serviceprincipalkey", "second-key");
    // Role assignments that name the principal must not be replaced for a new key.
    assert_eq!(connection.plan(&config).await.unwrap().after.state.text("service_principal_id"), Some("client"));
    refuse();
    assert!(connection.apply(&config).await.unwrap_err().mentions("failed its test"));
    assert_eq!(organization.only_connection().text("authorization.parameters.serviceprincipalkey"), Some("first-key"));
}

#[tokio::test(start_paused = true)]
async fn a_generic_connection_is_checked_against_the_catalogue_at_plan() {
    let organization = Organization::new().await;
    let valid = json!({"type": "generic", "server_url": "https://one.example.test", "authorization_scheme": "UsernamePassword"});
    let (connection, valid) = organization.connection("generic_v2", valid);
    for (field, value, expected) in [
        ("type", json!("teapot"), "does not have"),
        ("authorization_scheme", json!("Token"), "takes: UsernamePassword"),
        ("authorization_parameters", json!({"pin": "12345"}), "takes: username, password"),
        ("parameters", json!({"colour": "red"}), "takes: none"),
    ] {
        let mut config = valid.clone();
        config.put(field, value);
        assert!(connection.plan(&config).await.err().unwrap().mentions(expected), "{field}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_data_source_finds_a_connection_by_name_or_id() {
    let organization = Organization::new().await;
    let (mut connection, config) = organization.connection("azurerm", azure());
    connection.apply(&config).await.unwrap();
    let id = connection.state().text("id");
    let find = async |key| {
        organization.driver.read_data("azuredevops_serviceendpoint_azurerm", &organization.within(key)).await
    };
    for key in [json!({"service_endpoint_name": "FEED"}), json!({"service_endpoint_id": id})] {
        let found = find(key).await.unwrap();
        let shown = ["id", "service_endpoint_id", "service_principal_id", "server_url"].map(|field| found.text(field));
        assert_eq!(shown, [id, id, Some("client"), Some("https://management.azure.com/")]);
    }
    assert!(find(json!({"service_endpoint_name": "other"})).await.unwrap_err().mentions("no connection \"other\""));
}
