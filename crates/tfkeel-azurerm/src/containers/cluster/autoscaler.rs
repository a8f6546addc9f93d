//! What adds and removes nodes and pods: the cluster autoscaler, node provisioning, KEDA and the vertical autoscaler.

use tfkeel_sdk::prelude::*;

pub fn fields() -> [Field; 3] {
    let provisioning = Block::new([
        string("mode").default("Manual").one_of(&["Manual", "Auto"]).doc("`Auto` makes nodes for pending pods."),
        string("default_node_pools")
            .default("Auto")
            .one_of(&["Auto", "None"])
            .doc("Whether Azure supplies Karpenter pools of its own."),
    ]);
    let workloads = Block::new([
        boolean("keda_enabled").at("keda.enabled").default(false).doc("Whether KEDA is installed."),
        boolean("vertical_pod_autoscaler_enabled")
            .at("verticalPodAutoscaler.enabled")
            .default(false)
            .doc("Whether the vertical pod autoscaler is installed."),
    ]);
    [
        block("auto_scaler_profile", cluster_autoscaler()).optional_computed().doc("Settings of the autoscaler."),
        block("node_provisioning_profile", provisioning.at_least_one_of(&["mode", "default_node_pools"]))
            .optional_computed()
            .doc("Automatic provisioning of nodes."),
        block("workload_autoscaler_profile", workloads)
            .at("workloadAutoScalerProfile")
            .when_removed(json!({"keda": {"enabled": false}, "verticalPodAutoscaler": {"enabled": false}}))
            .doc("Autoscalers for pods."),
    ]
}

fn cluster_autoscaler() -> Block {
    let flag = |name, at: &'static str| boolean(name).at(at).sent_as(codec::text());
    let text = |name, at: &'static str| string(name).at(at).optional_computed();
    let time = |name, at| text(name, at).format(&format::DURATION);
    Block::new([
        flag("balance_similar_node_groups", "balance-similar-node-groups")
            .default(false)
            .doc("Whether similar pools are kept at the same size."),
        boolean("daemonset_eviction_for_empty_nodes_enabled")
            .at("daemonset-eviction-for-empty-nodes")
            .default(false)
            .doc("Whether a daemon set's pods are evicted before an empty node is removed."),
        boolean("daemonset_eviction_for_occupied_nodes_enabled")
            .at("daemonset-eviction-for-occupied-nodes")
            .default(true)
            .doc("Whether they are evicted before any other node is removed."),
        text("empty_bulk_delete_max", "max-empty-bulk-delete")
            .example("5")
            .example("20")
            .doc("The most empty nodes that are removed at once."),
        string("expander")
            .default("random")
            .one_of(&["least-waste", "most-pods", "priority", "random"])
            .doc("How the pool to grow is chosen."),
        boolean("ignore_daemonsets_utilization_enabled")
            .at("ignore-daemonsets-utilization")
            .default(false)
            .doc("Whether daemon sets are left out of a node's use."),
        text("max_graceful_termination_sec", "max-graceful-termination-sec")
            .example("300")
            .example("900")
            .doc("Seconds that pods have to end when their node is removed."),
        string("max_node_provisioning_time")
            .at("max-node-provision-time")
            .default("15m")
            .format(&format::DURATION)
            .doc("How long a new node may take."),
        integer("max_unready_nodes")
            .at("ok-total-unready-count")
            .sent_as(codec::text())
            .default(3)
            .between(0, i64::MAX)
            .doc("Unready nodes that are tolerated, whatever their share."),
        float("max_unready_percentage")
            .at("max-total-unready-percentage")
            .sent_as(codec::text())
            .default(45)
            .between(0, 100)
            .doc("The share of unready nodes at which the autoscaler halts."),
        time("new_pod_scale_up_delay", "new-pod-scale-up-delay").doc("The age below which pending pods are ignored."),
        time("scale_down_delay_after_add", "scale-down-delay-after-add").doc("The pause after adding a node."),
        time("scale_down_delay_after_delete", "scale-down-delay-after-delete").doc("The pause after removing one."),
        time("scale_down_delay_after_failure", "scale-down-delay-after-failure")
            .doc("The pause after failing to remove one."),
        time("scale_down_unneeded", "scale-down-unneeded-time").doc("How long an unneeded node is kept."),
        time("scale_down_unready", "scale-down-unready-time").doc("How long an unneeded, unready node is kept."),
        text("scale_down_utilization_threshold", "scale-down-utilization-threshold")
            .example("0.4")
            .example("0.6")
            .doc("The use, from 0 to 1, below which a node may be removed."),
        time("scan_interval", "scan-interval").doc("How often the cluster is looked at."),
        flag("skip_nodes_with_local_storage", "skip-nodes-with-local-storage")
            .default(false)
            .doc("Whether nodes whose pods have local storage are kept."),
        flag("skip_nodes_with_system_pods", "skip-nodes-with-system-pods")
            .default(true)
            .doc("Whether nodes with pods of `kube-system` are kept."),
    ])
}
