//! What a run of the laws found.

use std::{collections::BTreeMap, fmt};

use tfkeel_sdk::{Json, declare::Law};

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

    pub(super) fn merge(&mut self, other: Self) {
        for (law, count) in other.counts {
            let total = self.counts.entry(law).or_default();
            (total.tried, total.accepted) = (total.tried + count.tried, total.accepted + count.accepted);
        }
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
        write!(out, "{} violations", self.violations.len())
    }
}
