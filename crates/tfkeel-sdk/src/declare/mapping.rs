//! How a field's value travels to the service and back.

use std::borrow::Cow;

use super::{Absent, Field};
use crate::{Json, Value, codec::Codec};

/// What a [custom writer](Field::written_by) is given.
#[non_exhaustive]
pub struct Writing<'a> {
    /// The field's value as it would have been sent; null if it is unset.
    pub value: Json,
    /// The planned values of the enclosing block. Those that the service is yet to choose are unknown.
    pub siblings: &'a Value,
    /// The prior values of the enclosing block; null on create.
    pub prior: &'a Value,
}

/// These fields, with `prefix` before their paths.
pub fn under(prefix: &'static str, fields: impl IntoIterator<Item = Field>) -> impl Iterator<Item = Field> {
    fields.into_iter().map(move |field| {
        let path = if field.at.is_empty() { prefix.to_owned() } else { format!("{prefix}.{}", field.at) };
        field.at(path)
    })
}

impl Field {
    /// Its [path](crate::Document) in the JSON of the enclosing block.
    pub fn at(self, path: impl Into<Cow<'static, str>>) -> Self {
        let path = path.into();
        self.with(|spec| (spec.inline, spec.at) = (spec.inline || path.is_empty(), path))
    }

    /// The service has no object for this block: its fields' paths start where its siblings' do.
    pub fn inline(self) -> Self {
        self.at("")
    }

    /// Converts between the value's plain JSON and the service's form. What cannot be encoded is refused at plan.
    pub fn sent_as(self, codec: Codec) -> Self {
        self.with(|spec| spec.codec = Some(codec))
    }

    /// Sent as `""`, `0`, `false`, an empty collection or a block of defaults when it is unset.
    ///
    /// For a service that needs the field, or that takes its absence from an update as "keep".
    pub fn always_sent(self) -> Self {
        self.with(|spec| spec.always_sent = true)
    }

    /// Its default, or without one `0` or `false`, is treated as unset on the wire: left out, or removed by an update.
    ///
    /// For a service that refuses the value which users write for "not in use".
    pub fn omitted_at_default(self) -> Self {
        self.with(|spec| spec.omitted_at_default = true)
    }

    /// What an update sends, in the service's form, when the field has been removed. Otherwise it is left out.
    pub fn when_removed(self, sent: impl Into<Json>) -> Self {
        let sent = sent.into();
        self.with(|spec| spec.when_removed = Some(sent))
    }

    /// One of these blocks with nothing set names nothing, and is kept from the service.
    pub fn left_out_if_empty(self) -> Self {
        self.with_nested(|nested| nested.left_out_if_empty = true)
    }

    /// The service keeps this block when it is off, with the flag at `path` false.
    pub fn switched_by(self, path: &'static str) -> Self {
        let mut off = Json::Null;
        crate::Document::put(&mut off, path, false);
        self.map_block(|block| block.marked_by(path, true)).zero_differs().when_removed(off)
    }

    /// The service always returns it, so a reply without it says nothing and the prior value stays.
    ///
    /// That is already so for fields that are required, computed or replace. For others, absence means unset.
    pub fn always_returned(self) -> Self {
        self.with(|spec| spec.absent = Absent::Nothing)
    }

    /// The value that a reply without this field stands for.
    pub fn absent_means(self, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.with(|spec| spec.absent = Absent::Means(value))
    }

    /// Sent, but never read: the state keeps what was configured, and every update sends it again.
    pub fn never_returned(self) -> Self {
        self.with(|spec| spec.read = false)
    }

    /// Read from replies, but left out of requests: the lifecycle sends it, in a URL or a call of its own.
    pub fn not_sent(self) -> Self {
        self.with(|spec| spec.sent = false)
    }

    /// Neither sent nor read by the engine: the lifecycle uses it, and may [set](crate::Call::set) it.
    pub fn unmapped(self) -> Self {
        self.not_sent().never_returned()
    }

    /// It steers the provider alone, as a wait does. A change of it calls nothing.
    pub fn local(self) -> Self {
        self.unmapped().with(|spec| spec.local = true)
    }

    /// Writes the field into the enclosing block's JSON by hand: on create, and whenever it changes.
    ///
    /// Fields that share one value at the service each name the same function. Its error completes "It must be ...".
    pub fn written_by(self, write: fn(Writing<'_>, &mut Json) -> Result<(), String>) -> Self {
        self.with(|spec| spec.written_by = Some(write))
    }

    /// Finds the field by hand, from the enclosing block's JSON and prior values. `None` is "absent from the reply".
    pub fn read_by(self, read: fn(&Json, &Value) -> Option<Json>) -> Self {
        self.with(|spec| spec.read_by = Some(read))
    }
}
