//! Checks a provider of Resource Manager against Azure's specification, in the compact form that Bicep uses.
//!
//! Nothing says which of Azure's types a declaration belongs to. Each is put through the laws, which set every argument;
//! its requests show the types and api-versions, and are checked themselves, so what is mapped by hand is covered too.

mod catalog;
mod declared;
mod recorder;
mod sent;
mod shape;

use std::{collections::BTreeSet, fmt, path::Path};

use anyhow::Result;
use tfkeel_sdk::Provider;

use self::{catalog::Catalog, recorder::Recorder};
use crate::laws::{self, Options};

/// What was found of one type.
#[derive(Debug, Default)]
pub struct Verdict {
    /// The type, as a reference to it starts.
    pub name: String,
    /// The parts of the specification in which its paths were found.
    pub parts: BTreeSet<String>,
    /// How many declared paths agree.
    pub paths: usize,
    /// How many declared words agree.
    pub words: usize,
    /// How many requests were checked.
    pub requests: usize,
    /// What the specification contradicts.
    pub disagreements: BTreeSet<String>,
    /// What it says nothing about, such as a data plane or a value that the lifecycle makes.
    pub unchecked: BTreeSet<String>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, paths, words, requests, .. } = self;
        writeln!(formatter, "{name}: {paths} paths, {words} words, {requests} requests")?;
        self.parts.iter().try_for_each(|part| writeln!(formatter, "    in {part}"))?;
        if !self.unchecked.is_empty() {
            writeln!(formatter, "    not described: {}", Vec::from_iter(self.unchecked.iter().cloned()).join(", "))?;
        }
        self.disagreements.iter().try_for_each(|problem| writeln!(formatter, "    WRONG {problem}"))?;
        Ok(())
    }
}

/// Checks the types whose name matches the regular expression `types` against the copy in `folder`.
///
/// Each verdict is printed as soon as it is known.
pub fn check<C: Send + Sync + 'static>(
    provider: fn() -> Provider<C>,
    folder: &Path,
    types: &str,
) -> Result<Vec<Verdict>> {
    let (mut catalog, pattern) = (Catalog::open(folder)?, regex::Regex::new(types)?);
    let mut verdicts = Vec::new();
    for (name, declared) in laws::catalog(&provider()) {
        if !pattern.is_match(&name) || name.starts_with("ephemeral.") {
            continue;
        }
        // These are the laws that send only valid configurations.
        let law = if name.starts_with("data.") { "Settles" } else { "Drift" };
        let options =
            Options { types: Some(format!("^{}$", regex::escape(&name))), law: Some(law.into()), ..Options::default() };
        let recorder = Recorder::default();
        laws::run(provider, &recorder, &options)?;

        let mut verdict = Verdict { name, ..Verdict::default() };
        let claims = declared::claims(&declared.block);
        let used = sent::check(&mut catalog, &recorder.take(), &claims, &mut verdict)?;
        declared::check(&claims, &used, &catalog.related(&used), &mut verdict);
        print!("{verdict}");
        verdicts.push(verdict);
    }
    Ok(verdicts)
}
