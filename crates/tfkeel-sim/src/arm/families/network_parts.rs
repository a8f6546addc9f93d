//! What network resources have in common: children that are also listed in their parent, and users that refer to them.

use serde_json::{Value, json};

use super::virtual_networks::SUBNET;
use crate::arm::kind::Kind;
use crate::arm::target::name_of;
use crate::arm::write::Write;
use crate::json::{Json, each};
use crate::reply::{Refusal, ensure};
use crate::store::Store;

/// Makes `listed` the resource's only children of this kind.
pub(super) fn put_listed(write: &mut Write, kind: &Kind, listed: &Value) -> Result<(), Refusal> {
    for child in listed.items("") {
        write.put_child(kind, child.text("name"), child.clone())?;
    }
    let store = write.store;
    for child in store.list(&kind.collection(&write.id)) {
        if !listed.items("").iter().any(|kept| kept.is("name", child.text("name"))) {
            (kind.may_delete)(store, child)?;
            write.effects.removed.push(child.text("id").to_owned());
        }
    }
    Ok(())
}

/// Lists the children of this kind in `parent`, under the name of their collection.
pub(super) fn show_children(store: &Store, parent: &mut Value, kind: &Kind) {
    let children = store.list(&kind.collection(parent.text("id"))).map(|child| kind.show(store, child));
    parent.set(&format!("properties.{}", name_of(kind.name)), Vec::from_iter(children));
}

/// Whether a child is written as a part of its parent, which then has a new etag.
pub(super) fn is_inline(write: &Write) -> bool {
    write.store.get(write.parent.text("id")).map(|stored| stored.at("etag")) != Some(write.parent.at("etag"))
}

/// A child that is written alone, and its stored siblings. For one that is written inline, nothing.
pub(super) fn with_siblings<'a>(write: &'a Write, kind: &Kind) -> Vec<&'a Value> {
    let siblings = write.store.list(&kind.collection(write.parent.text("id")));
    let all = siblings.filter(|other| !other.is("name", &write.name)).chain([&write.body]);
    if is_inline(write) { Vec::new() } else { all.collect() }
}

/// Refuses two children that agree at all of `paths`.
pub(super) fn check_distinct(children: &[&Value], paths: &[&str], code: &str) -> Result<(), Refusal> {
    for (position, one) in children.iter().enumerate() {
        for other in children.iter().take(position) {
            let differs = paths.iter().any(|path| !one.scalar(path).eq_ignore_ascii_case(&other.scalar(path)));
            ensure(differs, 400, code, format!("{} conflicts with {}.", one.text("name"), other.text("name")))?;
        }
    }
    Ok(())
}

/// The resources of this kind that have `id` at `path`.
pub(super) fn referring<'a>(store: &'a Store, kind: &Kind, path: &str, id: &str) -> Vec<&'a Value> {
    kind.all(store).filter(|user| each(user, path).iter().any(|found| found.is("", id))).collect()
}

/// Lists the subnets that have `resource` at `path`. Azure leaves an empty list out.
pub(super) fn show_subnets(store: &Store, resource: &mut Value, path: &str) {
    let users = referring(store, &SUBNET, path, resource.text("id"));
    if !users.is_empty() {
        resource.set("properties.subnets", Vec::from_iter(users.iter().map(|user| json!({"id": user.text("id")}))));
    }
}

/// Refuses to delete what a subnet has at `path`.
pub(super) fn check_no_subnet(store: &Store, resource: &Value, path: &str, code: &str) -> Result<(), Refusal> {
    let unused = referring(store, &SUBNET, path, resource.text("id")).is_empty();
    ensure(unused, 400, code, format!("{} is in use by a subnet and cannot be deleted.", resource.text("name")))
}
