//! The laws, on the simulator.

use tfkeel_testkit::laws::{self, Simulated};

#[test]
fn every_type_obeys_the_laws() {
    laws::check(tfkeel_azuredevops::provider, &Simulated).unwrap();
}

#[test]
fn exemptions_are_the_reviewed_ones() {
    insta::assert_snapshot!(laws::exemptions(&tfkeel_azuredevops::provider()));
}
