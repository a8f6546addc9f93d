//! The locks that stand for an object, for a write that upstream makes in our stead.

/// If `text` is the ID of something in a resource group: the IDs of that and of each resource that it is part of.
pub fn lineage(text: &str) -> Vec<String> {
    let segments: Vec<&str> = text.split('/').collect();
    let is_word =
        |position: usize, word: &str| segments.get(position).is_some_and(|segment| segment.eq_ignore_ascii_case(word));
    if !(is_word(0, "") && is_word(1, "subscriptions") && is_word(5, "providers")) {
        return Vec::new();
    }
    // A resource's own ID has eight segments after the leading slash, and each child adds two.
    (9..=segments.len()).step_by(2).filter_map(|length| Some(segments.get(..length)?.join("/"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subnet_stands_for_its_network_too() {
        let network = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/n";
        assert_eq!(lineage(&format!("{network}/subnets/a")), [network.to_owned(), format!("{network}/subnets/a")]);
        assert!(lineage("/subscriptions/s/resourceGroups/g").is_empty() && lineage("10.0.0.0/8").is_empty());
    }
}
