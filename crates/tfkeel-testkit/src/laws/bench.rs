//! Where one worker runs its cases: a provider, a world for each case, and the objects that a type depends on.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU32, Ordering},
    },
};

use anyhow::{Context, Result, anyhow, bail};
use fastrand::Rng;
use regex::Regex;
use tfkeel_sdk::{Json, Value, declare::Law};

use super::{
    Declared,
    report::{Report, Violation},
    sample::{self, Sample},
    tap::Tap,
    world::{Service, World},
};
use crate::driver::{BROKEN_CONTRACT, Driver, Managed, Refusal};

/// How deep one object's prerequisites may go: a pool needs a cluster, which needs a group.
const MAX_PREREQUISITE_DEPTH: usize = 6;

/// `${TYPE.attribute}` and `${TYPE[1].attribute}`.
pub(crate) static REFERENCE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$\{((?:data\.)?\w+)(?:\[(\d)\])?\.([\w.]+)\}").ok());

pub(super) struct Bench<'a> {
    pub driver: Driver,
    pub tap: Arc<Tap>,
    pub service: &'a dyn Service,
    pub catalog: &'a BTreeMap<String, Declared>,
    /// The type under test.
    pub declared: &'a Declared,
    pub rng: Rng,
    pub report: Report,
    pub world: Option<Arc<dyn World>>,
    /// What `${n}` stands for in this scene.
    pub token: String,
    /// The text that each reference has stood for, to tell it in a request.
    pub referred: BTreeMap<String, String>,
    /// By type and variant.
    pub prerequisites: BTreeMap<(String, usize), Value>,
    /// What has to be destroyed on a shared server, in the order of its making.
    pub made: Vec<Managed>,
}

/// A configuration with its placeholders filled in.
pub(super) type Config = Json;

/// Six characters that no other scene of any process on this machine is likely to have.
fn unique_token() -> String {
    static NEXT: LazyLock<AtomicU32> = LazyLock::new(|| AtomicU32::new(fastrand::u32(..)));
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    ['n'].into_iter().chain((0..5).filter_map(|place| char::from_digit(number / 36u32.pow(place) % 36, 36))).collect()
}

impl Bench<'_> {
    /// The least configuration of the type under test.
    pub(super) fn minimal(&self) -> Sample {
        Sample::minimal(&self.declared.block, &self.declared.hints, 0)
    }

    /// Starts a case: a new world, or on a shared server new names.
    pub(super) fn scene(&mut self) -> Result<()> {
        let world = self.service.world()?;
        self.tap.connect(world.clone());
        self.world = Some(world);
        self.token = if self.service.is_shared() { unique_token() } else { "n00000".to_owned() };
        if !self.service.is_shared() {
            self.prerequisites.clear();
            self.referred.clear();
        }
        self.restart()
    }

    /// Starts the next run of Terraform in the same world.
    pub(super) fn restart(&self) -> Result<()> {
        Ok(self.driver.configure(&self.service.settings())?)
    }

    pub(super) fn objects(&self) -> usize {
        self.world.as_ref().map_or(0, |world| world.objects())
    }

    /// The type under test, with no state.
    pub(super) fn subject(&self) -> Managed {
        self.driver.resource(&self.declared.name)
    }

    /// Fills in a sample's placeholders, making the objects that they name.
    pub(super) async fn config(&mut self, sample: &Sample) -> Result<Config> {
        let token = self.token.clone();
        self.filled(&sample.json, &token, 0).await
    }

    async fn filled(&mut self, json: &Json, token: &str, depth: usize) -> Result<Config> {
        if depth > MAX_PREREQUISITE_DEPTH {
            bail!("the examples refer to one another in a circle");
        }
        let mut text = json.to_string().replace("${n}", token);
        let pattern = REFERENCE.as_ref().context("the pattern of a reference")?;
        while let Some(found) = pattern.captures(&text.clone()) {
            let part = |index| found.get(index).map_or("", |part| part.as_str());
            let variant = part(2).parse().unwrap_or(0);
            let mut state = Box::pin(self.prerequisite(part(1), variant, depth)).await?;
            // Where every scene numbers from 1, another object must not have the first one's ID.
            if variant > 0 && part(3) == "id" && state.text("id") == Some("1") {
                state = Box::pin(self.prerequisite(part(1), variant + 2, depth)).await?;
            }
            let value = state.at(part(3)).to_json();
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let escaped = Json::from(value.as_str()).to_string();
            text = text.replace(part(0), escaped.get(1..escaped.len() - 1).unwrap_or_default());
            self.referred.insert(part(0).to_owned(), value);
        }
        Ok(text.parse()?)
    }

    async fn prerequisite(&mut self, name: &str, variant: usize, depth: usize) -> Result<Value> {
        if let Some(state) = self.prerequisites.get(&(name.to_owned(), variant)) {
            return Ok(state.clone());
        }
        let declared =
            self.catalog.get(name).with_context(|| format!("an example refers to {name}, which is no type"))?;
        let own = self.prerequisites.len() + 10 * depth;
        let token = if self.service.is_shared() { unique_token() } else { format!("p{own:05}") };
        let config =
            self.filled(&Sample::minimal(&declared.block, &declared.hints, variant).json, &token, depth + 1).await?;
        let failed = |refusal: Refusal| anyhow!("the {name} that it needs was refused: {refusal}; with {config}");
        let state = match name.strip_prefix("data.") {
            Some(source) => self.driver.read_data(source, &config).await.map_err(failed)?,
            None => {
                let mut managed = self.driver.resource(name);
                managed.apply(&config).await.map_err(failed)?;
                self.made.extend(self.service.is_shared().then(|| managed.clone()));
                managed.state().clone()
            }
        };
        self.prerequisites.insert((name.to_owned(), variant), state.clone());
        Ok(state)
    }

    /// A new scene with the object of `sample` in it, or why that was refused.
    pub(super) async fn created(&mut self, sample: &Sample) -> Result<Result<(Managed, Config), Refusal>> {
        self.scene()?;
        let config = self.config(sample).await?;
        let mut managed = self.subject();
        self.tap.take();
        match managed.apply(&config).await {
            Ok(_) => Ok(Ok((managed, config))),
            Err(refusal) => {
                self.clear(managed).await;
                Ok(Err(refusal))
            }
        }
    }

    /// As [`created`](Self::created), for a sample that has been accepted before.
    pub(super) async fn recreated(&mut self, sample: &Sample) -> Result<(Managed, Config)> {
        self.created(sample)
            .await?
            .map_err(|refusal| anyhow!("the create was refused: {refusal}; with {}", sample.json))
    }

    /// A random configuration that the service accepts, of about `fields` fields, with its object.
    pub(super) async fn rich(&mut self, mut fields: usize) -> Result<(Sample, Managed, Config)> {
        while fields > 0 {
            let sample = self.minimal().enriched(&self.declared.paths, fields, &mut self.rng);
            if let Ok((managed, config)) = self.created(&sample).await? {
                return Ok((sample, managed, config));
            }
            fields = fields * 2 / 3;
        }
        let sample = self.minimal();
        let (managed, config) = self.recreated(&sample).await?;
        Ok((sample, managed, config))
    }

    /// Removes a case's object from a shared server.
    pub(super) async fn clear(&self, mut managed: Managed) {
        if self.service.is_shared() {
            self.tap.take();
            _ = managed.destroy().await;
        }
    }

    pub(super) fn count(&mut self, law: Law, accepted: bool) {
        let count = self.report.counts.entry(law).or_default();
        (count.tried, count.accepted) = (count.tried + 1, count.accepted + usize::from(accepted));
    }

    pub(super) fn is_exempt(&self, law: Law, path: &str) -> bool {
        let of_fields = sample::lineage(&self.declared.block, path).flat_map(|field| &field.exemptions);
        self.declared.exemptions.iter().chain(of_fields).any(|exemption| exemption.0 == law)
    }

    /// Records that the field at `path`, or the type if that is empty, broke `law`.
    pub(super) fn broken(&mut self, law: Law, path: &str, config: &Json, problem: impl Into<String>) {
        if !self.is_exempt(law, path) {
            let type_name = self.declared.name.clone();
            self.report.add(Violation {
                law,
                type_name,
                path: path.to_owned(),
                problem: problem.into(),
                config: config.clone(),
            });
        }
    }

    /// Holds any panic or broken contract since the last call against `law`. No exemption covers those.
    pub(super) fn expect_no_bug(&mut self, law: Law, config: &Json, context: &str) {
        for bug in self
            .driver
            .take_diagnostics()
            .iter()
            .filter(|heard| ["Internal error", BROKEN_CONTRACT].contains(&heard.summary.as_str()))
        {
            let (type_name, problem) = (self.declared.name.clone(), format!("{context}: {bug}"));
            self.report.add(Violation { law, type_name, path: String::new(), problem, config: config.clone() });
        }
    }
}

/// Why the next plan, with its refresh, is not empty; `None` if it is.
pub(super) async fn unsettled(managed: &mut Managed, config: &Config) -> Option<String> {
    if let Err(refusal) = managed.refresh().await {
        return Some(format!("the refresh fails: {refusal}"));
    }
    match managed.plan(config).await {
        Ok(planned) if planned.action == crate::driver::Action::Nothing => None,
        Ok(planned) => {
            let at = planned.replaced_for.first().cloned().or(managed.difference(&planned)).unwrap_or_default();
            let shown = |state: &Value| state.at(&at.to_string().replace(['[', ']'], ".").replace('"', "")).to_json();
            Some(format!(
                "the plan is {:?}, of {at} from {} to {}",
                planned.action,
                shown(managed.state()),
                shown(&planned.after.state)
            ))
        }
        Err(refusal) => Some(format!("the plan fails: {refusal}")),
    }
}
