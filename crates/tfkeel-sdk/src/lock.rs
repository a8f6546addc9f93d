//! Queues for writes under one parent, which many services take only one at a time.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, PoisonError, Weak},
};

use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard, RwLock};

use crate::{Result, wait};

type Queue = RwLock<()>;

/// A set of queues, by the name of their parent, whose case does not matter. A clone is the same set.
#[derive(Clone, Default)]
pub struct Locks(Arc<Mutex<BTreeMap<String, Weak<Queue>>>>);

/// Holds its parents until it is dropped.
#[must_use]
pub struct Held(#[expect(dead_code, reason = "held for its drop")] Vec<OwnedRwLockWriteGuard<()>>);

/// Shares its parents until it is dropped.
#[must_use]
pub struct Shared(#[expect(dead_code, reason = "held for its drop")] Vec<OwnedRwLockReadGuard<()>>);

fn in_order(parents: impl IntoIterator<Item = impl AsRef<str>>) -> BTreeSet<String> {
    parents.into_iter().map(|parent| parent.as_ref().to_lowercase()).collect()
}

impl Locks {
    /// Waits for its turn at each of `parents`.
    ///
    /// Name all that a write needs in one call: they are taken in one order, so that two writes cannot block each other.
    pub async fn hold(&self, parents: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Held> {
        let mut guards = Vec::new();
        for parent in in_order(parents) {
            let turn = self.queue(&parent).write_owned();
            guards.push(wait::interruptible(&format!("other changes to {parent}"), turn).await?);
        }
        Ok(Held(guards))
    }

    /// Keeps out those who would [hold](Self::hold) any of `parents`, but not others who share them.
    ///
    /// It is for writes that take turns among themselves by other means, as those of a forwarded provider do.
    pub async fn share(&self, parents: impl IntoIterator<Item = impl AsRef<str>>) -> Shared {
        let queues: Vec<Arc<Queue>> = in_order(parents).iter().map(|parent| self.queue(parent)).collect();
        // It has none while it waits, so that it cannot block a holder who goes on to take a second.
        loop {
            match queues.iter().map(|queue| queue.clone().try_read_owned().map_err(|_| queue)).collect() {
                Ok(guards) => return Shared(guards),
                Err(busy) => drop(busy.read().await),
            }
        }
    }

    fn queue(&self, parent: &str) -> Arc<Queue> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, queue| queue.strong_count() > 0);
        queues.get(parent).and_then(Weak::upgrade).unwrap_or_else(|| {
            let queue = Arc::default();
            queues.insert(parent.to_owned(), Arc::downgrade(&queue));
            queue
        })
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn sharers_admit_one_another_and_no_holder() {
        let locks = Locks::default();
        let first = locks.share(["Network", "vault"]).await;
        assert!(locks.share(["network"]).now_or_never().is_some());
        assert!(locks.hold(["NETWORK"]).now_or_never().is_none());
        drop(first);
        let _held = locks.hold(["network"]).await.unwrap();
        assert!(locks.share(["network"]).now_or_never().is_none());
    }
}
