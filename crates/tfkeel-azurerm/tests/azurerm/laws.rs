//! The laws, for every type, against the simulator.

use tfkeel_azurerm::provider;
use tfkeel_testkit::laws::{self, Simulated};

#[test]
fn every_type_obeys_the_laws() {
    laws::check(provider, &Simulated).unwrap();
}

#[test]
fn exemptions_are_the_reviewed_ones() {
    insta::assert_snapshot!(laws::exemptions(&provider()));
}
