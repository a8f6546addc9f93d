//! The laws for `kubernetes_manifest`, on manifests that are grown at random from the server's OpenAPI.

use fastrand::Rng;
use tfkeel_kubernetes::provider;
use tfkeel_sdk::{Document, Json, Surroundings, json};
use tfkeel_testkit::{
    Cluster, Driver,
    driver::Action,
    laws::{self, Options, RealCluster, Report},
    unique_name,
};

/// How many random changes are offered to the server for one manifest. It keeps those that it accepts.
const CHANGES: usize = 40;
/// A long run has one more pair of manifests of each kind for so many cases.
const CASES_PER_ROUND: usize = 50_000;

/// The least object of each kind: its group's route, plural and body. None starts a pod or takes a shared address.
fn seeds() -> Vec<(&'static str, &'static str, Json)> {
    let labels = json!({"app": "generated"});
    let selector = json!({"matchLabels": labels});
    let pod = |restart: &str| {
        let spec = json!({"containers": [{"name": "main", "image": "app"}], "restartPolicy": restart});
        json!({"metadata": {"labels": labels}, "spec": spec})
    };
    let of = |kind: &str, spec: Json| json!({"kind": kind, "spec": spec});
    let workload = json!({"replicas": 0, "selector": selector, "template": pod("Always")});
    let job = json!({"suspend": true, "schedule": "0 0 1 1 *", "jobTemplate": {"spec": {"template": pod("Never")}}});
    let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "absent"});
    let backend = json!({"service": {"name": "absent", "port": {"number": 80}}});
    let rule = json!({"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]});
    vec![
        ("api/v1", "services", of("Service", json!({"ports": [{"port": 80}]}))),
        ("api/v1", "secrets", json!({"kind": "Secret", "stringData": {"key": "value"}})),
        ("apis/apps/v1", "deployments", of("Deployment", workload.clone())),
        ("apis/apps/v1", "statefulsets", of("StatefulSet", workload)),
        ("apis/batch/v1", "cronjobs", of("CronJob", job)),
        (
            "apis/autoscaling/v2",
            "horizontalpodautoscalers",
            of("HorizontalPodAutoscaler", json!({"maxReplicas": 5, "scaleTargetRef": target})),
        ),
        ("apis/networking.k8s.io/v1", "ingresses", of("Ingress", json!({"defaultBackend": backend}))),
        ("apis/networking.k8s.io/v1", "networkpolicies", of("NetworkPolicy", json!({"podSelector": selector}))),
        ("apis/policy/v1", "poddisruptionbudgets", of("PodDisruptionBudget", json!({"selector": selector}))),
        ("apis/rbac.authorization.k8s.io/v1", "roles", json!({"kind": "Role", "rules": [rule]})),
    ]
}

struct Grower<'a> {
    schemas: &'a Json,
    rng: &'a mut Rng,
}

impl<'a> Grower<'a> {
    /// The definition that `node` refers to, and its name.
    fn resolved(&self, node: &'a Json) -> (&'a Json, &'a str) {
        let name = node.text("$ref").or(node.text("allOf[0].$ref")).and_then(|it| it.rsplit('/').next());
        name.map_or((node, ""), |name| (&self.schemas[name], name))
    }

    /// The least value of a schema, with scalars in spellings that the server rewrites or drops.
    fn least(&mut self, node: &'a Json) -> Json {
        let (node, name) = self.resolved(node);
        let choices = match node.text("type") {
            _ if name.ends_with(".Quantity") => json!(["1000m", 0.5, "1024Mi", 2]),
            _ if name.ends_with(".IntOrString") => json!([80, 1, "50%", "http"]),
            _ if node["enum"].is_array() => node["enum"].clone(),
            Some("string") => json!(["one", "two", "2", "", "/path", "dHdv"]),
            Some("integer") => json!([0, 1, 2, 80]),
            Some("boolean") => json!([true, false]),
            Some("array") => json!([[], [self.least(&node["items"])], [self.least(&node["items"])]]),
            _ => {
                let required = node.items("required").iter().filter_map(Json::as_str);
                return required.map(|key| (key, self.least(&node["properties"][key]))).collect();
            }
        };
        self.rng.choice(choices.items("")).unwrap().clone()
    }

    /// Sets, changes, adds or removes one thing somewhere in `value`.
    fn change(&mut self, node: &'a Json, value: &mut Json) {
        let (resolved, _) = self.resolved(node);
        match value {
            Json::Array(items) if items.is_empty() || self.rng.u8(..4) == 0 => {
                items.insert(0, self.least(&resolved["items"]));
            }
            Json::Array(items) => {
                let index = self.rng.usize(..items.len());
                self.change(&resolved["items"], &mut items[index]);
            }
            Json::Object(entries) => {
                let declared = resolved["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str());
                let keys: Vec<&str> = if entries.is_empty() || self.rng.bool() {
                    declared.collect()
                } else {
                    entries.keys().map(String::as_str).collect()
                };
                let key = self.rng.choice(keys).unwrap_or("cpu").to_owned();
                let inner = resolved["properties"].get(&key).unwrap_or(&resolved["additionalProperties"]);
                if self.rng.u8(..10) == 0 {
                    entries.remove(&key);
                } else {
                    let entry = entries.entry(key).or_insert_with(|| self.least(inner));
                    self.change(inner, entry);
                }
            }
            _ => *value = self.least(node),
        }
    }
}

/// One kind, with a name for an object of it.
struct Subject {
    cluster: &'static Cluster,
    schemas: Json,
    collection: String,
    name: String,
    seed: Json,
}

impl Subject {
    fn new((group, plural, mut seed): (&str, &str, Json)) -> Self {
        let (cluster, name) = (Cluster::shared().unwrap(), unique_name("generated"));
        seed.put("apiVersion", group.split_once('/').unwrap().1);
        seed.put("metadata", json!({"name": name, "namespace": "default"}));
        let schemas = cluster.get(&format!("/openapi/v3/{group}")).unwrap().take_at("components.schemas");
        Self { cluster, schemas, collection: format!("/{group}/namespaces/default/{plural}"), name, seed }
    }

    fn route(&self) -> String {
        format!("{}/{}", self.collection, self.name)
    }

    /// `manifest` with one random change, which leaves alone what names it or would start pods.
    fn changed(&self, manifest: &Json, rng: &mut Rng) -> Json {
        let is_kind = |it: &&Json| it.at("x-kubernetes-group-version-kind[0].kind") == self.seed.at("kind");
        let root = self.schemas.as_object().unwrap().values().find(is_kind).unwrap();
        let fixed = ["apiVersion", "kind", "metadata", "status", "immutable", "spec.replicas", "spec.suspend"];
        loop {
            let mut changed = manifest.clone();
            Grower { schemas: &self.schemas, rng }.change(root, &mut changed);
            if changed != *manifest && fixed.iter().all(|path| changed.at(path) == manifest.at(path)) {
                return changed;
            }
        }
    }

    fn grown(&self, start: &Json, rng: &mut Rng, is_accepted: impl Fn(&Json) -> bool) -> Json {
        let step = |manifest: Json, _| Some(self.changed(&manifest, rng)).filter(&is_accepted).unwrap_or(manifest);
        (0..CHANGES).fold(start.clone(), step)
    }

    fn takes_as_new(&self, manifest: &Json) -> bool {
        let mut renamed = manifest.clone();
        renamed.put("metadata.name", unique_name("generated"));
        self.cluster.create(&format!("{}?dryRun=All&fieldValidation=Strict", self.collection), renamed).is_ok()
    }

    fn replace(&self, query: &str, object: &Json) -> bool {
        self.cluster.request("PUT", &format!("{}?{query}", self.route()), Some(object.clone())).unwrap().status == 200
    }

    /// What the server holds, without its bookkeeping.
    fn held(&self) -> Json {
        let mut object = self.cluster.get(&self.route()).unwrap();
        object.take_at("status");
        object.put("metadata", self.seed.at("metadata").clone());
        object
    }

    /// Two manifests, of which the server takes each as new, and the second as an update of the first.
    fn pair(&self, rng: &mut Rng) -> Vec<Json> {
        let first = self.grown(&self.seed, rng, |it| self.takes_as_new(it));
        self.cluster.create(&self.collection, first.clone()).unwrap();
        let second = self.grown(&first, rng, |it| self.takes_as_new(it) && self.replace("dryRun=All", it));
        self.cluster.delete(&self.route()).unwrap();
        [first, second].map(|it| it.to_string().replace(&self.name, "generated-${n}").parse().unwrap()).into()
    }
}

/// The server is the judge: someone's change is drift if, and only if, applying the manifest again undoes it.
#[tokio::test]
async fn a_change_is_drift_exactly_when_an_apply_would_undo_it() {
    let options = Options::from_env().unwrap();
    let (mut rng, mut verdicts) = (Rng::with_seed(options.seed), Vec::new());
    let surroundings = Surroundings::with_variables(Cluster::shared().unwrap().env());
    let driver = Driver::new(provider().within(surroundings), &json!({})).unwrap();
    for subject in rounds(&options) {
        let manifest = subject.grown(&subject.seed, &mut rng, |it| subject.takes_as_new(it));
        let config = json!({"manifest": manifest, "adopt_existing": true});
        for _ in 0..CHANGES / 2 {
            let mut ours = driver.resource("kubernetes_manifest");
            ours.apply(&config).await.unwrap();
            let before = subject.held();
            if subject.replace("fieldManager=someone", &subject.changed(&before, &mut rng)) {
                let theirs = subject.held();
                ours.refresh().await.unwrap();
                let is_drift = ours.plan(&config).await.unwrap().action != Action::Nothing;
                // The server may refuse our fields beside theirs, which is no verdict.
                if driver.resource("kubernetes_manifest").apply(&config).await.is_ok() {
                    assert_eq!(is_drift, subject.held() != theirs, "{manifest}\nwas {before}\nand became {theirs}");
                    verdicts.push(is_drift);
                }
            }
            ours.destroy().await.unwrap();
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false), "{verdicts:?}");
}

fn rounds(options: &Options) -> impl Iterator<Item = Subject> + use<> {
    (0..=options.cases / CASES_PER_ROUND).flat_map(|_| seeds()).map(Subject::new)
}

#[test]
fn every_type_obeys_the_laws_as_a_manifest() {
    let asked = Options::from_env().unwrap();
    if asked.types.as_ref().is_some_and(|types| !types.contains("manifest")) {
        return;
    }
    let (mut rng, mut report) = (Rng::with_seed(asked.seed), Report::default());
    for subject in rounds(&asked) {
        let examples = Some(("manifest", subject.pair(&mut rng)));
        let all = Options { types: Some("^kubernetes_manifest$".into()), examples, cases: 0, ..asked.clone() };
        // The other laws try the lifecycle, which a quick run has had once already.
        let quick = [
            Options { field: Some("manifest".into()), ..all.clone() },
            Options { law: Some("Unknowns".into()), ..all.clone() },
        ];
        for options in if asked.cases == 0 { &quick[..] } else { std::slice::from_ref(&all) } {
            report.merge(laws::run(provider, &RealCluster(&[]), options).unwrap());
        }
    }
    println!("{report}");
    assert!(report.violations.is_empty(), "{} violations of the laws", report.violations.len());
}
