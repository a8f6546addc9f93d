//! The laws Settles, Drift and Nothing ignored, which share their runs: create, change, remove and import one field.

use std::collections::BTreeSet;

use anyhow::Result;
use tfkeel_sdk::{Field, Json, Value, contract, declare::Law};

use super::{
    bench::{Bench, Config, unsettled},
    sample::{self, Sample},
    tap::Exchange,
    traffic::{self, Leaves},
};
use crate::driver::{Action, Managed};

/// How many of a field's values are tried before it counts as never accepted.
const ATTEMPTS: usize = 8;

/// What a create sent, and what the service then held.
struct Fresh {
    sent: Leaves,
    held: Leaves,
}

/// The leaves that differ between two creates of one configuration.
#[derive(Clone, Default)]
pub(super) struct Noise {
    sent: BTreeSet<(String, String)>,
    held: BTreeSet<(String, String)>,
}

/// A second configuration of the field under trial.
struct Alternative {
    sample: Sample,
    fresh: Fresh,
    is_removal: bool,
}

impl Bench<'_> {
    /// Creates `sample` in a new scene and checks that it settles; `Err` inside if it is refused.
    async fn fresh(&mut self, sample: &Sample, path: &str, imports: bool) -> Result<Result<Fresh, String>> {
        let created = self.created(sample).await?;
        self.count(Law::Settles, created.is_ok());
        let (mut managed, config) = match created {
            Ok(created) => created,
            Err(refusal) => return Ok(Err(refusal.to_string())),
        };
        let exchanges = self.tap.take();
        let sent = self.sent(&exchanges, &config);
        if let Some(problem) = unsettled(&mut managed, &config).await {
            self.broken(Law::Settles, path, &config, format!("after the create {problem}"));
        }
        let exchanges = self.tap.take();
        let held = self.held(&exchanges, &config);
        if imports && self.declared.is_importable {
            self.import(&managed, &config, path).await;
        }
        self.clear(managed).await;
        Ok(Ok(Fresh { sent, held }))
    }

    async fn import(&mut self, managed: &Managed, config: &Config, path: &str) {
        let identity = &managed.instance.identity;
        let id = self
            .declared
            .import_id
            .map_or_else(|| managed.state().text("id").map(str::to_owned), |id| id(managed.state()));
        let ways = [id.map(|id| (id, Value::Null)), (!identity.is_null()).then(|| (String::new(), identity.clone()))];
        // One way for a field, and both for the type.
        for (id, identity) in ways.into_iter().flatten().take(if path.is_empty() { 2 } else { 1 }) {
            let mut imported = self.subject();
            let planned = match imported.import(&id, identity).await {
                Ok(()) => imported.plan(config).await,
                Err(refusal) => Err(refusal),
            };
            self.count(Law::Settles, true);
            let problem = match planned {
                Err(refusal) => format!("the import of {id:?} fails: {refusal}"),
                Ok(planned) if planned.action == Action::Replace => {
                    format!("after an import, {:?} replaces it", planned.replaced_for.first().map(ToString::to_string))
                }
                Ok(planned) => {
                    match contract::readable_difference(&self.declared.block, &planned.after.state, imported.state()) {
                        Some(at) if !self.is_exempt(Law::Settles, &at.to_string()) => {
                            format!("after an import, {at} is {}", imported.state().at(&at.to_string()).to_json())
                        }
                        _ => continue,
                    }
                }
            };
            self.broken(Law::Settles, path, config, problem);
        }
    }

    pub(super) async fn noise(&mut self) -> Result<Noise> {
        let sample = self.minimal();
        Ok(match (self.fresh(&sample, "", false).await?, self.fresh(&sample, "", false).await?) {
            (Ok(a), Ok(b)) => {
                Noise { sent: traffic::differences(&a.sent, &b.sent), held: traffic::differences(&a.held, &b.held) }
            }
            _ => Noise::default(),
        })
    }

    /// Create, import and destroy; and a deletion by someone else shows.
    pub(super) async fn round_trip(&mut self) -> Result<()> {
        let sample = self.minimal();
        if let Err(refusal) = self.fresh(&sample, "", true).await? {
            self.broken(Law::Settles, "", &sample.json, format!("the least configuration is refused: {refusal}"));
            return Ok(());
        }
        let (mut managed, config) = self.recreated(&sample).await?;
        let mut stale = managed.clone();
        if let Err(refusal) = managed.destroy().await {
            self.broken(Law::Settles, "", &config, format!("the destroy fails: {refusal}"));
        }
        if let Err(refusal) = stale.clone().destroy().await {
            self.broken(Law::Settles, "", &config, format!("destroying what is gone already fails: {refusal}"));
        }
        self.count(Law::Drift, true);
        match unsettled(&mut stale, &config).await {
            None => self.broken(Law::Drift, "", &config, "the plan is empty though the object was deleted"),
            Some(problem) if problem.contains("fails") => {
                self.broken(Law::Drift, "", &config, format!("once the object is deleted, {problem}"))
            }
            Some(_) => {}
        }
        self.expect_no_bug(Law::Settles, &config, "in a round trip");
        Ok(())
    }

    /// From one random configuration to another.
    pub(super) async fn random_update(&mut self) -> Result<()> {
        let (sample, mut managed, _) = self.rich(6).await?;
        let base = if self.rng.bool() { sample } else { self.minimal() };
        let second = base.enriched(&self.declared.paths, 3, &mut self.rng);
        let config = self.config(&second).await?;
        let applied = managed.apply(&config).await;
        self.count(Law::Settles, applied.is_ok());
        if let (Ok(_), Some(problem)) = (applied, unsettled(&mut managed, &config).await) {
            let at =
                self.declared.paths.iter().find(|path| second.has(path) && self.is_exempt(Law::Settles, path)).cloned();
            self.broken(Law::Settles, &at.unwrap_or_default(), &config, format!("after an update {problem}"));
        }
        self.clear(managed).await;
        self.expect_no_bug(Law::Settles, &config, "in a random update");
        Ok(())
    }

    /// Sets, changes and removes the field at `path` alone.
    pub(super) async fn trial(&mut self, path: &str, noise: &Noise) -> Result<()> {
        let declared = self.declared;
        let Some(field) = declared.block.field(path) else { return Ok(()) };
        let (mut accepted, mut refusal) =
            (Vec::<(Sample, Fresh)>::new(), "the declaration suggests no value".to_owned());
        for variant in 0..self.minimal().variants(path).min(ATTEMPTS) {
            let base = accepted.first().map_or_else(|| self.minimal(), |first| first.0.clone());
            let Some(sample) = base.with(path, variant).filter(|sample| sample.has(path)) else { continue };
            let sample = with_new_version(sample, field, path, variant);
            match self.fresh(&sample, path, accepted.is_empty()).await? {
                Ok(fresh) => accepted.push((sample, fresh)),
                Err(reason) => refusal = format!("{reason}; with {}", sample.json),
            }
            if accepted.len() == 2 {
                break;
            }
        }
        let mut accepted = accepted.into_iter();
        let Some((first, fresh)) = accepted.next() else {
            self.broken(Law::NothingIgnored, path, &Json::Null, format!("no create with it was accepted: {refusal}"));
            return Ok(());
        };
        let mut alternatives: Vec<Alternative> =
            accepted.map(|(sample, fresh)| Alternative { sample, fresh, is_removal: false }).collect();
        if !field.is_required()
            && let Ok(fresh) = self.fresh(&first.without(path), path, false).await?
        {
            alternatives.push(Alternative { sample: first.without(path), fresh, is_removal: true });
        }

        let is_local = sample::lineage(&declared.block, path).any(|it| it.local && it.stands_for.is_none());
        if is_local || is_version(self, path) {
            alternatives.clear();
        } else if alternatives.is_empty() {
            self.expect_sent(path, field, &first, &fresh);
        } else {
            self.count(Law::NothingIgnored, true);
            if alternatives
                .iter()
                .all(|other| traffic::differences(&fresh.sent, &other.fresh.sent).is_subset(&noise.sent))
            {
                self.broken(Law::NothingIgnored, path, &first.json, "a create sends the same whatever its value");
            }
        }
        for alternative in &alternatives {
            self.update(path, (&first, &fresh), alternative, noise).await?;
        }
        self.expect_no_bug(Law::Settles, &first.json, path);
        Ok(())
    }

    /// A field with one accepted value has no second create to differ from, and no import checks it if it is not read.
    fn expect_sent(&mut self, path: &str, field: &Field, sample: &Sample, fresh: &Fresh) {
        let Some(text) = sample.value(path).as_str().filter(|_| !field.read) else { return };
        let spellings = [text.to_owned(), self.referred.get(text).map_or(text, String::as_str).to_owned()];
        let has_it = |place: &str| spellings.iter().any(|text| place.contains(text));
        self.count(Law::NothingIgnored, true);
        if !fresh.sent.iter().any(|((route, _), leaf)| has_it(route) || leaf.as_str().is_some_and(has_it)) {
            self.broken(Law::NothingIgnored, path, &sample.json, "its only value is in no request, and is not read");
        }
    }

    async fn update(
        &mut self,
        path: &str,
        (first, fresh): (&Sample, &Fresh),
        to: &Alternative,
        noise: &Noise,
    ) -> Result<()> {
        let declared = self.declared;
        let Some(field) = declared.block.field(path) else { return Ok(()) };
        let target = field
            .stands_for
            .and_then(|(target, _)| declared.block.field(&sample::sibling(path, target)))
            .unwrap_or(field);
        // The service keeps a computed value, and has no say in whether one that it never shows is there.
        let is_kept =
            to.is_removal && (target.is_computed() && !target.cleared_when_removed || field.write_only.is_some());
        let is_telling = !is_kept && !traffic::differences(&fresh.sent, &to.fresh.sent).is_subset(&noise.sent);
        let is_visible = !traffic::differences(&fresh.held, &to.fresh.held).is_subset(&noise.held);
        let verb = if to.is_removal { "removing it" } else { "changing it" };
        let (mut managed, before) = self.recreated(first).await?;
        let after = self.config(&to.sample).await?;
        let mut stale = managed.clone();
        let applied = match managed.plan(&after).await {
            Ok(planned) => {
                self.tap.take();
                managed.carry_out(planned).await
            }
            Err(refusal) => Err(refusal),
        };
        let wrote = self.tap.take().iter().any(Exchange::is_write);
        self.count(Law::Settles, applied.is_ok());
        match applied {
            Err(refusal) => {
                self.broken(Law::Settles, path, &after, format!("{verb} fails, though a create works: {refusal}"))
            }
            Ok(Action::Replace) => {
                if let Some(problem) = unsettled(&mut managed, &after).await {
                    self.broken(Law::Settles, path, &after, format!("after {verb}, which replaces, {problem}"));
                }
                // A field that replaces keeps its value when a reply lacks it.
                let mut changed = traffic::differences(&fresh.held, &to.fresh.held).into_iter();
                let is_stated = changed.any(|key| !noise.held.contains(&key) && to.fresh.held.contains_key(&key));
                if is_telling && is_stated && !to.is_removal {
                    self.drift(path, &mut stale, &before, verb).await;
                }
            }
            // A value that was spelt out and is what the service would choose leaves nothing to write.
            Ok(_) if is_telling && !wrote && (is_visible || !field.read) => {
                self.broken(
                    Law::NothingIgnored,
                    path,
                    &after,
                    format!("{verb} writes nothing; it was {}", first.value(path)),
                );
            }
            Ok(_) => {
                if let Some(problem) = unsettled(&mut managed, &after).await {
                    self.broken(Law::Settles, path, &after, format!("after {verb} {problem}"));
                }
                let exchanges = self.tap.take();
                let held = self.held(&exchanges, &after);
                if is_telling && wrote {
                    self.compare_with_fresh(path, &after, &held, fresh, to, noise);
                }
                if is_telling && wrote && is_visible {
                    self.drift(path, &mut stale, &before, verb).await;
                }
            }
        }
        self.clear(managed).await;
        Ok(())
    }

    /// What the two configurations send differently must be held as after a fresh create.
    fn compare_with_fresh(
        &mut self,
        path: &str,
        config: &Config,
        held: &Leaves,
        first: &Fresh,
        to: &Alternative,
        noise: &Noise,
    ) {
        let changed: BTreeSet<String> =
            traffic::differences(&first.sent, &to.fresh.sent).into_iter().map(|(_, pointer)| pointer).collect();
        let is_residue = |key: &(String, String)| {
            let both_blank = traffic::is_blank(held.get(key)) && traffic::is_blank(to.fresh.held.get(key));
            changed.contains(&key.1) && !noise.held.contains(key) && !both_blank
        };
        // The service may hold the elements of a list in either order.
        let anywhere = |leaves: &Leaves, key: &(String, String)| {
            let shape = |pointer: &str| pointer.replace(|letter: char| letter.is_ascii_digit(), "");
            let mut values: Vec<String> = leaves
                .iter()
                .filter(|(other, _)| shape(&other.1) == shape(&key.1))
                .map(|(_, value)| value.to_string())
                .collect();
            values.sort();
            values
        };
        let mut residues = traffic::differences(held, &to.fresh.held).into_iter().filter(is_residue);
        if let Some(key) = residues.find(|key| anywhere(held, key) != anywhere(&to.fresh.held, key)) {
            let (found, expected) =
                (held.get(&key).cloned().unwrap_or_default(), to.fresh.held.get(&key).cloned().unwrap_or_default());
            self.broken(
                Law::Settles,
                path,
                config,
                format!("after the update the service has {found} at {}, and after a create {expected}", key.1),
            );
        }
    }

    /// `stale` is the state from before an update that someone else might have made.
    async fn drift(&mut self, path: &str, stale: &mut Managed, config: &Config, verb: &str) {
        let block = &self.declared.block;
        let is_seen = |field: &Field| {
            field.read
                && !field.nested().is_some_and(|_| field.any(&|inner| inner.sent && !inner.read && inner.is_required()))
        };
        if !sample::lineage(block, path).all(|field| field.read) || !block.field(path).is_some_and(is_seen) {
            return;
        }
        self.count(Law::Drift, true);
        if unsettled(stale, config).await.is_none() {
            self.broken(Law::Drift, path, config, format!("someone else {verb} does not show in the plan"));
        }
    }
}

/// Whether the field at `path` only says when a write-only sibling is sent again, which that one's trial covers.
fn is_version(bench: &Bench<'_>, path: &str) -> bool {
    let (block, name) = match path.rsplit_once('.') {
        Some((parent, name)) => {
            (bench.declared.block.field(parent).and_then(|field| field.nested()).map(|nested| &nested.block), name)
        }
        None => (Some(&bench.declared.block), path),
    };
    block.is_some_and(|block| block.fields.iter().any(|field| field.write_only == Some(name)))
}

/// A write-only value changes together with its version.
fn with_new_version(sample: Sample, field: &Field, path: &str, variant: usize) -> Sample {
    let version = field.write_only.map(|version| sample::sibling(path, version));
    version.and_then(|version| sample.with(&version, variant)).unwrap_or(sample)
}
