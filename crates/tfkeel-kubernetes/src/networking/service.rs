//! A service.

use tfkeel_sdk::prelude::*;

use super::{load_balancer, protocol, service_type};
use crate::{
    Client,
    client::ApiPath,
    shared::{port, port_number, reference},
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::namespaced("v1", "Service", "services");
const BALANCED: &[&str] = &["LoadBalancer"];

static CLUSTER_IP: Format = Format::new(
    "an IP address, or `None`",
    |text| text == "None" || (format::IP_ADDRESS.accepts)(text),
    &["None", "10.96.0.50"],
)
.same_if(format::IP_ADDRESS.same);

pub fn resource() -> Resource<Client> {
    let fields = KIND.with([
        block("spec", spec()).required().doc("Its pods, its ports and how it is reached."),
        status(),
        boolean("wait_for_load_balancer")
            .default(true)
            .local()
            .doc("Whether an apply that makes it a `LoadBalancer` waits until it has an address."),
    ]);
    KIND.resource("One address for a set of pods.", fields, Service)
        .timeouts(Timeouts::minutes(10, 20, 10, 20))
        .upgrade(load_balancer::drop_former_addresses)
}

pub fn data_source() -> DataSource<Client> {
    let spec = block("spec", spec()).computed().doc("Its pods, its ports and how it is reached.");
    KIND.data_source("An existing service. If there is none, `spec` is null.", [spec, status()])
        .tried_with("metadata.name", "${kubernetes_service_v1.metadata.name}")
}

fn status() -> Field {
    load_balancer::status([string("ip_mode").doc("Whether packets arrive with `ip` as their destination.")])
}

fn spec() -> Block {
    let web = json!({"name": "web", "port": 80});
    Block::new([
        string("type")
            .default("ClusterIP")
            .one_of(&["NodePort", "LoadBalancer", "ExternalName", "ClusterIP"])
            .doc("From where it can be reached."),
        string_map("selector").doc("The labels of its pods."),
        // The server itself gives a node port back to the port of the same name.
        blocks("port", service_port())
            .at("ports")
            .needed()
            .key(&["port", "protocol"])
            .example(web.clone())
            .example(json!([{"name": "admin", "port": 9000}, web]))
            .doc("Its ports."),
        string("external_name")
            .required_when("type", &["ExternalName"])
            .example("one.example.test")
            .example("two.example.test")
            .doc("The host name that an `ExternalName` service stands for."),
        boolean("publish_not_ready_addresses").default(false).doc("Whether pods that are not ready are listed too."),
    ])
    .and(addresses())
    .and(routing())
    .and(balancing())
}

fn service_port() -> Block {
    Block::new([
        reference("name").doc("Its name, which it needs if there are several."),
        port_number("port").required().example(81).example(82).doc("The port that the service listens on."),
        protocol(),
        reference("app_protocol").doc("The application's protocol, such as `http`."),
        port("target_port").optional_computed().doc("The number or name of the pods' port; `port` if unset."),
        integer("node_port")
            .optional_computed()
            .between(0, 65535)
            .example(30010)
            .example(30011)
            .tried_with("/spec.type", "NodePort")
            .doc("The port on every node. The cluster chooses one if it is unset."),
    ])
}

fn addresses() -> [Field; 5] {
    [
        string("cluster_ip")
            .at("clusterIP")
            .optional_computed()
            .format(&CLUSTER_IP)
            .replaces()
            .doc("Its address in the cluster, or `None` for a headless service."),
        string_list("cluster_ips")
            .at("clusterIPs")
            .optional_computed()
            .format(&CLUSTER_IP)
            .at_most(2)
            .replaces()
            .follows(&["ip_families", "ip_family_policy"])
            .example(json!(["None"]))
            .tried_with("cluster_ip", "None")
            .doc("Its address of each IP family. The first is `cluster_ip`."),
        string_list("ip_families")
            .optional_computed()
            .one_of(&["IPv4", "IPv6"])
            .at_most(2)
            .follows(&["ip_family_policy"])
            .doc("The IP families of its addresses."),
        string("ip_family_policy")
            .optional_computed()
            .one_of(&["PreferDualStack", "SingleStack", "RequireDualStack"])
            .doc("Whether it has an address of each family."),
        string_set("external_ips")
            .at("externalIPs")
            .format(&format::IP_ADDRESS)
            .doc("Further addresses, for which the nodes accept traffic."),
    ]
}

fn routing() -> [Field; 4] {
    let timeout = integer("timeout_seconds").optional_computed().between(1, 86400).doc("How long it lasts.");
    let by_address = block("client_ip", Block::new([timeout])).at("clientIP").optional_computed();
    let policy = |name| string(name).optional_computed().one_of(&["Local", "Cluster"]);
    [
        policy("external_traffic_policy")
            .tried_with("type", "LoadBalancer")
            .doc("Whether traffic from outside stays on the node where it arrives."),
        policy("internal_traffic_policy").doc("Whether traffic from a pod stays on that pod's node."),
        string("session_affinity")
            .default("None")
            .one_of(&["ClientIP", "None"])
            .doc("Whether a client keeps reaching the same pod."),
        block("session_affinity_config", Block::new([by_address.doc("Affinity by the client's address.")]))
            .optional_computed()
            .only_when("session_affinity", &["ClientIP"])
            .follows(&["session_affinity"])
            .doc("Settings of `session_affinity`."),
    ]
}

fn balancing() -> [Field; 5] {
    [
        // The server refuses it for the other types.
        boolean("allocate_load_balancer_node_ports")
            .default(true)
            .omitted_at_default()
            .only_when("type", BALANCED)
            .doc("Whether the ports of a load balancer get node ports."),
        string("load_balancer_class")
            .only_when("type", BALANCED)
            .replaces()
            .example("example.test/one")
            .example("example.test/two")
            .doc("What implements the load balancer, if not the cloud."),
        string("load_balancer_ip")
            .at("loadBalancerIP")
            .format(&format::IP_ADDRESS)
            .doc("The address to ask the load balancer for."),
        string_set("load_balancer_source_ranges")
            .format(&format::CIDR)
            .tried_with("type", "LoadBalancer")
            .doc("The clients that the load balancer admits."),
        port_number("health_check_node_port")
            .optional_computed()
            .replaces()
            .example(30020)
            .example(30021)
            .tried_with("external_traffic_policy", "Local")
            .tried_with("type", "LoadBalancer")
            .doc("Where a load balancer checks the nodes, if `external_traffic_policy` is `Local`."),
    ]
}

struct Service;

#[async_trait]
impl Conduct for Service {
    fn plan(&self, config: &Value, prior: &Value, planned: &mut Value) {
        service_type::reopen(config, prior, planned);
    }

    async fn settle(&self, client: &Client, call: &Call, path: &ApiPath, service: Json) -> Result<Json> {
        let is_balanced = |state: &Value| state.text("spec.type") == Some("LoadBalancer");
        let had_address = is_balanced(call.prior()) && !call.is_retry();
        if is_balanced(call.values()) && !had_address && call.flag("wait_for_load_balancer") {
            return load_balancer::wait_for_address(client, path).await;
        }
        Ok(service)
    }

    fn is_settled(&self, service: &Json) -> bool {
        service.text("spec.type") != Some("LoadBalancer") || load_balancer::has_address(service)
    }
}
