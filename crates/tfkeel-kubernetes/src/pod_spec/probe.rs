//! Probes and lifecycle hooks: what the kubelet does to a running container.

use tfkeel_sdk::prelude::*;

use crate::shared::{count, port, port_number, reference, section};

pub fn declare() -> Block {
    let grpc = Block::new([
        port_number("port").required().doc("The port."),
        reference("service").always_sent().doc("The service to ask about."),
    ]);
    actions()
        .and([
            section("grpc", grpc).doc("Calls the gRPC health check."),
            count("initial_delay_seconds", 0).doc("The time before the first try."),
            count("period_seconds", 1).default(10).doc("The time between tries."),
            count("timeout_seconds", 1).default(1).doc("How long a try may take."),
            count("failure_threshold", 1).default(3).doc("How many failures in a row count as failing."),
            count("success_threshold", 1).default(1).doc("How many successes in a row count as passing again."),
        ])
        .exactly_one_of(&["exec", "http_get", "tcp_socket", "grpc"])
}

pub fn hooks() -> Block {
    let action = actions().exactly_one_of(&["exec", "http_get", "tcp_socket"]);
    Block::new([
        section("post_start", action.clone()).doc("Runs right after the container is made."),
        section("pre_stop", action).doc("Runs before the container is signalled to stop."),
    ])
}

fn actions() -> Block {
    let exec =
        Block::new([string_list("command").needed().doc("The program and its arguments. No shell is involved.")]);
    let header = Block::new([reference("name").needed().doc("The header's name."), string("value").doc("Its value.")]);
    let request = Block::new([
        string("scheme").default("HTTP").one_of(&["HTTP", "HTTPS"]).doc("The scheme."),
        reference("host").doc("The host, if not the pod's address."),
        port("port").needed().doc("The port's number or name."),
        string("path").cleared_when_removed().example("/one").example("/two").doc("The path, if not `/`."),
        blocks("http_header", header).at("httpHeaders").doc("Headers to send."),
    ]);
    let socket = Block::new([port("port").required().doc("The port's number or name.")]);
    Block::new([
        section("exec", exec).doc("Runs a command in the container."),
        section("http_get", request).doc("Sends a GET request."),
        section("tcp_socket", socket).doc("Opens a TCP connection."),
    ])
}
