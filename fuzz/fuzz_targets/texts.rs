//! Every kind of text that any type declares (IDs, quantities, durations, schedules), on two lines of input.
#![no_main]

use std::{collections::BTreeMap, sync::LazyLock};

use tfkeel_azurerm::arm::{self, id};
use tfkeel_sdk::{Block, Provider, format::Format};

fn collect(block: &Block, found: &mut BTreeMap<usize, &'static Format>) {
    for field in &block.fields {
        found.extend(field.format.map(|format| (std::ptr::from_ref(format).addr(), format)));
        field.nested().into_iter().for_each(|nested| collect(&nested.block, found));
    }
}

fn formats<C: Send + Sync + 'static>(provider: Provider<C>) -> impl Iterator<Item = &'static Format> {
    let mut found = BTreeMap::new();
    provider.resources().for_each(|(_, resource)| collect(&resource.block, &mut found));
    found.into_values()
}

static FORMATS: LazyLock<Vec<&'static Format>> = LazyLock::new(|| {
    let azure = formats(tfkeel_azurerm::provider()).chain(formats(tfkeel_azuredevops::provider()));
    azure.chain(formats(tfkeel_kubernetes::provider())).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (a, b) = text.split_once('\n').unwrap_or((text, ""));
    for format in FORMATS.iter() {
        std::hint::black_box((format.same)(a, b));
        if let (true, Some(tidy)) = ((format.accepts)(a), format.tidy) {
            assert!(tidy(a) == a || (format.same)(&tidy(a), a), "{}", format.expects);
        }
    }
    std::hint::black_box((
        id::parent(a),
        id::name(a),
        id::canonical(a),
        id::child(a, "children", b).ok(),
        arm::lineage(a),
    ));
});
