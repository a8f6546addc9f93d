//! What a run of the laws found.

use std::{collections::BTreeMap, fmt, time::Duration};

use tfkeel_sdk::{Json, declare::Law};

const SLOWEST_SHOWN: usize = 12;

/// One case in which a type broke a law.
#[derive(Debug, Clone)]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// The type's name; a data source's starts with `data.`.
    pub type_name: String,
    /// The field that was being tried, if any.
    pub path: String,
    /// What happened.
    pub problem: String,
    /// The configuration.
    pub config: Json,
}

/// How many cases of one law were run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Count {
    /// All that were generated.
    pub tried: usize,
    /// Those that the provider and the service took, so that the law had something to check.
    pub accepted: usize,
}

/// The outcome of a run.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// The cases, by law.
    pub counts: BTreeMap<Law, Count>,
    /// What was broken: the first case of each kind.
    pub violations: Vec<Violation>,
    /// The time that the workers spent on each type and law.
    pub spent: BTreeMap<(String, Law), Duration>,
}

impl Report {
    pub(super) fn add(&mut self, violation: Violation) {
        const KEPT_OF_A_KIND: usize = 3;
        let is_alike = |earlier: &&Violation| {
            (earlier.law, &earlier.type_name, &earlier.path) == (violation.law, &violation.type_name, &violation.path)
        };
        if self.violations.iter().filter(is_alike).count() < KEPT_OF_A_KIND {
            self.violations.push(violation);
        }
    }

    /// Adds the cases of another run.
    pub fn merge(&mut self, other: Self) {
        for (law, count) in other.counts {
            let total = self.counts.entry(law).or_default();
            (total.tried, total.accepted) = (total.tried + count.tried, total.accepted + count.accepted);
        }
        other.spent.into_iter().for_each(|(key, time)| *self.spent.entry(key).or_default() += time);
        other.violations.into_iter().for_each(|violation| self.add(violation));
    }

    /// Whether any type broke `law`.
    pub fn broke(&self, law: Law) -> bool {
        self.violations.iter().any(|violation| violation.law == law)
    }
}

fn shortened(text: &str, most: usize) -> String {
    text.chars().take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Violation { law, type_name, path, problem, config } in &self.violations {
            writeln!(out, "BROKEN {law:?} {type_name} {path}: {}", shortened(problem, 600))?;
            writeln!(out, "    with {}", shortened(&config.to_string(), 700))?;
        }
        for (law, Count { tried, accepted }) in &self.counts {
            writeln!(out, "{:<18}{tried:>9} cases{accepted:>9} accepted", format!("{law:?}"))?;
        }
        let mut spent: Vec<_> = self.spent.iter().collect();
        spent.sort_by_key(|(_, time)| std::cmp::Reverse(**time));
        for ((type_name, law), time) in spent.into_iter().take(SLOWEST_SHOWN) {
            writeln!(out, "{:>7.1} s for {law:?} of {type_name}", time.as_secs_f32())?;
        }
        write!(out, "{} violations", self.violations.len())
    }
}
