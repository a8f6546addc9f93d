use std::time::Duration;

use reqwest::{Certificate, Client, ClientBuilder, Proxy};
use tfkeel_sim::{Fault, ORGANIZATION, PERSONAL_ACCESS_TOKEN, STORAGE_SUFFIX, Server, Simulator};

fn trusting(server: &Server) -> ClientBuilder {
    Client::builder().tls_certs_only([Certificate::from_pem(server.ca_pem().as_bytes()).unwrap()]).no_proxy()
}

#[tokio::test]
async fn it_serves_https_cuts_connections_and_stops_when_dropped() {
    let simulator = Simulator::new();
    let server = simulator.serve().await.unwrap();
    let client = trusting(&server).build().unwrap();
    let url = format!("{}/metadata/endpoints?api-version=2022-09-01", server.url());

    simulator.inject(Fault::cut_connection());
    assert!(client.get(&url).send().await.is_err());
    let metadata = client.get(&url).send().await.unwrap().text().await.unwrap();
    assert!(metadata.contains(&format!(r#""resourceManager":"{}/""#, server.url())), "{metadata}");

    let ca_file = server.ca_file().to_owned();
    drop(server);
    assert!(!ca_file.exists());
    let stopped = async { while client.get(&url).send().await.is_ok() {} };
    assert!(tokio::time::timeout(Duration::from_secs(10), stopped).await.is_ok());
}

#[tokio::test]
async fn the_proxy_answers_for_storage_hosts_and_forwards_nothing() {
    let simulator = Simulator::new();
    let server = simulator.serve().await.unwrap();
    let (_, proxy) = server.env().into_iter().find(|(name, _)| name == "HTTPS_PROXY").unwrap();
    let client = trusting(&server).proxy(Proxy::all(proxy).unwrap()).build().unwrap();

    let reply = client.get(format!("https://files.blob.{STORAGE_SUFFIX}/")).send().await.unwrap();
    assert_eq!(reply.headers()["x-ms-error-code"], "ResourceNotFound");
    assert!(client.get(server.url()).send().await.is_err());
    assert_eq!(simulator.requests().len(), 1);
}

#[tokio::test]
async fn the_proxy_answers_for_the_organizations_identity_host() {
    let simulator = Simulator::new();
    let server = simulator.serve().await.unwrap();
    let (_, proxy) = server.env().into_iter().find(|(name, _)| name == "HTTPS_PROXY").unwrap();
    let client = trusting(&server).proxy(Proxy::all(proxy).unwrap()).build().unwrap();

    let url = format!("https://{ORGANIZATION}.vssps.visualstudio.com/_apis/Organization/Collections/me");
    let reply = client.get(url).basic_auth("", Some(PERSONAL_ACCESS_TOKEN)).send().await.unwrap();
    assert!(reply.text().await.unwrap().contains(&format!(r#""name":"{ORGANIZATION}""#)));
    assert_eq!(simulator.requests().len(), 1);
}
