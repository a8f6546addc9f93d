//! What sets one resource type apart: a few facts, a table of rules, and small hooks.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::rule::{self, Rule};
use super::write::Write;
use crate::call::Call;
use crate::json::Json;
use crate::reply::{Answer, Refusal};
use crate::store::Store;
use crate::world::Settings;

/// A resource type. Declare one as `Kind { name, versions, ..Kind::PLAIN }`.
pub(crate) struct Kind {
    /// Such as `Microsoft.Network/virtualNetworks/subnets`.
    pub(super) name: &'static str,
    pub(super) versions: &'static [&'static str],
    pub(super) placement: Placement,
    /// The ID under which a resource is kept, for a type that can be reached by several.
    pub(super) stored_at: fn(String) -> String,
    pub(super) valid_name: fn(&str) -> bool,
    /// The error's code when the name is a host name, and is taken.
    pub(super) name_taken: Option<&'static str>,
    pub(super) create: Pace,
    pub(super) update: Pace,
    pub(super) delete: Pace,
    /// The status of an update.
    pub(super) updated: u16,
    /// The status of the reply to a create.
    pub(super) created: u16,
    /// Whether the resource and all its children take one operation at a time between them.
    pub(super) exclusive: bool,
    /// The error's code when an operation is in the way.
    pub(super) busy: &'static str,
    pub(super) rules: &'static [Rule],
    /// Checks what the rules cannot, and fills in what the service fills in.
    pub(super) accept: fn(&mut Write) -> Result<(), Refusal>,
    /// Turns what is stored into what is read.
    pub(super) present: fn(&Store, &mut Value),
    pub(super) may_delete: fn(&Store, &Value) -> Result<(), Refusal>,
    /// Cleans up after a resource that is gone, alone or with its group.
    pub(super) removed: fn(&mut Store, &Value),
    /// Requests below the resource, such as `POST listKeys`.
    pub(super) actions: &'static [(&'static str, ActionHandler)],
    /// Answers reads and listings in place of the store, for types that have built-in instances.
    pub(super) lookup: Option<Lookup>,
}

pub(super) type ActionHandler = fn(&mut Action) -> Answer;

/// Gives the instances that can be seen from a scope.
pub(super) type Lookup = fn(&Store, &Settings, &Call, &str) -> Result<Vec<Value>, Refusal>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    /// A resource group.
    Group,
    /// In a group or a parent, with a location and tags.
    Located,
    /// In a parent, with neither.
    Child,
    /// Attached to any scope.
    Extension,
}

/// How a write is answered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// It is done with the reply.
    Immediate,
    /// An operation follows, named by `Azure-AsyncOperation`.
    AsyncOperation,
    /// An operation follows, named only by `Location`; the reply is a 202 without a body.
    Location,
}

/// A request below a resource. What it changes in `resource` is stored.
pub(super) struct Action<'a> {
    pub call: &'a Call,
    pub settings: &'a Settings,
    pub resource: &'a mut Value,
}

impl Kind {
    pub(super) const PLAIN: Self = Self {
        name: "",
        versions: &[],
        placement: Placement::Located,
        stored_at: |id| id,
        valid_name: |_| true,
        name_taken: None,
        create: Pace::Immediate,
        update: Pace::Immediate,
        delete: Pace::Immediate,
        updated: 200,
        created: 201,
        exclusive: false,
        busy: "AnotherOperationInProgress",
        rules: &[],
        accept: |_| Ok(()),
        present: |_, _| {},
        may_delete: |_, _| Ok(()),
        removed: |_, _| {},
        actions: &[],
        lookup: None,
    };

    /// Like [`PLAIN`](Self::PLAIN), with an operation for every write.
    pub(super) const LONG_RUNNING: Self = Self {
        create: Pace::AsyncOperation,
        update: Pace::AsyncOperation,
        delete: Pace::AsyncOperation,
        ..Self::PLAIN
    };

    pub(super) fn namespace(&self) -> &'static str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// The path below a parent at which its children of this kind are stored.
    pub(super) fn collection(&self, parent_id: &str) -> String {
        format!("{parent_id}/{}", super::target::name_of(self.name))
    }

    pub(crate) fn child_id(&self, parent_id: &str, name: &str) -> String {
        format!("{}/{name}", self.collection(parent_id))
    }

    /// Every stored resource of this kind.
    pub(super) fn all<'a>(&self, store: &'a Store) -> impl Iterator<Item = &'a Value> {
        store.below("").map(|document| &document.body).filter(|resource| resource.is("type", self.name))
    }

    /// A stored resource as a reply shows it. Its field `secrets` is for actions alone.
    pub(super) fn show(&self, store: &Store, stored: &Value) -> Value {
        let mut shown = stored.clone();
        shown.unset("secrets");
        rule::hide(self.rules, &mut shown);
        (self.present)(store, &mut shown);
        shown
    }
}

/// Whether `name` is of this length, and has only ASCII letters, digits and `others`.
pub(super) fn is_name(name: &str, length: RangeInclusive<usize>, others: &str) -> bool {
    length.contains(&name.len()) && name.chars().all(|letter| letter.is_ascii_alphanumeric() || others.contains(letter))
}

pub(super) fn is_lower_case(name: &str) -> bool {
    !name.contains(char::is_uppercase)
}

/// Some providers spell a fixed word of their IDs in lower case.
pub(super) fn lower_case_group_word(_: &Store, resource: &mut Value) {
    resource.set("id", resource.text("id").replacen("/resourceGroups/", "/resourcegroups/", 1));
}
