//! One managed resource, from plan to destroy.

use tfkeel_plugin::{Answer, Change, Instance, Stored, Subject};
use tfkeel_sdk::{Json, Path, Step, Type, Value, contract::disagreement};

use super::{Driver, Refusal};

/// What a plan would do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "Terraform's own words")]
pub enum Action {
    Nothing,
    Create,
    Update,
    Replace,
}

/// The plan for one resource.
#[derive(Debug, Clone)]
pub struct Planned {
    /// What it would do.
    pub action: Action,
    /// The resource afterwards; for a replacement, the new one.
    pub after: Instance,
    /// The attributes that force a replacement.
    pub replaced_for: Vec<Path>,
    config: Value,
}

/// A resource and its state. A clone is a second copy of the state, which goes stale when the first is applied.
#[derive(Clone)]
pub struct Managed {
    driver: Driver,
    name: String,
    /// What Terraform would store.
    pub instance: Instance,
    /// Whether its create failed, so that the next apply replaces it.
    pub tainted: bool,
}

fn follow<'a>(value: &'a Value, path: &Path) -> Option<&'a Value> {
    path.0.iter().try_fold(value, |value, step| match step {
        _ if value.is_unknown() => Some(value),
        Step::Attribute(name) => value.as_map()?.get(name),
        Step::Key(key) => value.as_map()?.get(key.as_str()),
        Step::Index(index) => value.items().get(*index),
    })
}

impl Managed {
    pub(super) fn new(driver: Driver, name: &str) -> Self {
        Self { driver, name: name.to_owned(), instance: Instance::default(), tainted: false }
    }

    /// Its attributes; null if it does not exist.
    pub fn state(&self) -> &Value {
        &self.instance.state
    }

    /// Whether it is in the state.
    pub fn exists(&self) -> bool {
        !self.state().is_null()
    }

    fn subject(&self) -> Subject<'_> {
        Subject::Resource(&self.name)
    }

    /// The type of its state.
    pub fn value_type(&self) -> Type {
        self.driver.server.value_type(self.subject()).unwrap_or(Type::Dynamic)
    }

    /// Where the plan changes the state, if it does.
    pub fn difference(&self, planned: &Planned) -> Option<Path> {
        let (ty, planned) = (self.value_type(), &planned.after.state);
        // A known change says more than the unknowns that follow from it.
        disagreement(&ty, planned, self.state()).or_else(|| disagreement(&ty, self.state(), planned))
    }

    /// Validates and plans, with no refresh.
    pub async fn plan(&self, config: &Json) -> Result<Planned, Refusal> {
        let config = self.driver.validated(self.subject(), config)?;
        if !self.exists() {
            return self.plan_from(Instance::default(), config).await;
        }
        let mut planned = self.plan_from(self.instance.clone(), config).await?;
        for path in &planned.replaced_for {
            let is_there = follow(self.state(), path).or(follow(&planned.after.state, path)).is_some();
            self.driver.require(is_there, || format!("{path} forces a replacement, but is in neither value"))?;
        }
        planned.replaced_for.retain(|path| follow(self.state(), path) != follow(&planned.after.state, path));
        if self.tainted || !planned.replaced_for.is_empty() {
            let new = self.plan_from(Instance::default(), planned.config).await?;
            return Ok(Planned { action: Action::Replace, replaced_for: planned.replaced_for, ..new });
        }
        planned.action = if self.difference(&planned).is_some() { Action::Update } else { Action::Nothing };
        Ok(planned)
    }

    async fn plan_from(&self, prior: Instance, config: Value) -> Result<Planned, Refusal> {
        let plan = self.driver.take(self.driver.server.plan(&self.name, prior, config.clone()).await)?;
        let after = Instance { state: self.driver.received(self.subject(), &plan.planned.state)?, ..plan.planned };
        Ok(Planned { action: Action::Create, after, replaced_for: plan.requires_replace, config })
    }

    /// Refreshes, plans and applies, and says what it did.
    pub async fn apply(&mut self, config: &Json) -> Result<Action, Refusal> {
        self.refresh().await?;
        let planned = self.plan(config).await?;
        self.carry_out(planned).await
    }

    /// Applies a plan that was made with nothing unknown.
    pub async fn carry_out(&mut self, planned: Planned) -> Result<Action, Refusal> {
        match planned.action {
            Action::Nothing => return Ok(Action::Nothing),
            Action::Replace => self.destroy().await?,
            Action::Create | Action::Update => {}
        }
        let promised = planned.after.state.clone();
        let change = Change { prior: self.state().clone(), planned: planned.after, config: planned.config };
        let answer = self.driver.server.apply(&self.name, change).await;
        self.tainted = answer.failed() && !self.exists() && !answer.value.state.is_null();
        self.store(answer)?;
        let broken = disagreement(&self.value_type(), &promised, self.state());
        self.driver.require(broken.is_none(), || {
            format!("the result differs from the plan at {}", broken.unwrap_or_default())
        })?;
        Ok(planned.action)
    }

    /// Keeps the state that came with an answer, also with an error.
    fn store(&mut self, answer: Answer<Instance>) -> Result<(), Refusal> {
        let state = self.driver.received_known(self.subject(), &answer.value.state)?;
        self.instance = Instance { state, ..answer.value };
        self.driver.hear(answer.diagnostics)
    }

    /// Reads it from the service, if it is in the state.
    pub async fn refresh(&mut self) -> Result<(), Refusal> {
        if !self.exists() {
            return Ok(());
        }
        let instance = self.driver.take(self.driver.server.read(&self.name, self.instance.clone()).await)?;
        self.tainted &= !instance.state.is_null();
        self.store(Ok(instance).into())
    }

    /// Deletes it, with no refresh.
    pub async fn destroy(&mut self) -> Result<(), Refusal> {
        if !self.exists() {
            return Ok(());
        }
        let planned = Instance { state: Value::Null, ..self.instance.clone() };
        let answer = self
            .driver
            .server
            .apply(&self.name, Change { prior: self.state().clone(), planned, config: Value::Null })
            .await;
        self.tainted &= answer.failed();
        self.store(answer)
    }

    /// Imports the object with this `id`, or if that is empty, with this `identity`.
    pub async fn import(&mut self, id: &str, identity: Value) -> Result<(), Refusal> {
        let instance = self.driver.take(self.driver.server.import(&self.name, id, identity).await)?;
        self.store(Ok(instance).into())?;
        self.refresh().await
    }

    /// Takes its state from the JSON that a schema of this `version` stored.
    pub fn open_state(&mut self, version: i64, json: &Json) -> Result<(), Refusal> {
        let json = json.to_string();
        let state =
            self.driver.take(self.driver.server.upgrade(self.subject(), Stored { version, json: json.as_bytes() }))?;
        self.store(Ok(Instance { state, ..Instance::default() }).into())
    }
}
