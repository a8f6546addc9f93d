//! The security settings of a pod and of a container.

use tfkeel_sdk::prelude::*;

use crate::shared::{integer_text, reference, section};

pub fn of_pod() -> Block {
    let sysctl = Block::new([
        string("name").required().example("kernel.msgmax").example("kernel.shmmax").doc("The parameter."),
        string("value").required().doc("Its value."),
    ]);
    let windows = Block::new([
        string("gmsa_credential_spec").doc("The credential spec of a group managed service account."),
        reference("gmsa_credential_spec_name").doc("The object that holds such a spec."),
        boolean("host_process")
            .default(false)
            .tried_with("../../host_network", true)
            .doc("Whether the containers run as processes of the node."),
        reference("run_as_username").at("runAsUserName").doc("The Windows user."),
    ]);
    common().and([
        integer_text("fs_group").doc("The group that owns the volumes."),
        string("fs_group_change_policy").one_of(&["Always", "OnRootMismatch"]).doc("When volumes are given to it."),
        integer_set("supplemental_groups").between(0, i32::MAX.into()).doc("Further groups of the processes."),
        blocks("sysctl", sysctl).at("sysctls").key(&["name"]).doc("Kernel parameters."),
        section("windows_options", windows).doc("Settings for Windows."),
    ])
}

pub fn of_container() -> Block {
    let capabilities = Block::new([
        string_list("add").doc("Capabilities to add."),
        string_list("drop").doc("Capabilities to take away."),
    ]);
    common().and([
        boolean("allow_privilege_escalation").default(true).doc("Whether a process may gain more than its parent has."),
        boolean("privileged").default(false).doc("Whether it has the powers of root on the node."),
        boolean("read_only_root_filesystem").default(false).doc("Whether its own file system is read-only."),
        section("capabilities", capabilities).doc("Changes to the runtime's Linux capabilities."),
    ])
}

fn common() -> Block {
    let seccomp = Block::new([
        string("type").default("Unconfined").one_of(&["Localhost", "RuntimeDefault", "Unconfined"]).doc("The kind."),
        reference("localhost_profile")
            .default("")
            .only_when("type", &["Localhost"])
            .required_when("type", &["Localhost"])
            .doc("The profile's file on the node."),
    ]);
    let se_linux = Block::new([
        string("user").doc("The user label."),
        string("role").doc("The role label."),
        string("type").doc("The type label."),
        string("level").doc("The level label."),
    ]);
    Block::new([
        integer_text("run_as_user").doc("The user ID of the processes."),
        integer_text("run_as_group").doc("Their group ID."),
        boolean("run_as_non_root").zero_differs().doc("Whether starting as root is refused."),
        section("seccomp_profile", seccomp).doc("The filter for system calls."),
        section("se_linux_options", se_linux).doc("The SELinux context."),
    ])
}
