//! The laws, for every type, against a real API server that refuses any field which it does not know.

use tfkeel_kubernetes::{client::STRICT_VARIABLE, provider};
use tfkeel_testkit::laws::{self, RealCluster};

#[test]
fn every_type_obeys_the_laws() {
    laws::check(provider, &RealCluster(&[(STRICT_VARIABLE, "1")])).unwrap();
}

#[test]
fn exemptions_are_the_reviewed_ones() {
    insta::assert_snapshot!(laws::exemptions(&provider()));
}
