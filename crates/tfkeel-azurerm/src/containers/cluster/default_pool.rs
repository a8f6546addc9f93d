//! The system pool that a cluster is made with.

use tfkeel_sdk::prelude::*;

use crate::containers::pool;

/// Where the cluster's document has this pool, in the form of an added one.
pub const AT: &str = "defaultPool";

const COUNT: &str = "default_node_pool.node_count";
const CRITICAL_ADDONS_TAINT: &str = "CriticalAddonsOnly=true:NoSchedule";

pub fn field() -> Field {
    let own = [
        string("type")
            .default("VirtualMachineScaleSets")
            .one_of(&["VirtualMachineScaleSets"])
            .exempt(Law::NothingIgnored, "It has one value.")
            .replaces()
            .doc("What holds the nodes."),
        boolean("only_critical_addons_enabled")
            .at("nodeTaints")
            .sent_as(critical_addons_taint())
            .omitted_at_default()
            .when_removed(json!([]))
            .doc("Whether only pods that tolerate `CriticalAddonsOnly` run here."),
        string_list("node_taints")
            .local()
            .at_most(0)
            .exempt(Law::NothingIgnored, "It can only be empty.")
            .deprecated("It can only be empty. Remove it; `only_critical_addons_enabled` sets the one allowed taint.")
            .doc("Accepted while it is empty."),
    ];
    let pool = pool::shared(1)
        .and(under("properties", own))
        .adjust("name", |name| name.replaces_when(is_renamed))
        .adjust("min_count", |count| count.required_when("auto_scaling_enabled", &["true"]))
        .adjust("upgrade_settings.max_surge", Field::required)
        .adjust("workload_runtime", |runtime| runtime.one_of(&["OCIContainer"]))
        .constant("properties.mode", "System")
        .constant("properties.osType", "Linux");
    block("default_node_pool", pool).at(AT).required().doc("The pool that runs the system's own pods.")
}

/// A rotation that was cut short leaves the stand-in in the state, and going back from it is no rename.
fn is_renamed(prior: &Value, planned: &Value) -> bool {
    let name = prior.text("default_node_pool.name");
    name.is_some() && name != planned.text("default_node_pool.temporary_name_for_rotation")
}

fn critical_addons_taint() -> codec::Codec {
    codec::Codec::new(
        |on| Ok(if on == true { json!([CRITICAL_ADDONS_TAINT]) } else { json!([]) }),
        |taints| {
            let mut taints = taints.as_array()?.iter().filter_map(Json::as_str);
            Some(taints.any(|taint| taint.eq_ignore_ascii_case(CRITICAL_ADDONS_TAINT)).into())
        },
    )
}

/// The pools that a cluster lists, each in the form of an added one.
pub fn all_of(cluster: &Json) -> Vec<Json> {
    let as_pool = |profile: &Json| {
        let mut properties = profile.clone();
        json!({"name": properties.take_at("name"), "properties": properties})
    };
    cluster.items("properties.agentPoolProfiles").iter().map(as_pool).collect()
}

/// Moves the pool into the list with which a cluster is made.
pub fn list_in(body: &mut Json) {
    let mut pool = body.take_at(AT);
    let mut profile = pool.take_at("properties");
    profile.put("name", pool.take_at("name"));
    body.put("properties.agentPoolProfiles[0]", profile);
}

/// The default pool: the one that `state` names, else its stand-in, else the first system pool.
pub fn find<'a>(pools: &'a [Json], state: &Value) -> Option<&'a Json> {
    let named = |path| state.text(path).and_then(|name| pools.iter().find(|pool| pool.text("name") == Some(name)));
    named("default_node_pool.name")
        .or_else(|| stand_in(pools, state))
        .or_else(|| named("default_node_pool.temporary_name_for_rotation"))
        .or_else(|| pools.iter().find(|pool| pool.text("properties.mode") == Some("System")))
}

/// What a rotation of the default pool has left behind.
pub fn stand_in<'a>(pools: &'a [Json], state: &Value) -> Option<&'a Json> {
    let name = state.text("default_node_pool.name")?;
    pools.iter().find(|pool| pool::stands_in_for(pool, name))
}

/// Azure takes a first count only within the autoscaler's bounds.
pub fn check_new(cluster: &Value) -> Result<()> {
    let number = |name| cluster.at("default_node_pool").at(name).as_i64();
    match (number("min_count"), number("node_count"), number("max_count")) {
        (Some(least), Some(count), Some(most)) if !(least..=most).contains(&count) => {
            let detail = format!("{COUNT} is {count}. It must be between `min_count` and `max_count`.");
            Err(Error::new(format!("Invalid {COUNT}"), detail).at("default_node_pool"))
        }
        _ => Ok(()),
    }
}

/// The autoscaler owns the count, so a stale one in the configuration must not shrink the pool.
pub fn check_count(prior: &Value, planned: &Value) -> Result<()> {
    let counts = prior.at(COUNT).as_i64().zip(planned.at(COUNT).as_i64());
    if planned.flag("default_node_pool.auto_scaling_enabled") && counts.is_some_and(|(old, new)| old != new) {
        let detail = format!("{COUNT} cannot change while the autoscaler is on. Remove it, or ignore its changes.");
        return Err(Error::new("The autoscaler sets the count", detail).at("default_node_pool"));
    }
    Ok(())
}
