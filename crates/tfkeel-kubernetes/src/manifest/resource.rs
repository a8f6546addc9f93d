//! The arguments of `kubernetes_manifest`.

use tfkeel_sdk::prelude::*;

use super::{
    address::{self, Address, NAMING, name_at},
    field_path::{FIELD_PATH, FieldPath},
    lifecycle::ServerSideApply,
    wait,
};
use crate::client::{Client, Manager};

const AFTER_THE_WRITE: &str = "It acts on the reply to a write, and changes no request.";
const DEFAULT_MANAGER: &str = "Terraform";
const DEFAULT_COMPUTED: [&str; 2] = ["metadata.labels", "metadata.annotations"];

pub(super) fn declaration() -> Resource<Client> {
    let fields = Block::new([
        attribute("manifest", Type::Dynamic)
            .required()
            .unmapped()
            .example(lease("first"))
            .example(lease("second"))
            .doc("The object, as its YAML would say it. A change of its `apiVersion`, `kind`, name or namespace replaces it."),
        attribute("object", Type::Dynamic)
            .optional_computed()
            .local()
            .doc("The object as the cluster holds it, with every field of its schema and without its status."),
        string_list("computed_fields").format(&FIELD_PATH).local().doc(
            "Paths at which a change by others is not drift; by default `metadata.labels` and `metadata.annotations`. \
             What the cluster itself rewrites need not be listed.",
        ),
        string_list("sensitive_fields").format(&FIELD_PATH).unmapped().exempt(Law::NothingIgnored, AFTER_THE_WRITE).doc(
            "Paths that are null in `object`, such as a Secret's `data`; `[*]` stands for every element. Their drift is \
             still found. Mark the values in `manifest` as sensitive too.",
        ),
        boolean("adopt_existing")
            .local()
            .doc("Whether to take over an object that already exists, and the manifest's fields from their managers."),
        block("field_manager", field_manager()).unmapped().doc("How the cluster records who owns each field."),
        block("wait", wait::block()).unmapped().exempt(Law::NothingIgnored, AFTER_THE_WRITE).doc("What to wait for after each create and update."),
        attribute("wait_for", Type::object([("fields", Type::map(Type::String))]))
            .unmapped()
            .exempt(Law::NothingIgnored, AFTER_THE_WRITE)
            .example(json!({"fields": {"metadata.uid": "*"}}))
            .deprecated("Use a `wait` block with the same `fields`.")
            .doc("An earlier spelling of `wait` with `fields`."),
        block("timeouts", timeouts()).local().doc("How long each operation may take, with its wait."),
    ]);
    Resource::new(
        "An object of any kind, written by server-side apply.",
        fields.rule(check).rule(wait::check),
        ServerSideApply,
    )
    .without_id()
    .import_form("apiVersion=V,kind=K[,namespace=S],name=N")
    .timeouts(Timeouts::minutes(10, 10, 10, 10))
    .identity(address::identity())
    .import_form("apiVersion=V,kind=K,namespace=S,name=N")
    .import_id(|state| Some(Address::of_state(state).ok()?.import_id()))
    // Version 1 only added arguments.
    .upgrade(|_| ())
}

/// A kind whose group has a small schema, which generated tests fetch for every case.
fn lease(holder: &str) -> Json {
    json!({
        "apiVersion": "coordination.k8s.io/v1",
        "kind": "Lease",
        "metadata": {"name": "lease-${n}", "namespace": "default"},
        "spec": {"holderIdentity": holder},
    })
}

fn field_manager() -> Block {
    Block::new([
        string("name").doc("The manager's name; by default `Terraform`."),
        boolean("force_conflicts").doc("Whether to take over fields that another manager has set to something else."),
    ])
}

fn timeouts() -> Block {
    let limit = |operation| string(operation).format(&format::DURATION).doc("The time allowed; by default `10m`.");
    Block::new(["create", "update", "delete"].map(limit))
}

fn check(config: &Value, report: &mut Report<'_>) {
    let manifest = config.get("manifest");
    if !config.get("object").is_null() {
        report.warning("object", "is read from the cluster, and what is set here is ignored. Remove it.");
    }
    let address: Vec<_> = NAMING.into_iter().filter_map(FieldPath::parse).collect();
    if FieldPath::listed(config, "sensitive_fields").iter().any(|path| address.iter().any(|part| path.covers(part))) {
        report.error(
            "sensitive_fields",
            "would hide which object this is. Leave out its apiVersion, kind, name and namespace.",
        );
    }
    if manifest.is_unknown() || manifest.is_null() {
        return;
    }
    if manifest.as_map().is_none() {
        let found = Type::of(manifest).noun();
        return report
            .error("manifest", format!("must be one object, and is {found}. Decode YAML with manifest_decode."));
    }
    for path in ["apiVersion", "kind", "metadata.name"] {
        if !manifest.at(path).is_unknown() && name_at(manifest, path).is_none() {
            report.error(
                "manifest",
                format!("has no {path}. Every object needs an apiVersion, a kind and a metadata.name."),
            );
        }
    }
    if !says_nothing(manifest.get("status")) {
        report.error("manifest", "has a status, which only the cluster writes. Remove it.");
    }
}

/// Generated manifests often carry a status of empty values.
fn says_nothing(value: &Value) -> bool {
    value.is_zero() || value.is_unknown() || value.as_map().is_some_and(|entries| entries.values().all(says_nothing))
}

pub(super) fn manager(values: &Value) -> Manager<'_> {
    Manager {
        name: values.text("field_manager.name").unwrap_or(DEFAULT_MANAGER),
        force: values.flag("field_manager.force_conflicts"),
    }
}

pub(super) fn computed_paths(values: &Value) -> Vec<FieldPath> {
    match values.get("computed_fields") {
        Value::Null => DEFAULT_COMPUTED.into_iter().filter_map(FieldPath::parse).collect(),
        _ => FieldPath::listed(values, "computed_fields"),
    }
}
