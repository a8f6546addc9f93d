//! The `ip_address_pool` block of networks and subnets.

use tfkeel_sdk::prelude::*;

use crate::{
    Client,
    arm::{id, ids},
};

const COUNT: &str = "number_of_ip_addresses";

/// Up to `most` pools, at `path`.
pub(super) fn field(path: &'static str, most: usize) -> Field {
    let fields = Block::new([
        string("id").required().format(ids::IP_ADDRESS_POOL.format()).at("pool.id").doc("The pool."),
        string(COUNT)
            .required()
            .matches("^[1-9][0-9]*$", "a positive whole number")
            .example("256")
            .example("512")
            .doc("How many addresses to take. It can grow, but not shrink."),
        string_list("allocated_ip_address_prefixes")
            .computed()
            .follows(&["id", COUNT])
            .at("allocatedAddressPrefixes")
            .doc("The ranges that the pool has given."),
    ]);
    blocks("ip_address_pool", fields)
        .at_most(most)
        .key(&["id"])
        .at(path)
        .doc("Addresses from a network manager's pool.")
}

pub(super) fn refuse_shrinking(planning: &Planning<'_, Client>) -> Result<()> {
    // An IPv6 count fits no integer, and has no leading zero.
    fn count(pool: &Value) -> Option<(usize, &str)> {
        pool.text(COUNT).map(|digits| (digits.len(), digits))
    }
    for (index, pool) in planning.planned.at("ip_address_pool").items().iter().enumerate() {
        let is_it = |old: &&Value| old.text("id").zip(pool.text("id")).is_some_and(|(old, new)| id::same(old, new));
        let held = planning.prior.at("ip_address_pool").items().iter().find(is_it).and_then(count);
        if let Some((old, new)) =
            held.zip(count(pool)).filter(|(old, new)| new < old && planning.requires_replace.is_empty())
        {
            let path = format!("ip_address_pool.{index}.{COUNT}");
            let detail = format!("{path} is {}, and a pool takes no addresses back. Keep at least {}.", new.1, old.1);
            return Err(Error::new("Cannot shrink an allocation", detail).at(path.as_str()));
        }
    }
    Ok(())
}
