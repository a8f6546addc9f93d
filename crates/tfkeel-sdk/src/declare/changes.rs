//! What counts as a change of a field, and what it brings about.

use super::{Field, Replace};
use crate::Value;

impl Field {
    /// A change needs a new object. On a block: any change within it.
    pub fn replaces(self) -> Self {
        self.with(|spec| spec.replace = Replace::Always)
    }

    /// A change needs a new object if `test(old, new)` holds, or if an unknown takes the place of a value that was set.
    ///
    /// Where `old` is unset or zero, `test` is given the unknown, and must hold if it would of anything that can become.
    pub fn replaces_if(self, test: fn(&Value, &Value) -> bool) -> Self {
        self.with(|spec| spec.replace = Replace::If(test))
    }

    /// A change needs a new object if `test` holds of the whole resource's prior and planned state.
    ///
    /// The planned state may hold unknowns. If `test` is false of those, it must be false of what they become.
    pub fn replaces_when(self, test: fn(&Value, &Value) -> bool) -> Self {
        self.with(|spec| spec.replace = Replace::When(test))
    }

    /// Undoes [`replaces`](Self::replaces), for a variant of a shared field.
    pub fn updates_in_place(self) -> Self {
        self.with(|spec| spec.replace = Replace::Never)
    }

    /// To the service, `""`, `0`, `false`, an empty collection or an empty block is not the same as leaving it out.
    ///
    /// Without this the two plan as no change, and an empty string or collection is not sent.
    pub fn zero_differs(self) -> Self {
        self.with(|spec| spec.zero_differs = true)
    }

    /// The order of this list means nothing, and the service may not keep it.
    pub fn unordered(self) -> Self {
        self.with(|spec| spec.unordered = true)
    }

    /// The fields that tell one of these blocks from another, so that what the service filled in stays with its own.
    ///
    /// Without a key, a block keeps such values only while none of its arguments changes.
    pub fn key(self, fields: &'static [&'static str]) -> Self {
        self.with_nested(|nested| nested.key = fields)
    }

    /// These blocks can be arranged in several ways that mean the same, all of which `normal` turns into one.
    ///
    /// The state keeps the arrangement that it has. `normal` must allow for unknowns.
    pub fn compared_as(self, normal: fn(&Value) -> Value) -> Self {
        self.with(|spec| spec.compared_as = Some(normal))
    }

    /// A secret that the service never returns and that another provider may change between plan and apply.
    ///
    /// When the resource is created or updated anyway, it is planned as unknown and read from the configuration at
    /// apply. Until then `""` passes as a placeholder.
    pub fn credential(self) -> Self {
        self.sensitive().never_returned().with(|spec| spec.credential = true)
    }

    /// A computed value that every update changes, such as a revision.
    pub fn changes_on_update(self) -> Self {
        self.with(|spec| spec.changes_on_update = true)
    }

    /// A computed value that the service derives from these fields: it is unknown when any of them changes.
    ///
    /// A path is a sibling's, or starts with `/` at the resource.
    pub fn follows(self, paths: &[&'static str]) -> Self {
        self.with(|spec| spec.follows.extend(paths))
    }

    /// An earlier release had this default. While the field is unset, an object that has this value keeps it.
    ///
    /// Removing the argument from a configuration that we have applied still brings the present default.
    pub fn formerly_default(self, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.with(|spec| spec.formerly_default = Some(value))
    }

    /// Though the service may fill it in, removing it from the configuration removes it at the service.
    pub fn cleared_when_removed(self) -> Self {
        self.optional_computed().with(|spec| spec.cleared_when_removed = true)
    }
}
