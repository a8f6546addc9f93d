//! Typed resources and data sources: a [`Kind`] and its fields make one, and [`Conduct`] adds what is its own.

mod create;
mod diagnosis;
mod kind;
mod lifecycle;
mod lookup;

pub use create::create;
pub(crate) use create::holds;
pub use diagnosis::{account, explained};
pub use kind::Kind;
use tfkeel_sdk::{Provider, prelude::*};

use crate::{Client, client::ApiPath};

/// Where a kind departs from the stock lifecycle.
#[async_trait]
pub trait Conduct: Send + Sync + 'static {
    /// Whether a delete also waits for the objects that this one owns.
    const DELETES_DEPENDANTS_FIRST: bool = false;

    /// Whether the cluster makes the object itself, and makes it again once it is deleted. A create then changes it.
    const IS_PROVIDED: bool = false;

    /// Makes unknown, in `planned`, what the cluster will change for reasons that a declaration cannot give.
    fn plan(&self, _config: &Value, _prior: &Value, _planned: &mut Value) {}

    /// Changes what an update is about to store.
    fn amend(&self, _call: &Call, _object: &mut Json) {}

    /// Waits, after a create or update, until `object` is of use, and returns it as it then is.
    async fn settle(&self, _client: &Client, _call: &Call, _path: &ApiPath, object: Json) -> Result<Json> {
        Ok(object)
    }

    /// Whether `object` is as an update waits for it to be. It is asked only after such a wait has failed.
    fn is_settled(&self, _object: &Json) -> bool {
        true
    }

    /// Takes out of a reply what the cluster added of its own accord, and is no drift.
    fn conceal(&self, _call: &mut Call, _object: &mut Json) {}
}

/// For a kind that needs nothing of its own.
impl Conduct for () {}

/// Registers a type under its unversioned name, which is deprecated, and under its `_v1` name.
pub trait Twins: Sized {
    /// A `moved` block can take an object from the first name to the second.
    fn twin_resources(self, old: &'static str, current: &'static str, declare: fn() -> Resource<Client>) -> Self;

    /// The same for a data source, which has no state to move.
    fn twin_data_sources(self, old: &'static str, current: &'static str, declare: fn() -> DataSource<Client>) -> Self;
}

impl Twins for Provider<Client> {
    fn twin_resources(self, old: &'static str, current: &'static str, declare: fn() -> Resource<Client>) -> Self {
        let advice = move || format!("Use {current}. A `moved` block takes the object there without a change.");
        self.resource(old, move || declare().deprecated(advice())).resource(current, move || declare().moved_from(old))
    }

    fn twin_data_sources(self, old: &'static str, current: &'static str, declare: fn() -> DataSource<Client>) -> Self {
        self.data_source(old, move || declare().deprecated(format!("Use {current}."))).data_source(current, declare)
    }
}
