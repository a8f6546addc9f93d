//! Queues for writes under one parent, which many services take only one at a time.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, PoisonError, Weak},
};

use tokio::sync::{Mutex as Queue, OwnedMutexGuard};

use crate::{Result, wait};

/// The queues of one client.
#[derive(Default)]
pub struct Locks(Mutex<BTreeMap<String, Weak<Queue<()>>>>);

/// Holds its parents until it is dropped.
#[must_use]
pub struct Held(#[expect(dead_code, reason = "held for its drop")] Vec<OwnedMutexGuard<()>>);

impl Locks {
    /// Waits for its turn at each of `parents`, whose case does not matter.
    ///
    /// Name all that a write needs in one call: they are taken in one order, so that two writes cannot block each other.
    pub async fn hold(&self, parents: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Held> {
        let parents: BTreeSet<String> = parents.into_iter().map(|parent| parent.as_ref().to_lowercase()).collect();
        let mut guards = Vec::new();
        for parent in parents {
            let turn = self.queue(&parent).lock_owned();
            guards.push(wait::interruptible(&format!("other changes to {parent}"), turn).await?);
        }
        Ok(Held(guards))
    }

    fn queue(&self, parent: &str) -> Arc<Queue<()>> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, queue| queue.strong_count() > 0);
        queues.get(parent).and_then(Weak::upgrade).unwrap_or_else(|| {
            let queue = Arc::default();
            queues.insert(parent.to_owned(), Arc::downgrade(&queue));
            queue
        })
    }
}
