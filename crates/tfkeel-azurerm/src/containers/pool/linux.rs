//! A pool's `linux_os_config`.

use tfkeel_sdk::prelude::*;

const PORT_RANGE: &str = "netIpv4IpLocalPortRange";
const FIRST_PORT: &str = "net_ipv4_ip_local_port_range_min";
const LAST_PORT: &str = "net_ipv4_ip_local_port_range_max";

/// The numeric kernel settings, with their bounds.
const SYSCTLS: &[(&str, i64, i64, &str)] = &[
    ("fs_aio_max_nr", 65_536, 6_553_500, "The most asynchronous I/O requests."),
    ("fs_file_max", 8192, 12_000_500, "The most open files on a node."),
    ("fs_inotify_max_user_watches", 781_250, 2_097_152, "The most file watches of one user."),
    ("fs_nr_open", 8192, 20_000_500, "The most open files of one process."),
    ("kernel_threads_max", 20, 513_785, "The most threads on a node."),
    ("net_core_netdev_max_backlog", 1000, 3_240_000, "The most received packets that may queue."),
    ("net_core_optmem_max", 20_480, 4_194_304, "The largest ancillary buffer of a socket, in bytes."),
    ("net_core_rmem_default", 212_992, 134_217_728, "The usual receive buffer, in bytes."),
    ("net_core_rmem_max", 212_992, 134_217_728, "The largest receive buffer, in bytes."),
    ("net_core_somaxconn", 4096, 3_240_000, "The most connections that may wait on a listening socket."),
    ("net_core_wmem_default", 212_992, 134_217_728, "The usual send buffer, in bytes."),
    ("net_core_wmem_max", 212_992, 134_217_728, "The largest send buffer, in bytes."),
    ("net_ipv4_neigh_default_gc_thresh1", 128, 80_000, "The size below which the ARP cache is left alone."),
    ("net_ipv4_neigh_default_gc_thresh2", 512, 90_000, "The soft limit of the ARP cache."),
    ("net_ipv4_neigh_default_gc_thresh3", 1024, 100_000, "The hard limit of the ARP cache."),
    ("net_ipv4_tcp_fin_timeout", 5, 120, "Seconds that an orphaned connection waits to close."),
    ("net_ipv4_tcp_keepalive_intvl", 10, 90, "Seconds between keep-alive probes."),
    ("net_ipv4_tcp_keepalive_probes", 1, 15, "Unanswered probes after which a connection is dropped."),
    ("net_ipv4_tcp_keepalive_time", 30, 432_000, "Idle seconds before the first probe."),
    ("net_ipv4_tcp_max_syn_backlog", 128, 3_240_000, "The most half-open connections."),
    ("net_ipv4_tcp_max_tw_buckets", 8000, 1_440_000, "The most sockets in TIME-WAIT."),
    ("net_netfilter_nf_conntrack_buckets", 65_536, 524_288, "The size of the connection tracker's hash table."),
    ("net_netfilter_nf_conntrack_max", 131_072, 2_097_152, "The most tracked connections."),
    ("vm_max_map_count", 65_530, 262_144, "The most memory mappings of one process."),
    ("vm_swappiness", 0, 100, "How readily memory is swapped out."),
    ("vm_vfs_cache_pressure", 0, 100, "How readily directory and inode caches are reclaimed."),
];

pub fn config() -> Block {
    Block::new([
        block("sysctl_config", sysctls()).at("sysctls").doc("Kernel settings."),
        string("transparent_huge_page")
            .at("transparentHugePageEnabled")
            .optional_computed()
            .one_of(&["always", "madvise", "never"])
            .doc("When transparent huge pages are used."),
        string("transparent_huge_page_defrag")
            .one_of(&["always", "defer", "defer+madvise", "madvise", "never"])
            .doc("When memory is compacted to make huge pages."),
        integer("swap_file_size_mb").at("swapFileSizeMB").omitted_at_default().doc("The size of a swap file."),
    ])
    .formerly("transparent_huge_page_enabled", "transparent_huge_page")
}

fn sysctls() -> Block {
    let port = |name| integer(name).at(PORT_RANGE).written_by(write_port_range);
    Block::new(SYSCTLS.iter().map(|(name, least, most, doc)| integer(name).between(*least, *most).doc(doc)))
        .adjust("net_ipv4_tcp_keepalive_intvl", |field| field.at("netIpv4TcpkeepaliveIntvl"))
        // At 0 the kernel never reclaims these caches, so it is taken for "unset", as upstream takes it.
        .adjust("vm_vfs_cache_pressure", Field::omitted_at_default)
        .and([
            boolean("net_ipv4_tcp_tw_reuse").default(false).doc("Whether sockets in TIME-WAIT are used again."),
            port(FIRST_PORT)
                .between(1024, 60_999)
                .requires(&[LAST_PORT])
                .read_by(|sysctls, _| sysctls.text(PORT_RANGE)?.split_whitespace().next().map(Json::from))
                .example(20_000)
                .example(30_000)
                .doc("The first port for outgoing connections."),
            port(LAST_PORT)
                .between(32_768, 65_535)
                .requires(&[FIRST_PORT])
                .read_by(|sysctls, _| sysctls.text(PORT_RANGE)?.split_whitespace().nth(1).map(Json::from))
                .doc("The last port for outgoing connections."),
        ])
        .rule(|sysctls, report| {
            if port_range(sysctls).is_some_and(|(first, last)| first > last) {
                report.error(FIRST_PORT, format!("is above `{LAST_PORT}`. Lower it."));
            }
        })
}

fn port_range(sysctls: &Value) -> Option<(i64, i64)> {
    sysctls.at(FIRST_PORT).as_i64().zip(sysctls.at(LAST_PORT).as_i64()).filter(|range| *range != (0, 0))
}

fn write_port_range(writing: Writing<'_>, sysctls: &mut Json) -> Result<(), String> {
    sysctls.take_at(PORT_RANGE);
    if let Some((first, last)) = port_range(writing.siblings) {
        sysctls.put(PORT_RANGE, format!("{first} {last}"));
    }
    Ok(())
}
