//! Reading the contexts of a kubeconfig. It is a secret, so no message here holds any of it.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_saphyr::Location;
use tfkeel_sdk::prelude::*;

/// Far above a kubeconfig of hundreds of clusters. The parser bounds depth, nodes and aliases.
const MAX_BYTES: usize = 4 << 20;

#[derive(Debug, Default, Deserialize)]
pub(super) struct Kubeconfig {
    #[serde(rename = "current-context")]
    current: Option<String>,
    contexts: Option<Vec<Context>>,
}

#[derive(Debug, Deserialize)]
struct Context {
    name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fault {
    TooLarge,
    NotYaml,
    RepeatedKey,
    NotAMapping,
    Contexts,
}

/// Why a text is no kubeconfig. It prints as the words that follow the attribute's name.
#[derive(Debug)]
pub(super) struct Problem(Fault, Option<Location>);

impl Problem {
    pub(super) fn into_error(self, path: &str) -> Error {
        let path = tfkeel_sdk::Path::from(path);
        Error::new(format!("Invalid {path}"), format!("{path} {self}")).at(path)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (found, advice) = match self.0 {
            Fault::TooLarge => {
                ("is too large, too deep or too full of aliases", "Keep only the cluster that is needed.")
            }
            Fault::NotYaml => ("is not valid YAML", "Give the text of a kubeconfig file."),
            Fault::RepeatedKey => ("has a key twice", "Remove one, or merge the files with kubectl."),
            Fault::NotAMapping => {
                ("is not a YAML mapping", "Give the file's text, not its path; if it is base64, use base64decode().")
            }
            Fault::Contexts => (
                "has malformed contexts",
                "`contexts` must be a list of mappings that each have a `name`, and the current one a name.",
            ),
        };
        match self.1 {
            Some(place) => write!(out, "{found}, at line {}, column {}. {advice}", place.line(), place.column()),
            None => write!(out, "{found}. {advice}"),
        }
    }
}

/// As kubectl does, this reads only the first document.
fn first_document<T: DeserializeOwned + Default>(text: &str, fault: Fault) -> Result<T, Problem> {
    use serde_saphyr::Error::{
        AliasError, AliasExpansionLimitExceeded, AliasReplayLimitExceeded, AliasReplayStackDepthExceeded, Budget,
        DuplicateMappingKey,
    };
    let mut bytes = text.as_bytes();
    let document = serde_saphyr::read(&mut bytes).next().transpose();
    document.map(Option::unwrap_or_default).map_err(|error| {
        let fault = match error.without_snippet() {
            Budget { .. }
            | AliasExpansionLimitExceeded { .. }
            | AliasReplayLimitExceeded { .. }
            | AliasReplayStackDepthExceeded { .. } => Fault::TooLarge,
            // A limit that is reached within an alias is reported as the alias's error.
            AliasError { .. } if fault == Fault::NotYaml => Fault::TooLarge,
            DuplicateMappingKey { .. } => Fault::RepeatedKey,
            _ => fault,
        };
        Problem(fault, error.location())
    })
}

impl Kubeconfig {
    pub(super) fn parse(text: &str) -> Result<Self, Problem> {
        if text.len() > MAX_BYTES {
            return Err(Problem(Fault::TooLarge, None));
        }
        // The parser's own messages quote the text, so the fault is told by the first of these readings to fail.
        first_document::<IgnoredAny>(text, Fault::NotYaml)?;
        first_document::<BTreeMap<String, IgnoredAny>>(text, Fault::NotAMapping)?;
        first_document(text, Fault::Contexts)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.contexts.iter().flatten().map(|context| context.name.as_str())
    }

    fn named(&self, name: Option<&str>) -> Option<&str> {
        self.names().find(|own| Some(*own) == name)
    }

    fn default_context(&self) -> Option<&str> {
        self.named(self.current.as_deref()).or_else(|| self.names().next())
    }

    /// The context for a connection that had the `earlier` kubeconfig, with the context `in_use`.
    ///
    /// A new token must not move it to another cluster, so it stays unless it is gone or the default has changed.
    pub(super) fn context_after(&self, earlier: Option<&Self>, in_use: Option<&str>) -> Option<&str> {
        let has_same_default = earlier.is_none_or(|earlier| earlier.default_context() == self.default_context());
        self.named(in_use).filter(|_| has_same_default).or(self.default_context())
    }
}

/// The rule for a block of `kube_config` and `cluster_context`.
pub(super) fn check(block: &Value, report: &mut Report<'_>) {
    let Some(text) = block.text("kube_config") else { return };
    let chosen = block.text("cluster_context");
    let is_derived = block.at("cluster_context").is_empty();
    match Kubeconfig::parse(text) {
        // Nothing has to be read from it, and it may be a pipeline's placeholder.
        Err(problem @ Problem(Fault::NotAMapping, _)) if !is_derived => {
            report.warning("kube_config", problem.to_string())
        }
        Err(problem) => report.error("kube_config", problem.to_string()),
        Ok(kubeconfig) if kubeconfig.default_context().is_none() => {
            report.warning(
                "kube_config",
                "has no contexts. It is sent as it is, but pipelines may not be able to use it.",
            );
        }
        Ok(kubeconfig) if chosen.is_some() && kubeconfig.named(chosen).is_none() => {
            report.warning("cluster_context", "is not one of the kubeconfig's contexts. Check its spelling.");
        }
        Ok(kubeconfig) => {
            let current = kubeconfig.current.as_deref().filter(|name| !name.is_empty());
            if is_derived && current.is_some() && kubeconfig.named(current).is_none() {
                report.warning("kube_config", "lacks the context that it names as current, so the first is used.");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO: &str = "contexts:\n- name: east\n- name: west\ncurrent-context: west\n";

    fn parsed(text: &str) -> Kubeconfig {
        Kubeconfig::parse(text).unwrap()
    }

    #[test]
    fn the_context_is_found_however_the_file_was_saved() {
        for (text, expected) in [
            (TWO.to_owned(), Some("west")),
            (format!("\u{feff}{}", TWO.replace('\n', "\r\n")), Some("west")),
            (format!("---\n{TWO}---\nsomething else\n"), Some("west")),
            (TWO.replace("context: west", "context: gone"), Some("east")),
            (TWO.replace("context: west", "context: ''"), Some("east")),
            (TWO.replace("west", "007"), Some("007")),
            (TWO.replace("west", "1.10"), Some("1.10")),
            (TWO.replace("west", "no"), Some("no")),
            ("{\"contexts\":\n\t[{\"name\": \"east\"}]}".to_owned(), Some("east")),
            ("base: &base {name: east}\ncontexts:\n- <<: *base\n".to_owned(), Some("east")),
            ("contexts: null\ncurrent-context: east".to_owned(), None),
            ("# nothing yet\n".to_owned(), None),
        ] {
            assert_eq!(parsed(&text).default_context(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_problem_has_its_place_and_none_of_the_text() {
        for (text, fault, line) in [
            ("a: b\ntoken: \"hunter2\nc: [", Fault::NotYaml, 2),
            ("hunter2: a\nhunter2: b\n", Fault::RepeatedKey, 2),
            ("hunter2", Fault::NotAMapping, 1),
            ("a: b\ncontexts:\n- hunter2\n", Fault::Contexts, 3),
            ("a: b\ncontexts: hunter2\n", Fault::Contexts, 2),
        ] {
            let problem = Kubeconfig::parse(text).unwrap_err();
            let message = problem.to_string();
            assert_eq!(problem.0, fault, "{text:?}");
            assert!(message.contains(&format!("line {line}, column")) && !message.contains("hunter2"), "{message}");
        }
    }

    #[test]
    fn what_is_past_a_limit_is_refused() {
        let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, vec![format!("*a{n}"); 9].join(","));
        let aliases = format!("a0: &a0 x\n{}", (0..12).map(level).collect::<String>());
        for text in [aliases, format!("a: {}{}", "[".repeat(100), "]".repeat(100)), "#".repeat(MAX_BYTES + 1)] {
            assert_eq!(Kubeconfig::parse(&text).unwrap_err().0, Fault::TooLarge);
        }
    }

    #[test]
    fn the_context_in_use_stays_until_it_is_gone_or_the_default_moves() {
        let earlier = parsed(TWO);
        let after = |text: &str| parsed(text).context_after(Some(&earlier), Some("east")).map(str::to_owned);
        assert_eq!(after(&format!("{TWO}users: []")).as_deref(), Some("east"));
        assert_eq!(after(&TWO.replace("east", "north")).as_deref(), Some("west"));
        assert_eq!(after(&TWO.replace("west", "south")).as_deref(), Some("south"));
    }
}
