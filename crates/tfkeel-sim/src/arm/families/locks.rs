//! Management locks, which hold for every request to Resource Manager within their scope.

use crate::arm::kind::{Kind, Placement};
use crate::arm::rule::Rule::{OneOf, Required};
use crate::arm::target::{Target, is_within};
use crate::call::Call;
use crate::json::Json;
use crate::reply::Refusal;
use crate::store::Store;

pub(super) const KINDS: &[Kind] = &[LOCK];

const LOCK: Kind = Kind {
    name: "Microsoft.Authorization/locks",
    versions: &["2016-09-01", "2020-05-01"],
    placement: Placement::Extension,
    valid_name: |name| {
        name.len() <= 260 && !name.contains(|letter: char| letter.is_control() || r"<>%&:\?/".contains(letter))
    },
    rules: &[Required("level"), OneOf("level", "NotSpecified CanNotDelete ReadOnly")],
    ..Kind::PLAIN
};

/// Refuses a request that a lock forbids. A delete is also stopped by a lock on anything that it would remove.
pub(in crate::arm) fn enforce(store: &Store, call: &Call) -> Result<(), Refusal> {
    let is_for_lock =
        Target::parse(&call.segments).is_some_and(|target| target.type_name(1).eq_ignore_ascii_case(LOCK.name));
    if call.method.is_safe() || is_for_lock {
        return Ok(());
    }
    let path = format!("/{}", call.segments.join("/"));
    for lock in LOCK.all(store) {
        let scope = lock.text("id").rsplit_once("/providers/").unwrap_or_default().0;
        let forbids = match call.method.as_str() {
            "DELETE" => is_within(&path, scope) || is_within(scope, &path),
            _ => is_within(&path, scope) && lock.is("properties.level", "ReadOnly"),
        };
        if forbids {
            return Err(Refusal::new(409, "ScopeLocked", format!("The scope '{scope}' is locked.")));
        }
    }
    Ok(())
}
