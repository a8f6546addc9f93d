//! `kubernetes_manifest` and its data sources, on a real API server.

use tfkeel_sdk::{Document, Json, Surroundings, Value, contract::disagreement, json};
use tfkeel_testkit::{
    Cluster, Driver,
    cluster::NEVER_READY_IMAGE,
    driver::{Action, Managed, UNKNOWN},
    unique_name,
};

struct Stage {
    cluster: &'static Cluster,
    driver: Driver,
    name: String,
}

impl Stage {
    fn new() -> Self {
        let cluster = Cluster::shared().unwrap();
        let provider = tfkeel_kubernetes::provider().within(Surroundings::with_variables(cluster.env()));
        Self { cluster, driver: Driver::new(provider, &json!({})).unwrap(), name: unique_name("manifest") }
    }

    fn resource(&self) -> Managed {
        self.driver.resource("kubernetes_manifest")
    }

    fn config(&self, api_version: &str, kind: &str, mut manifest: Json) -> Json {
        manifest.put("apiVersion", api_version);
        manifest.put("kind", kind);
        manifest.put("metadata.name", self.name.as_str());
        manifest.put("metadata.namespace", "default");
        json!({"manifest": manifest})
    }

    fn config_map(&self, data: Json) -> Json {
        self.config("v1", "ConfigMap", json!({"data": data}))
    }

    fn deployment(&self) -> Json {
        let container = json!({
            "name": "main",
            "image": "simulated.invalid/app:1",
            "args": ["a"],
            "stdin": false,
            "env": [{"name": "A", "value": ""}, {"name": "B", "value": 2}],
            "ports": [{"containerPort": "80"}],
            "resources": {"limits": {"cpu": "1000m"}, "requests": {"cpu": 0.5}},
        });
        let labels = json!({"app": self.name});
        let pod =
            json!({"containers": [container], "volumes": [{"name": "scratch", "emptyDir": {}}], "tolerations": []});
        let spec = json!({"replicas": 1, "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
        self.config("apps/v1", "Deployment", json!({"spec": spec}))
    }

    fn group(&self) -> String {
        format!("{}.example.test", self.name)
    }

    fn definition(&self, fields: Json) -> Json {
        let schema = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}});
        json!({"manifest": {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("widgets.{}", self.group())},
            "spec": {
                "group": self.group(),
                "scope": "Namespaced",
                "names": {"kind": "Widget", "plural": "widgets"},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
            },
        }})
    }

    fn widget(&self, spec: Json) -> Json {
        self.config(&format!("{}/v1", self.group()), "Widget", json!({"spec": spec}))
    }

    fn route(&self, group: &str, plural: &str) -> String {
        format!("/{group}/namespaces/default/{plural}/{}", self.name)
    }

    fn warnings(&self) -> String {
        self.driver.take_diagnostics().iter().map(ToString::to_string).collect()
    }
}

fn with(config: &Json, path: &str, value: impl Into<Json>) -> Json {
    let mut changed = config.clone();
    changed.put(path, value);
    changed
}

fn forced(config: &Json) -> Json {
    with(config, "field_manager.force_conflicts", true)
}

async fn next_action(resource: &mut Managed, config: &Json) -> Action {
    resource.refresh().await.unwrap();
    resource.plan(config).await.unwrap().action
}

async fn settle(resource: &mut Managed, config: &Json) -> Action {
    let action = resource.apply(config).await.unwrap();
    assert_eq!(next_action(resource, config).await, Action::Nothing, "{config}");
    action
}

const CONTAINER: &str = "manifest.spec.template.spec.containers[0]";

#[tokio::test]
async fn what_others_change_in_our_fields_is_drift_and_what_they_add_is_not() {
    let stage = Stage::new();
    let (mut app, config, route) =
        (stage.resource(), forced(&stage.deployment()), stage.route("apis/apps/v1", "deployments"));
    settle(&mut app, &config).await;
    for (path, value, expected) in [
        ("containers[0].image", json!("other"), Action::Update),
        ("containers[0].args", json!(["a", "b"]), Action::Update),
        ("containers[0].args", json!(["b"]), Action::Update),
        ("containers[0].stdin", json!(true), Action::Update),
        ("containers[0].resources.limits.cpu", json!("2"), Action::Update),
        ("containers[0].resources.limits", Json::Null, Action::Update),
        ("containers[0].env", json!([{"name": "A"}]), Action::Update),
        ("containers[0].env", json!([{"name": "C"}, {"name": "B", "value": "2"}, {"name": "A"}]), Action::Nothing),
        ("containers[0].ports[1]", json!({"containerPort": 80, "protocol": "UDP"}), Action::Nothing),
        ("containers[1]", json!({"name": "sidecar", "image": "mesh"}), Action::Nothing),
    ] {
        let mut pod = stage.cluster.get(&route).unwrap().take_at("spec.template.spec");
        pod.put(path, value.clone());
        stage.cluster.patch(&route, json!({"spec": {"template": {"spec": pod}}})).unwrap();
        // A second read must not take the drift for granted.
        app.refresh().await.unwrap();
        assert_eq!(settle(&mut app, &config).await, expected, "{path} = {value}");
    }
}

#[tokio::test]
async fn a_change_under_our_own_managers_name_is_drift() {
    let stage = Stage::new();
    let (mut ours, config) = (stage.resource(), stage.config_map(json!({"a": "ours", "odd": "\u{85}\u{7f}é"})));
    settle(&mut ours, &config).await;
    stage.resource().apply(&with(&with(&config, "manifest.data.a", "theirs"), "adopt_existing", true)).await.unwrap();
    assert_eq!(settle(&mut ours, &config).await, Action::Update);
    let stored = stage.cluster.get(&stage.route("api/v1", "configmaps")).unwrap();
    assert_eq!(stored.at("data"), config.at("manifest.data"));
}

#[tokio::test]
async fn a_conflict_names_the_field_and_its_manager_unless_the_field_is_computed() {
    let stage = Stage::new();
    let (mut map, config) = (stage.resource(), stage.config_map(json!({"a": "1"})));
    map.apply(&config).await.unwrap();
    let tolerant = with(&config, "computed_fields", json!([r#"data["a"]"#]));
    let mut tolerating = map.clone();
    tolerating.apply(&tolerant).await.unwrap();
    let route = format!("{}?fieldManager=rival", stage.route("api/v1", "configmaps"));
    stage.cluster.patch(&route, json!({"data": {"a": "2"}})).unwrap();
    assert_eq!(next_action(&mut tolerating, &tolerant).await, Action::Nothing);
    let refusal = map.apply(&config).await.unwrap_err();
    assert!(refusal.mentions(r#"data.a: conflict with "rival""#), "{refusal}");
}

#[tokio::test]
async fn an_update_keeps_what_others_put_in_a_computed_field_until_the_manifest_changes_it() {
    let stage = Stage::new();
    let (mut app, route) = (stage.resource(), stage.route("apis/apps/v1", "deployments"));
    let computed = json!(["spec.replicas", "spec.template.spec.containers[0].image"]);
    let mut config = with(&with(&stage.deployment(), "computed_fields", computed), "manifest.spec.paused", true);
    settle(&mut app, &config).await;
    let mut containers = stage.cluster.get(&route).unwrap().take_at("spec.template.spec.containers");
    containers.put("[0].image", "promoted");
    containers.as_array_mut().unwrap().insert(0, json!({"name": "proxy", "image": "proxy"}));
    let theirs = json!({"spec": {"replicas": 0, "template": {"spec": {"containers": containers}}}});
    stage.cluster.patch(&format!("{route}?fieldManager=rival"), theirs).unwrap();

    for (path, value, replicas) in [("minReadySeconds", 1, 0), ("minReadySeconds", 2, 0), ("replicas", 2, 2)] {
        config.put(&format!("manifest.spec.{path}"), value);
        assert_eq!(settle(&mut app, &config).await, Action::Update);
        let live = stage.cluster.get(&route).unwrap();
        assert_eq!(live.at("spec.replicas"), replicas);
        assert_eq!(live.text("spec.template.spec.containers[name=main].image"), Some("promoted"));
        config = forced(&config);
    }
    app.destroy().await.unwrap();
}

#[tokio::test]
async fn a_new_manifest_plans_before_its_kubeconfig_is_written() {
    let (stage, folder) = (Stage::new(), tempfile::tempdir().unwrap());
    let (file, config) = (folder.path().join("kubeconfig"), stage.config_map(json!({"a": "1"})));
    let provider = tfkeel_kubernetes::provider().within(Surroundings::default());
    let stage = Stage { driver: Driver::new(provider, &json!({"config_path": file})).unwrap(), ..stage };
    let mut map = stage.resource();
    let planned = map.plan(&config).await.unwrap();
    assert!(stage.warnings().contains("cannot be read"));
    std::fs::write(file, stage.cluster.access().kubeconfig()).unwrap();
    map.carry_out(planned).await.unwrap();
    assert_eq!(next_action(&mut map, &config).await, Action::Nothing);
}

#[tokio::test]
async fn a_rollout_that_stalls_tells_of_its_pods() {
    let stage = Stage::new();
    let mut config = with(&stage.deployment(), &format!("{CONTAINER}.image"), NEVER_READY_IMAGE);
    config.put("manifest.spec.progressDeadlineSeconds", 5);
    config.put("wait.rollout", true);
    let refusal = stage.resource().apply(&config).await.unwrap_err();
    assert!(refusal.mentions("Container main runs, but is not ready"), "{refusal}");
}

#[tokio::test]
async fn a_plan_with_unknowns_replaces_nothing_and_agrees_with_the_final_one() {
    let stage = Stage::new();
    let (mut app, config) = (stage.resource(), stage.deployment());
    let changed = with(&config, &format!("{CONTAINER}.env[1].value"), "3");
    let within = ["", ".name", ".env", ".env[1].name", ".env[1].value", ".resources.limits", ".tty"];
    let mut paths = Vec::from(within.map(|path| format!("{CONTAINER}{path}")));
    paths.extend(
        ["", ".kind", ".metadata", ".metadata.name", ".metadata.labels", ".spec"].map(|path| format!("manifest{path}")),
    );
    for last in [&config, &config, &changed] {
        let second = app.plan(last).await.unwrap();
        for path in &paths {
            let first = app.plan(&with(last, path, UNKNOWN)).await.unwrap();
            assert_ne!(first.action, Action::Replace, "{path}");
            let [first, second] = [&first, &second].map(|plan| plan.after.state.get("object"));
            assert_eq!(disagreement(&tfkeel_sdk::Type::Dynamic, first, second), None, "{path}");
        }
        app.carry_out(second).await.unwrap();
    }
    assert_eq!(app.state().text("object.spec.template.spec.containers.0.env.1.value"), Some("3"));
    assert_eq!(app.plan(&with(&config, "manifest.metadata.name", "other")).await.unwrap().action, Action::Replace);
}

#[tokio::test]
async fn an_unknown_name_that_turns_out_to_be_another_is_refused_before_any_write() {
    let stage = Stage::new();
    let (mut map, config) = (stage.resource(), stage.config_map(json!({"a": "1"})));
    settle(&mut map, &config).await;
    let other = format!("{}-other", stage.name);
    let mut planned = map.plan(&with(&config, "manifest.metadata.name", other.as_str())).await.unwrap();
    // Terraform keeps to the update that it planned while the name was unknown.
    planned.action = map.plan(&with(&config, "manifest.metadata.name", UNKNOWN)).await.unwrap().action;
    assert_eq!(planned.action, Action::Update);
    assert!(map.carry_out(planned).await.unwrap_err().mentions("another object"));
    assert_eq!(stage.cluster.find(&format!("/api/v1/namespaces/default/configmaps/{other}")).unwrap(), None);
    assert_eq!(next_action(&mut map, &config).await, Action::Nothing);
}

/// Has the cluster rewrite this stage's deployment as a mesh and a registry mirror would.
fn install_mutating_policy(stage: &Stage) {
    const GROUP: &str = "/apis/admissionregistration.k8s.io/v1beta1";
    let mutation = r#"Object{
        metadata: Object.metadata{annotations: {"mesh": "joined"}},
        spec: Object.spec{template: Object.spec.template{spec: Object.spec.template.spec{containers: [
            Object.spec.template.spec.containers{name: "proxy", image: "simulated.invalid/proxy:1"},
            Object.spec.template.spec.containers{
                name: "main",
                image: "mirror." + object.spec.template.spec.containers.filter(it, it.name == "main")[0].image
                    .replace("mirror.", ""),
                env: [Object.spec.template.spec.containers.env{name: "MESH", value: "on"}]
            }
        ]}}}
    }"#;
    let rule = json!({
        "apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"],
        "resources": ["deployments"], "resourceNames": [stage.name],
    });
    let spec = json!({
        "matchConstraints": {"resourceRules": [rule]},
        "reinvocationPolicy": "Never",
        "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": mutation}}],
    });
    for (plural, spec) in
        [("mutatingadmissionpolicies", spec), ("mutatingadmissionpolicybindings", json!({"policyName": stage.name}))]
    {
        let object = json!({"metadata": {"name": stage.name}, "spec": spec});
        stage.cluster.create(&format!("{GROUP}/{plural}"), object).unwrap();
    }
    let mut probe = stage.deployment().take_at("manifest");
    probe.put("spec.template.spec.containers", json!([{"name": "main", "image": "probe"}]));
    let is_active = || {
        let reply = stage.cluster.create("/apis/apps/v1/namespaces/default/deployments?dryRun=All", probe.clone());
        reply.unwrap().text("metadata.annotations.mesh").is_some()
    };
    let mut tries = (0..600).map(|_| std::thread::sleep(std::time::Duration::from_millis(100)));
    assert!(tries.any(|()| is_active()), "the policy never took effect");
}

#[tokio::test]
async fn what_a_mutating_policy_adds_or_rewrites_is_no_diff_and_hides_no_drift() {
    let stage = Stage::new();
    install_mutating_policy(&stage);
    let (mut app, config, route) =
        (stage.resource(), forced(&stage.deployment()), stage.route("apis/apps/v1", "deployments"));
    let image = |app: &Managed| {
        let containers = app.state().at("object.spec.template.spec.containers").items().to_vec();
        assert_eq!(containers.len(), 2);
        containers.iter().find(|it| it.text("name") == Some("main")).unwrap().text("image").unwrap().to_owned()
    };
    settle(&mut app, &config).await;
    assert_eq!(image(&app), "mirror.simulated.invalid/app:1");

    let changed = with(&config, &format!("{CONTAINER}.image"), "simulated.invalid/app:2");
    assert_eq!(settle(&mut app, &changed).await, Action::Update);
    assert_eq!(image(&app), "mirror.simulated.invalid/app:2");

    let mut pod = stage.cluster.get(&route).unwrap().take_at("spec.template.spec");
    pod.put("containers[name=main].image", "theirs");
    stage.cluster.patch(&route, json!({"spec": {"template": {"spec": pod}}})).unwrap();
    assert_eq!(settle(&mut app, &changed).await, Action::Update);
    assert_eq!(image(&app), "mirror.simulated.invalid/app:2");
}

#[tokio::test]
async fn an_update_keeps_what_the_cluster_chose_and_learns_what_it_now_chooses() {
    let stage = Stage::new();
    let config = stage.config("v1", "Service", json!({"spec": {"ports": [{"port": 80, "targetPort": "8080"}]}}));
    let mut service = stage.resource();
    settle(&mut service, &config).await;
    let planned = service.plan(&with(&config, "manifest.spec.type", "NodePort")).await.unwrap();
    assert!(planned.after.state.has("object.spec.clusterIP"));
    service.carry_out(planned).await.unwrap();
    assert!(service.state().has("object.spec.ports.0.nodePort"));
    assert_eq!(service.state().text("object.spec.ports.0.targetPort"), Some("8080"));
}

#[tokio::test]
async fn sensitive_fields_stay_out_of_object_and_still_drift() {
    let stage = Stage::new();
    let (mut secret, route) = (stage.resource(), stage.route("api/v1", "secrets"));
    let plain = forced(&stage.config("v1", "Secret", json!({"stringData": {"password": "hunter22", "old": "x"}})));
    settle(&mut secret, &plain).await;
    assert!(stage.warnings().contains("will show in plans"));

    let hidden = with(&with(&plain, "sensitive_fields", json!(["stringData"])), "manifest.stringData.old", Json::Null);
    secret.apply(&hidden).await.unwrap();
    assert!(secret.state().at("object.data").is_null());
    assert_eq!(stage.warnings(), "");
    assert_eq!(stage.cluster.get(&route).unwrap()["data"], json!({"password": "aHVudGVyMjI="}));

    stage.cluster.patch(&route, json!({"stringData": {"password": "theirs"}})).unwrap();
    assert_eq!(next_action(&mut secret, &hidden).await, Action::Update);
    assert!(!secret.state().to_json().to_string().contains("theirs"));
    settle(&mut secret, &hidden).await;

    let refused = with(
        &with(&stage.deployment(), &format!("{CONTAINER}.imagePullPolicy"), "hunter22"),
        "sensitive_fields",
        json!(["spec"]),
    );
    let refusal = stage.resource().apply(&refused).await.unwrap_err();
    assert!(refusal.mentions("imagePullPolicy") && !refusal.mentions("hunter22"), "{refusal}");
}

#[tokio::test]
async fn an_existing_object_is_imported_or_adopted_but_never_taken_unasked() {
    let stage = Stage::new();
    let config = stage.config_map(json!({"a": "ours"}));
    let theirs = json!({"metadata": {"name": stage.name}, "data": {"a": "theirs", "b": "kept"}});
    stage.cluster.create("/api/v1/namespaces/default/configmaps", theirs).unwrap();
    let (mut map, id) =
        (stage.resource(), format!("apiVersion=v1,kind=ConfigMap,namespace=default,name={}", stage.name));
    assert!(map.apply(&config).await.unwrap_err().mentions(&id));
    assert!(!map.exists());
    settle(&mut map, &with(&config, "adopt_existing", true)).await;
    assert_eq!(map.state().at("object.data").to_json(), json!({"a": "ours", "b": "kept"}));

    for (id, identity) in [(id.as_str(), Value::Null), ("", map.instance.identity.clone())] {
        let mut imported = stage.resource();
        imported.import(id, identity).await.unwrap();
        let misnamed = imported.plan(&with(&config, "manifest.metadata.name", "other")).await.unwrap_err();
        assert!(misnamed.mentions("another object"));
        assert_eq!(settle(&mut imported, &config).await, Action::Update);
    }
}

#[tokio::test]
async fn a_misspelling_is_named_with_the_nearest_match() {
    let stage = Stage::new();
    let config = stage.deployment();
    for (path, value, expected) in [
        ("manifest.kind", json!("Deploymnet"), r#"Did you mean "Deployment"?"#),
        ("manifest.apiVersion", json!("apps/v1beta1"), "serves that kind in apps/v1."),
        ("manifest.apiVersion", json!("app/v1"), r#"Did you mean "apps/v1"?"#),
        (
            "manifest.spec.replica",
            json!(1),
            r#"spec.replica is not a field that the cluster knows. Did you mean "replicas"?"#,
        ),
        ("manifest.spec.replicas", json!("two"), "spec.replicas must be a number"),
        ("manifest.metadata.namespace", Json::Null, "metadata.namespace is missing"),
        ("manifest.status.replicas", json!(1), "has a status"),
        ("manifest", json!("kind: Pod"), "must be one object"),
        ("wait.fields", json!({"status.replicas": "("}), "regular expression"),
    ] {
        let refusal = stage.resource().plan(&with(&config, path, value)).await.unwrap_err();
        assert!(refusal.mentions(expected), "{refusal}");
    }
}

#[tokio::test]
async fn a_definition_is_made_and_upgraded_in_the_same_run_as_its_resource() {
    let stage = Stage::new();
    let (mut definition, mut widget) = (stage.resource(), stage.resource());
    let mut fields = json!({"free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let first = stage.widget(json!({"free": {"mixed": [1, "two", {"three": true}], "inner": {"a": 1}}}));
    let planned = widget.plan(&first).await.unwrap();
    assert!(stage.warnings().contains("No such kind yet"));
    settle(&mut definition, &stage.definition(fields.clone())).await;
    widget.carry_out(planned).await.unwrap();
    assert_eq!(&widget.state().at("object.spec").to_json(), first.at("manifest.spec"));

    fields.put("size", json!({"type": "integer"}));
    fields.put("tier", json!({"type": "string", "default": "basic"}));
    let second = stage.widget(json!({"free": {"mixed": ["one"], "inner": {"a": 1}}, "size": 2}));
    let planned = widget.plan(&second).await.unwrap();
    assert!(stage.warnings().contains("spec.size is not a field"));
    settle(&mut definition, &stage.definition(fields)).await;
    assert_eq!(widget.carry_out(planned).await.unwrap(), Action::Update);
    assert_eq!(widget.state().text("object.spec.tier"), Some("basic"));

    let hidden = forced(&with(&second, "sensitive_fields", json!(["spec.free"])));
    settle(&mut widget, &hidden).await;
    let route = stage.route(&format!("apis/{}/v1", stage.group()), "widgets");
    stage.cluster.patch(&route, json!({"spec": {"free": {"inner": {"a": 2}}}})).unwrap();
    assert_eq!(settle(&mut widget, &hidden).await, Action::Update);

    definition.destroy().await.unwrap();
    widget.destroy().await.unwrap();
}

#[tokio::test]
async fn a_rollout_is_awaited_and_the_data_sources_show_its_status() {
    let stage = Stage::new();
    stage.resource().apply(&with(&stage.deployment(), "wait.rollout", true)).await.unwrap();
    let one = json!({"api_version": "apps/v1", "kind": "Deployment", "metadata": {"name": stage.name}});
    let found = stage.driver.read_data("kubernetes_resource", &one).await.unwrap();
    assert_eq!(found.at("object.status.availableReplicas").as_i64(), Some(1));
    let missing = stage.driver.read_data("kubernetes_resource", &with(&one, "metadata.name", "absent")).await;
    assert!(missing.unwrap_err().mentions("There is no deployments/absent"));

    let pods = json!({"api_version": "v1", "kind": "Pod", "label_selector": format!("app={}", stage.name)});
    let found = stage.driver.read_data("kubernetes_resources", &pods).await.unwrap();
    assert_eq!((found.get("objects").items().len(), found.text("objects.0.kind")), (1, Some("Pod")));
}
