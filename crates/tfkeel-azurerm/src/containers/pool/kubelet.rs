//! A pool's `kubelet_config`.

use tfkeel_sdk::prelude::*;

pub fn config() -> Block {
    let number = |name| integer(name).omitted_at_default();
    Block::new([
        string("cpu_manager_policy").one_of(&["none", "static"]).doc("How CPUs are assigned to containers."),
        boolean("cpu_cfs_quota_enabled").at("cpuCfsQuota").default(true).doc("Whether CPU limits are enforced."),
        string("cpu_cfs_quota_period").example("100ms").example("200ms").doc("The period of that enforcement."),
        number("image_gc_high_threshold").between(0, 100).doc("The disk use, in percent, at which images are removed."),
        number("image_gc_low_threshold").between(0, 100).doc("The disk use, in percent, at which that stops."),
        string("topology_manager_policy")
            .one_of(&["none", "best-effort", "restricted", "single-numa-node"])
            .doc("How resources are aligned with NUMA nodes."),
        string_set("allowed_unsafe_sysctls").doc("Unsafe sysctls, or patterns of them, that pods may set."),
        number("container_log_max_size_mb").at("containerLogMaxSizeMB").doc("The size at which a log is rotated."),
        integer("container_log_max_files")
            .optional_computed()
            .between(2, i64::MAX)
            .doc("The most log files of one container."),
        number("pod_max_pid").at("podMaxPids").doc("The most processes in one pod."),
    ])
    .formerly("container_log_max_line", "container_log_max_files")
    // Without this, Azure refuses a swap file.
    .constant("failSwapOn", false)
}
