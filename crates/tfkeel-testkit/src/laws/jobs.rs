//! Which cases a run has. A quick one tries each shared block and each lifecycle once; a long one tries everything.

use std::collections::BTreeSet;

use anyhow::Result;
use tfkeel_sdk::{
    Type,
    declare::{Law, Replace},
};

use super::{Declared, Options, bench::Bench, round_trip::Noise, sample};

/// The cases of a quick run for each law that is tried at random, per type.
const QUICK_CASES: usize = 24;
/// A long run repeats the laws that need a service once for so many cases of a type.
const CASES_PER_ROUND: usize = 4000;

#[derive(Debug, Clone)]
pub(super) enum Task {
    RoundTrip,
    Trial(String),
    RandomUpdates(usize),
    AnyConfiguration(usize),
    Unknowns(usize),
    OldState(usize),
    SparseReplies(usize),
    /// With about this many fields.
    Faults(usize),
    Secrets(String),
    Text(String),
    ImportText,
    LookUp(usize),
    LookUpSecrets,
}

impl Task {
    /// The laws that it tries; the first is blamed if it cannot be set up.
    pub(super) fn laws(&self) -> &'static [Law] {
        match self {
            Self::RoundTrip => &[Law::Settles, Law::Drift],
            Self::Trial(_) => &[Law::Settles, Law::Drift, Law::NothingIgnored],
            Self::RandomUpdates(_) | Self::LookUp(_) => &[Law::Settles],
            Self::AnyConfiguration(_) => &[Law::AnyConfiguration],
            Self::Unknowns(_) => &[Law::Unknowns],
            Self::OldState(_) => &[Law::OldState],
            Self::SparseReplies(_) => &[Law::SparseReplies],
            Self::Faults(_) => &[Law::Faults, Law::NothingStolen],
            Self::Secrets(_) | Self::LookUpSecrets => &[Law::Secrets],
            Self::Text(_) | Self::ImportText => &[Law::TextStaysText],
        }
    }

    pub(super) fn path(&self) -> &str {
        if let Self::Trial(path) | Self::Secrets(path) | Self::Text(path) = self { path } else { "" }
    }

    /// `noise` is kept from one trial of a type to the next.
    pub(super) async fn run(&self, bench: &mut Bench<'_>, noise: &mut Option<Noise>) -> Result<()> {
        match self {
            Self::RoundTrip => bench.round_trip().await,
            Self::Trial(path) => {
                let noise = match noise {
                    Some(known) => known,
                    None => noise.insert(bench.noise().await?),
                };
                bench.trial(path, noise).await
            }
            Self::RandomUpdates(cases) => {
                for _ in 0..*cases {
                    bench.random_update().await?;
                }
                Ok(())
            }
            Self::AnyConfiguration(cases) => bench.any_configuration(*cases).await,
            Self::Unknowns(cases) => bench.unknowns(*cases).await,
            Self::OldState(cases) => bench.old_state(*cases).await,
            Self::SparseReplies(most) => bench.sparse_replies(*most).await,
            Self::Faults(fields) => bench.faults(*fields).await,
            Self::Secrets(path) => bench.secrets(path).await,
            Self::Text(path) => bench.text_stays_text(path).await,
            Self::ImportText => bench.import_text().await,
            Self::LookUp(most) => bench.look_up(*most).await,
            Self::LookUpSecrets => bench.secrets_of_lookup().await,
        }
    }
}

/// What makes the field at `path` the same as one of another type: its block's fields, and whether it replaces.
fn fingerprint(declared: &Declared, path: &str) -> String {
    let replaces = sample::lineage(&declared.block, path).any(|field| matches!(field.replace, Replace::Always));
    format!("{}{replaces}", likeness(declared, path))
}

/// Whether the field at `path` lies in a block that replaces as a whole, and is tried `in_place` elsewhere.
fn is_covered(declared: &Declared, path: &str, in_place: &BTreeSet<String>) -> bool {
    let parent = path.rsplit_once('.').map_or("", |(parent, _)| parent);
    sample::lineage(&declared.block, parent).any(|field| matches!(field.replace, Replace::Always))
        && in_place.contains(&format!("{}false", likeness(declared, path)))
}

fn likeness(declared: &Declared, path: &str) -> String {
    // A field that is excused in one place must still be tried in another.
    let is_excused = sample::lineage(&declared.block, path).any(|field| !field.exemptions.is_empty());
    let parent = path.rsplit_once('.').and_then(|(parent, _)| declared.block.field(parent)?.nested());
    let (block, owner) = parent.map_or((&declared.block, declared.doc), |nested| (&nested.block, ""));
    let siblings: Vec<(&str, &str)> = block.fields.iter().map(|field| (field.name, field.at.as_ref())).collect();
    let own = declared.block.field(path).map(|field| (field.name, field.doc, field.presence));
    format!("{owner}{siblings:?}{own:?}{is_excused}")
}

pub(super) fn tasks<'a>(types: &[&'a Declared], options: &Options) -> Vec<(&'a Declared, Task)> {
    let per_type = options.cases / types.len().max(1);
    let (mut seen, mut all) = (BTreeSet::new(), Vec::new());
    let mut is_new = |key: String| seen.insert(key) || options.cases > 0;
    let quick = types.iter().filter(|declared| options.cases == 0 && !declared.is_lookup());
    let everywhere: BTreeSet<String> =
        quick.flat_map(|declared| declared.paths.iter().map(|path| fingerprint(declared, path))).collect();
    for declared in types {
        let mut tasks = Vec::new();
        let strings = declared
            .paths
            .iter()
            .filter(|path| declared.block.field(path).is_some_and(|field| field.value_type() == Type::String));
        // Deeper fields do not name objects.
        let names = strings
            .filter(|path| path.matches('.').count() < 2 && is_new(format!("text{}", fingerprint(declared, path))));
        tasks.extend(names.cloned().map(Task::Text));
        if declared.is_lookup() {
            tasks.push(Task::LookUp(QUICK_CASES.max(per_type / 10)));
            tasks.extend(
                declared.block.fields.iter().any(|it| it.any(&|it| it.is_secret())).then_some(Task::LookUpSecrets),
            );
        } else {
            tasks.push(Task::RoundTrip);
            let fields: Vec<&String> = declared
                .paths
                .iter()
                .filter(|path| !is_covered(declared, path, &everywhere) && is_new(fingerprint(declared, path)))
                .collect();
            tasks.extend(fields.iter().map(|path| Task::Trial((*path).clone())));
            let secret = fields.iter().filter(|path| declared.block.field(path).is_some_and(|field| field.is_secret()));
            tasks.extend(secret.map(|path| Task::Secrets((*path).clone())));
            if is_new(declared.doc.to_owned()) {
                let cases = QUICK_CASES.max(per_type / 3);
                tasks.extend([Task::AnyConfiguration(cases), Task::Unknowns(cases * 2), Task::OldState(cases / 4)]);
                tasks.extend([
                    Task::SparseReplies(QUICK_CASES.max(per_type / 10)),
                    Task::RandomUpdates(2 + per_type / 200),
                ]);
            }
            if is_new(declared.lifecycle.to_owned()) {
                tasks.extend([Task::Faults(0), Task::Secrets(String::new())]);
                tasks.extend(declared.is_importable.then_some(Task::ImportText));
                tasks.extend((0..per_type / CASES_PER_ROUND).map(|_| Task::Faults(4)));
            }
        }
        tasks.retain(|task| {
            options
                .law
                .as_ref()
                .is_none_or(|name| task.laws().iter().any(|law| format!("{law:?}").eq_ignore_ascii_case(name)))
        });
        tasks.retain(|task| options.field.as_ref().is_none_or(|field| task.path().contains(field)));
        all.extend(tasks.into_iter().map(|task| (*declared, task)));
    }
    // The longest start first, so that no worker is left with one at the end.
    all.sort_by_key(|(_, task)| !matches!(task, Task::Faults(_)));
    all
}
