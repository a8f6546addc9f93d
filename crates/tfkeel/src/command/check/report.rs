//! What a check found, as JSON and as text.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::compare::{Difference, Kind};
use crate::command::section;

#[derive(Serialize)]
pub struct Report {
    pub format: u32,
    pub agree: bool,
    pub upstream: Run,
    pub tfkeel: Run,
    pub differences: Vec<Difference>,
    pub types: Types,
    /// Those whose state, once tfkeel has written it, this version of upstream cannot read.
    pub one_way_types: BTreeSet<String>,
    pub notes: Vec<String>,
}

/// One of the two plans.
#[derive(Serialize)]
pub struct Run {
    pub seconds: f64,
    pub changes: Option<usize>,
    pub error: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Types {
    pub native: BTreeSet<String>,
    pub forwarded: BTreeSet<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |names: &BTreeSet<String>| names.iter().cloned().collect::<Vec<_>>();
        let described = |counts: bool| {
            self.differences.iter().filter(|difference| difference.counts() == counts).map(describe).collect::<Vec<_>>()
        };
        let runs = [("upstream", &self.upstream), ("tfkeel", &self.tfkeel)];
        let timed = runs.map(|(name, run)| match run.changes {
            Some(1) => format!("{name:<8} {:>7.1} s   1 change", run.seconds),
            Some(changes) => format!("{name:<8} {:>7.1} s   {changes} changes", run.seconds),
            None => format!("{name:<8} {:>7.1} s   failed", run.seconds),
        });
        let one_way = "Once tfkeel has applied, this version of upstream cannot read the state of these types:";
        let sections = [
            section("Native types:", &list(&self.types.native)),
            section("Forwarded to upstream:", &list(&self.types.forwarded)),
            section("Differences of form, with the same action and no contradiction:", &described(false)),
            section("Differences:", &described(true)),
            section("Only upstream fails to plan:", self.upstream.error.as_slice()),
            section("Only tfkeel fails to plan:", self.tfkeel.error.as_slice()),
            section(one_way, &list(&self.one_way_types)),
            section("Note:", &self.notes),
            section("Plans:", &timed),
        ];
        writeln!(out, "{}The plans {}.", sections.concat(), if self.agree { "agree" } else { "differ" })
    }
}

fn describe(difference: &Difference) -> String {
    let [theirs, ours] = [&difference.upstream, &difference.tfkeel].map(|it| it.as_deref().unwrap_or("nothing"));
    let mut text = match theirs == ours {
        true => format!("{}: both plan {ours}", difference.address),
        false => format!("{}: upstream plans {theirs}; tfkeel plans {ours}", difference.address),
    };
    for attribute in &difference.attributes {
        let path = if attribute.path.is_empty() { "value" } else { &attribute.path };
        text += &match attribute.kind {
            Kind::Order => format!("\n  {path}: the same elements in another order"),
            _ => format!("\n  {path}: upstream {}, tfkeel {}", attribute.upstream, attribute.tfkeel),
        };
    }
    text
}
