//! The `features` block. It is whole, also where it concerns types that are not native.

use tfkeel_sdk::prelude::*;

fn on(name: &'static str, doc: &'static str) -> Field {
    boolean(name).default(true).doc(doc)
}

fn off(name: &'static str, doc: &'static str) -> Field {
    boolean(name).default(false).doc(doc)
}

fn group(name: &'static str, flags: impl IntoIterator<Item = Field>) -> Field {
    block(name, Block::new(flags)).doc("How the types of this name behave.")
}

fn purge(name: &'static str) -> Field {
    on(name, "Whether a destroy also purges what Azure would keep as soft-deleted.")
}

fn recover(name: &'static str) -> Field {
    on(name, "Whether a create recovers a soft-deleted object of the same name.")
}

pub(super) fn all() -> Block {
    Block::new([
        group("api_management", [purge("purge_soft_delete_on_destroy"), recover("recover_soft_deleted")]),
        group("app_configuration", [purge("purge_soft_delete_on_destroy"), recover("recover_soft_deleted")]),
        group(
            "application_insights",
            [off("disable_generated_rule", "Whether to turn off the alert rule that Azure adds.")],
        ),
        group("cognitive_account", [purge("purge_soft_delete_on_destroy")]),
        group(
            "databricks_workspace",
            [off("force_delete", "Whether a destroy also deletes the workspace's catalog data.")],
        ),
        key_vault(),
        group("log_analytics_workspace", [purge("permanently_delete_on_destroy").default(false)]),
        group("machine_learning", [purge("purge_soft_deleted_workspace_on_destroy").default(false)]),
        group(
            "managed_disk",
            [on("expand_without_downtime", "Whether to grow a disk while its machine runs, if it can.")],
        ),
        group(
            "netapp",
            [
                off("delete_backups_on_backup_vault_destroy", "Whether destroying a vault deletes its backups."),
                on("prevent_volume_destruction", "Whether to refuse to destroy a volume."),
            ],
        ),
        group(
            "postgresql_flexible_server",
            [on("restart_server_on_configuration_value_change", "Whether to restart a server for a static parameter.")],
        ),
        recovery_service(),
        group("recovery_services_vaults", [recover("recover_soft_deleted_backup_protected_vm")]),
        group(
            "resource_group",
            [on("prevent_deletion_if_contains_resources", "Whether to refuse to destroy a group that is not empty.")],
        ),
        group("storage", [on("data_plane_available", "Whether storage accounts' own hosts can be reached.")]),
        group(
            "subscription",
            [off("prevent_cancellation_on_destroy", "Whether a destroy leaves the subscription active.")],
        ),
        group(
            "template_deployment",
            [boolean("delete_nested_items_during_deletion")
                .required()
                .doc("Whether a destroy deletes what was deployed.")],
        ),
        virtual_machine(),
        group(
            "virtual_machine_scale_set",
            [
                off("force_delete", "Whether a destroy skips the shutdown."),
                on("reimage_on_manual_upgrade", "Whether a manual upgrade reimages the instances."),
                on("roll_instances_when_required", "Whether a change of size or image is rolled out to the instances."),
                on("scale_to_zero_before_deletion", "Whether a destroy first removes the instances."),
            ],
        ),
    ])
}

fn key_vault() -> Field {
    let purged = [
        "purge_soft_delete_on_destroy",
        "purge_soft_deleted_certificates_on_destroy",
        "purge_soft_deleted_hardware_security_module_keys_on_destroy",
        "purge_soft_deleted_hardware_security_modules_on_destroy",
        "purge_soft_deleted_keys_on_destroy",
        "purge_soft_deleted_secrets_on_destroy",
    ];
    let recovered = [
        "recover_soft_deleted_certificates",
        "recover_soft_deleted_hardware_security_module_keys",
        "recover_soft_deleted_key_vaults",
        "recover_soft_deleted_keys",
        "recover_soft_deleted_secrets",
    ];
    group("key_vault", purged.map(purge).into_iter().chain(recovered.map(recover)))
}

fn recovery_service() -> Field {
    group(
        "recovery_service",
        [
            off("purge_protected_items_from_vault_on_destroy", "Whether destroying a vault deletes what it protects."),
            off(
                "vm_backup_stop_protection_and_retain_data_on_destroy",
                "Whether a destroy stops backups and keeps their data.",
            ),
            off(
                "vm_backup_suspend_protection_and_retain_data_on_destroy",
                "Whether a destroy suspends backups and keeps their data.",
            ),
        ],
    )
}

fn virtual_machine() -> Field {
    group(
        "virtual_machine",
        [
            on("delete_os_disk_on_deletion", "Whether a destroy also deletes the system disk."),
            off(
                "detach_implicit_data_disk_on_deletion",
                "Whether a destroy detaches an implicit data disk, and keeps it.",
            ),
            off("graceful_shutdown", "Whether a destroy asks the system to shut down.")
                .deprecated("It has no effect any more. Remove it."),
            off("skip_shutdown_and_force_delete", "Whether a destroy skips the shutdown."),
        ],
    )
}
