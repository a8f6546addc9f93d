//! What the cluster allocates or takes back when a service becomes another type of service.
//!
//! All else stays known in the plan: much depends on a `cluster_ip`, and most changes of type keep it.

use tfkeel_sdk::prelude::*;

/// Whether a service with this spec has something; `None` while that is unknown.
type Has = fn(&Value) -> Option<bool>;

/// Makes unknown each value that is left to the cluster, and that this update may bring or take away.
pub fn reopen(config: &Value, prior: &Value, planned: &mut Value) {
    if prior.is_null() {
        return;
    }
    let ports: Vec<_> =
        (0..config.at("spec.port").items().len()).map(|index| format!("spec.port.{index}.node_port")).collect();
    let within_cluster = ["cluster_ip", "cluster_ips", "ip_families", "ip_family_policy", "internal_traffic_policy"];
    // In this order, since the health check depends on the policy.
    let allocations: [(Has, Vec<String>); 5] = [
        (has_cluster_ip, within_cluster.map(|name| format!("spec.{name}")).into()),
        (is_on_nodes, ports.clone()),
        (is_reached_from_outside, vec!["spec.external_traffic_policy".to_owned()]),
        (has_health_check, vec!["spec.health_check_node_port".to_owned()]),
        (is_balanced, vec!["status".to_owned()]),
    ];
    let is_left_to_cluster = |path: &&String| config.at(path).is_null() || config.at(path).as_str() == Some("");
    for (has, paths) in allocations {
        if has(planned.get("spec")).is_none_or(|after| Some(after) != has(prior.get("spec"))) {
            paths.iter().filter(is_left_to_cluster).for_each(|path| planned.set(path, Value::Unknown));
        }
    }
    // A load balancer that stops asking for node ports keeps those that it has. One that starts gets the rest.
    let declines = |state: &Value| state.at("spec.allocate_load_balancer_node_ports").as_bool() == Some(false);
    if declines(prior) && !declines(planned) {
        for path in ports.iter().filter(is_left_to_cluster) {
            if planned.at(path).is_zero() {
                planned.set(path, Value::Unknown);
            }
        }
    }
}

fn known<'a>(spec: &'a Value, name: &str) -> Option<&'a Value> {
    Some(spec.at(name)).filter(|value| !value.has_unknown())
}

fn is(spec: &Value, name: &str, word: &str) -> Option<bool> {
    Some(known(spec, name)?.as_str() == Some(word))
}

fn is_balanced(spec: &Value) -> Option<bool> {
    is(spec, "type", "LoadBalancer")
}

fn has_cluster_ip(spec: &Value) -> Option<bool> {
    Some(!is(spec, "type", "ExternalName")?)
}

fn is_on_nodes(spec: &Value) -> Option<bool> {
    Some(is(spec, "type", "NodePort")? || is_balanced(spec)?)
}

fn is_reached_from_outside(spec: &Value) -> Option<bool> {
    Some(is_on_nodes(spec)? || has_cluster_ip(spec)? && !known(spec, "external_ips")?.is_empty())
}

fn has_health_check(spec: &Value) -> Option<bool> {
    Some(is_balanced(spec)? && is(spec, "external_traffic_policy", "Local")?)
}
