//! The laws that every type obeys, tried on values generated from its declaration. `docs/reliability.md` lists them.
//!
//! They know a type only by its declaration and its traffic, so a new type needs no entry anywhere.

mod bench;
mod bookkeeping;
mod faults;
mod jobs;
mod lookups;
mod planning;
mod report;
mod round_trip;
mod sample;
mod secrets;
mod sparse;
mod tap;
mod text;
mod traffic;
mod world;

use std::{
    collections::BTreeMap,
    env,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Instant,
};

use anyhow::{Context, Result, anyhow, ensure};
pub use report::{Count, Report, Violation};
pub use tfkeel_sdk::declare::Law;
use tfkeel_sdk::{Block, Field, Json, Provider, Surroundings, Value};
pub use world::{RealCluster, Service, Simulated, World};

use self::{bench::Bench, jobs::Task, tap::Tap};
pub(crate) use self::{bench::REFERENCE, sample::Sample};
use crate::Driver;

/// Room for the futures of a debug build.
const STACK_BYTES: usize = 64 << 20;

/// What to run.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// About how many cases to generate in all; 0 for a quick run.
    pub cases: usize,
    /// The seed. The same one gives the same cases.
    pub seed: u64,
    /// Only the types whose name matches this regular expression.
    pub types: Option<String>,
    /// Only this law, by its name in [`Law`].
    pub law: Option<String>,
    /// Only the fields whose path has this text.
    pub field: Option<String>,
    /// The one field to vary, and the values to try in place of its declared examples.
    pub examples: Option<(&'static str, Vec<Json>)>,
}

impl Options {
    /// From `TFKEEL_LAWS_CASES`, `_SEED`, `_TYPES`, `_LAW` and `_FIELD`.
    pub fn from_env() -> Result<Self> {
        let text = |name: &str| env::var(format!("TFKEEL_LAWS_{name}")).ok().filter(|value| !value.is_empty());
        Ok(Self {
            cases: text("CASES").map_or(Ok(0), |cases| cases.parse()).context("TFKEEL_LAWS_CASES")?,
            seed: text("SEED").map_or(Ok(0), |seed| seed.parse()).context("TFKEEL_LAWS_SEED")?,
            types: text("TYPES"),
            law: text("LAW"),
            field: text("FIELD"),
            examples: None,
        })
    }
}

/// What the laws know of a type.
pub(crate) struct Declared {
    name: String,
    doc: &'static str,
    pub block: Block,
    paths: Vec<String>,
    pub hints: Vec<(&'static str, Json)>,
    exemptions: Vec<(Law, &'static str)>,
    version: i64,
    is_importable: bool,
    import_id: Option<fn(&Value) -> Option<String>>,
    lifecycle: &'static str,
}

impl Declared {
    fn new(name: String, doc: &'static str, block: &Block) -> Self {
        let (paths, block) = (sample::settable_paths(block), block.clone());
        Self {
            name,
            doc,
            block,
            paths,
            hints: Vec::new(),
            exemptions: Vec::new(),
            version: 0,
            is_importable: false,
            import_id: None,
            lifecycle: "",
        }
    }

    /// Whether it is a data source or an ephemeral resource, which has no state to keep.
    fn is_lookup(&self) -> bool {
        self.name.contains('.')
    }
}

/// Every type, by the name that a reference to it starts with.
pub(crate) fn catalog<C: Send + Sync + 'static>(provider: &Provider<C>) -> BTreeMap<String, Declared> {
    let resources = provider.resources().map(|(name, it)| Declared {
        hints: it.tried_with.clone(),
        exemptions: it.exemptions.clone(),
        version: it.version(),
        is_importable: it.no_import.is_none(),
        import_id: it.import_id,
        lifecycle: it.lifecycle_name,
        ..Declared::new(name.to_owned(), it.doc, &it.block)
    });
    let sources = provider.data_sources().map(|(name, it)| Declared {
        hints: it.tried_with.clone(),
        ..Declared::new(format!("data.{name}"), it.doc, &it.block)
    });
    let ephemerals =
        provider.ephemerals().map(|(name, it)| Declared::new(format!("ephemeral.{name}"), it.doc, &it.block));
    resources.chain(sources).chain(ephemerals).map(|declared| (declared.name.clone(), declared)).collect()
}

/// Every exception that a provider's types claim, a line each, for a snapshot.
pub fn exemptions<C: Send + Sync + 'static>(provider: &Provider<C>) -> String {
    let mut claimed: BTreeMap<(Law, &str), Vec<String>> = BTreeMap::new();
    for declared in catalog(provider).values() {
        let of_fields = declared
            .paths
            .iter()
            .filter_map(|path| Some((format!("{}.{path}", declared.name), &declared.block.field(path)?.exemptions)));
        for (place, exemptions) in [(declared.name.clone(), &declared.exemptions)].into_iter().chain(of_fields) {
            exemptions.iter().for_each(|exemption| claimed.entry(*exemption).or_default().push(place.clone()));
        }
    }
    claimed
        .iter()
        .map(|((law, reason), places)| format!("{law:?}: {reason}\n    {}\n", places.join("\n    ")))
        .collect()
}

/// Runs the laws as the variables of [`Options::from_env`] say, prints the report, and fails if any is broken.
pub fn check<C: Send + Sync + 'static>(provider: fn() -> Provider<C>, service: &dyn Service) -> Result<()> {
    let options = Options::from_env()?;
    let report = run(provider, service, &options)?;
    println!("{report}");
    ensure!(report.violations.is_empty(), "{} violations of the laws", report.violations.len());
    let is_whole = options.types.is_none() && options.law.is_none() && options.field.is_none();
    let idle: Vec<&Law> = report.counts.iter().filter(|(_, count)| count.accepted == 0).map(|(law, _)| law).collect();
    ensure!(!is_whole || idle.is_empty(), "no case was accepted, so nothing was checked, for {idle:?}");
    Ok(())
}

/// Runs the laws on the types of `provider`.
pub fn run<C: Send + Sync + 'static>(
    provider: fn() -> Provider<C>,
    service: &dyn Service,
    options: &Options,
) -> Result<Report> {
    let mut catalog = catalog(&provider());
    let pattern = regex::Regex::new(options.types.as_deref().unwrap_or_default())?;
    if let Some((path, examples)) = &options.examples {
        for declared in catalog.values_mut().filter(|declared| pattern.is_match(&declared.name)) {
            let with_examples = |field: Field| examples.iter().cloned().fold(field.without_examples(), Field::example);
            declared.block = declared.block.clone().adjust(path, with_examples);
            declared.paths.retain(|other| other == path);
        }
    }
    let types: Vec<&Declared> = catalog.values().filter(|declared| pattern.is_match(&declared.name)).collect();
    let tasks = jobs::tasks(&types, options);
    ensure!(!tasks.is_empty(), "no case matches {options:?}");

    // Cases on a real server spend most of their time waiting for it.
    let workers = thread::available_parallelism().map_or(1, usize::from) * if service.is_shared() { 3 } else { 1 };
    let run = Run { provider, service, options, catalog: &catalog, tasks: &tasks, next: AtomicUsize::new(0) };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || run.work());
        let mut report = Report::default();
        for worker in (0..workers).map(spawn).collect::<Result<Vec<_>, _>>()? {
            report.merge(worker.join().map_err(|_| anyhow!("a worker of the laws panicked"))??);
        }
        report.violations.sort_by(|a, b| (&a.type_name, a.law, &a.path).cmp(&(&b.type_name, b.law, &b.path)));
        Ok(report)
    })
}

struct Run<'a, C> {
    provider: fn() -> Provider<C>,
    service: &'a dyn Service,
    options: &'a Options,
    catalog: &'a BTreeMap<String, Declared>,
    tasks: &'a [(&'a Declared, Task)],
    next: AtomicUsize,
}

impl<C: Send + Sync + 'static> Run<'_, C> {
    fn work(&self) -> Result<Report> {
        let tap = Arc::new(Tap::default());
        let surroundings = Surroundings::with_variables(self.service.variables()).with_transport(tap.clone());
        let mut bench = Bench {
            driver: Driver::new((self.provider)().within(surroundings), &self.service.settings())?,
            tap,
            service: self.service,
            catalog: self.catalog,
            declared: self.tasks.first().context("no task")?.0,
            rng: fastrand::Rng::with_seed(0),
            report: Report::default(),
            world: None,
            token: String::new(),
            referred: BTreeMap::new(),
            prerequisites: BTreeMap::new(),
            made: Vec::new(),
        };
        // The clock is paused, and jumps ahead whenever the provider only waits.
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?.block_on(async {
            let mut noises = BTreeMap::new();
            loop {
                let number = self.next.fetch_add(1, Ordering::Relaxed);
                let Some((declared, task)) = self.tasks.get(number) else { break };
                // A case depends on neither the other types nor the worker that runs it.
                let label =
                    format!("{}{task:?}{}", declared.name, if matches!(task, Task::Faults(1..)) { number } else { 0 });
                bench.rng.seed(
                    label.bytes().fold(self.options.seed, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into())),
                );
                bench.declared = declared;
                let started = Instant::now();
                if let (Err(error), Some(law)) =
                    (task.run(&mut bench, noises.entry(&declared.name).or_default()).await, task.laws().first())
                {
                    bench.broken(*law, task.path(), &Json::Null, format!("{task:?} could not be set up: {error:#}"));
                }
                bench.driver.take_diagnostics();
                // A create that fails after writing into a prerequisite leaves its write there, for no destroy to undo.
                if bench.is_exempt(Law::NothingStolen, "") {
                    bench.prerequisites.clear();
                }
                if let Some(law) = task.laws().first() {
                    *bench.report.spent.entry((declared.name.clone(), *law)).or_default() += started.elapsed();
                }
            }
            bench.restart()?;
            for managed in std::mem::take(&mut bench.made).into_iter().rev() {
                bench.clear(managed).await;
            }
            Ok(bench.report)
        })
    }
}
