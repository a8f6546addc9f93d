//! The laws pass a sound type, and each catches a type that breaks it.

use tfkeel_testkit::laws::{self, Law, Options, Report};

use crate::widgets::{Shops, provider};

const LAWS: [Law; 11] = [
    Law::AnyConfiguration,
    Law::Unknowns,
    Law::Settles,
    Law::Drift,
    Law::NothingIgnored,
    Law::SparseReplies,
    Law::Faults,
    Law::NothingStolen,
    Law::Secrets,
    Law::TextStaysText,
    Law::OldState,
];

fn run(name: &str, law: Option<Law>, cases: usize) -> Report {
    let options = Options {
        types: Some(format!("^{name}$")),
        law: law.map(|law| format!("{law:?}")),
        cases,
        ..Options::default()
    };
    laws::run(provider, &Shops, &options).unwrap()
}

#[test]
fn a_sound_type_obeys_every_law_and_gives_each_something_to_check() {
    let report = run("widget", None, 6000);
    assert!(report.violations.is_empty(), "{report}");
    for law in LAWS {
        assert!(report.counts.get(&law).is_some_and(|count| count.accepted >= 10), "{law:?}: {report}");
    }
}

#[test]
fn each_law_catches_its_flaw() {
    for law in LAWS {
        let report = run(&format!("{law:?}"), Some(law), 600);
        assert!(report.broke(law), "{law:?}: {report}");
    }
}

#[test]
fn a_credential_is_found_in_the_form_that_it_is_sent_in() {
    assert!(run("SecretsInHeaders", Some(Law::Secrets), 0).broke(Law::Secrets));
}
