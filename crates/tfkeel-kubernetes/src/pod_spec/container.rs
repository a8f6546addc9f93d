//! A container.

use tfkeel_sdk::prelude::*;

use super::{environment, probe, security};
use crate::{
    formats,
    shared::{amounts, port_number, reference, section},
};

/// One of the containers that the pod is for.
pub fn main() -> Block {
    declare().adjust("restart_policy", |policy| {
        policy.exempt(Law::Settles, "The cluster drops it, but for an init container.")
    })
}

/// An init container. Only a sidecar has probes and hooks.
pub fn init() -> Block {
    let named = declare().adjust("name", |name| name.without_examples().example("setup").example("prepare"));
    ["readiness_probe", "startup_probe", "liveness_probe", "lifecycle"]
        .iter()
        .fold(named, |container, name| container.adjust(name, |field| field.tried_with("restart_policy", "Always")))
}

fn declare() -> Block {
    let probe = probe::declare();
    let decisive = probe.clone().adjust("success_threshold", |threshold| {
        threshold.exempt(Law::NothingIgnored, "The cluster takes only 1, but for a readiness probe.")
    });
    let claims =
        ["first", "second"].map(|name| json!({"name": name, "persistent_volume_claim": [{"claim_name": name}]}));
    Block::new([
        reference("name").required().doc("The name, which is unique in the pod."),
        string("image").needed().example("registry.invalid/app:1").example("registry.invalid/app:2").doc("The image."),
        string("image_pull_policy")
            .optional_computed()
            .example("Always")
            .example("Never")
            .doc("When the image is pulled: `Always`, `IfNotPresent` or `Never`."),
        string_list("command").doc("The program and its first arguments, instead of the image's entry point."),
        string_list("args").doc("The arguments, instead of the image's command."),
        string("working_dir").doc("The directory in which it starts."),
        blocks("env", environment::variable()).key(&["name"]).doc("Environment variables."),
        blocks("env_from", environment::source()).doc("Config maps and secrets whose keys all become variables."),
        blocks("port", port()).at("ports").key(&["container_port", "protocol"]).doc("The ports that it listens on."),
        block("resources", resources()).cleared_when_removed().doc("The CPU, memory and other resources."),
        blocks("volume_mount", mount())
            .at("volumeMounts")
            .key(&["mount_path"])
            .tried_with("../volume", json!(claims))
            .doc("Volumes mounted as files."),
        blocks("volume_device", device())
            .at("volumeDevices")
            .tried_with("../volume", json!(claims))
            .doc("Volumes attached as raw devices."),
        section("startup_probe", decisive.clone()).doc("Holds back the other probes until it passes."),
        section("liveness_probe", decisive).doc("Restarts the container when it fails."),
        section("readiness_probe", probe).doc("Takes the pod out of its services while it fails."),
        section("lifecycle", probe::hooks()).doc("Actions around the start and the stop."),
        section("security_context", security::of_container()).doc("Security settings, which override the pod's."),
        string("restart_policy").cleared_when_removed().one_of(&["Always"]).doc("Makes an init container a sidecar."),
        boolean("stdin").default(false).doc("Whether standard input is open."),
        boolean("stdin_once").default(false).doc("Whether it closes when the first client detaches."),
        boolean("tty").default(false).doc("Whether it has a terminal."),
        string("termination_message_path").default("/dev/termination-log").doc("The file for its last message."),
        string("termination_message_policy")
            .optional_computed()
            .one_of(&["File", "FallbackToLogsOnError"])
            .doc("Whether the end of the log stands in for that message."),
    ])
}

fn port() -> Block {
    Block::new([
        port_number("container_port").required().doc("The port at the pod's address."),
        string("protocol").default("TCP").one_of(&["TCP", "UDP", "SCTP"]).doc("The protocol."),
        string("name").format(&formats::PORT_NAME).doc("A name by which services and probes can refer to it."),
        port_number("host_port").doc("A port of the node that leads to it."),
        string("host_ip").at("hostIP").example("192.0.2.1").example("192.0.2.2").doc("The node's address for that."),
    ])
}

fn resources() -> Block {
    Block::new([
        amounts("limits")
            .cleared_when_removed()
            .example(json!({"cpu": "1"}))
            .example(json!({"cpu": "2", "memory": "1Gi"}))
            .doc("The most that it may use."),
        amounts("requests")
            .cleared_when_removed()
            .example(json!({"cpu": "0.1"}))
            .example(json!({"memory": "64Mi"}))
            .doc("What is reserved for it."),
    ])
}

fn mount() -> Block {
    Block::new([
        reference("name").required().doc("The volume."),
        string("mount_path").required().example("/one").example("/two").doc("Where it appears."),
        boolean("read_only").default(false).doc("Whether writing is refused."),
        reference("sub_path").conflicts_with(&["sub_path_expr"]).doc("The part of the volume to mount."),
        reference("sub_path_expr").doc("As `sub_path`, with `$(VARIABLE)` expanded."),
        string("mount_propagation")
            .default("None")
            .one_of(&["None", "HostToContainer", "Bidirectional"])
            .doc("Which way later mounts pass between the node and the container."),
    ])
}

fn device() -> Block {
    Block::new([
        reference("name").required().doc("The volume, which must be a claim."),
        string("device_path").required().example("/dev/one").example("/dev/two").doc("Where it appears."),
    ])
}
