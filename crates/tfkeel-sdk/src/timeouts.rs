use std::time::Duration;

use crate::{
    Block, Field, Value,
    declare::{object, string},
    format,
};

/// How long each operation may take, unless a `timeouts` block says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "named for the operations")]
pub struct Timeouts {
    pub create: Duration,
    pub read: Duration,
    pub update: Duration,
    pub delete: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self::minutes(20, 20, 20, 20)
    }
}

impl Timeouts {
    /// The four, in minutes.
    pub const fn minutes(create: u64, read: u64, update: u64, delete: u64) -> Self {
        Self {
            create: Duration::from_mins(create),
            read: Duration::from_mins(read),
            update: Duration::from_mins(update),
            delete: Duration::from_mins(delete),
        }
    }
}

/// `block` with a `timeouts` block for these operations, unless it has its own.
pub(crate) fn with_block(block: Block, operations: &[&'static str]) -> Block {
    let limit =
        |operation: &&'static str| string(operation).format(&format::DURATION).doc("The time allowed, such as `30m`.");
    let timeouts = || -> Field {
        object("timeouts", Block::new(operations.iter().map(limit))).local().doc("How long each operation may take.")
    };
    if block.field("timeouts").is_some() { block } else { block.and([timeouts()]) }
}

/// The time that `state` allows for `operation`.
pub(crate) fn allowed(state: &Value, operation: &str, default: Duration) -> Duration {
    state.get("timeouts").text(operation).and_then(format::duration).unwrap_or(default)
}
