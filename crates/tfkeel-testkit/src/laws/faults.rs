//! The laws Faults and Nothing stolen: what we made is in the state, nothing else is, and the next apply converges.

use anyhow::Result;
use tfkeel_sdk::{Document, Json, declare::Law, transport::http::Method};

use super::{
    bench::{Bench, Config, unsettled},
    sample::Sample,
    tap::{Exchange, Trap},
};
use crate::driver::{Action, Managed, Refusal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Create,
    Update,
    Delete,
}

/// A scene that is ready for one step.
pub(super) struct Stage {
    pub managed: Managed,
    /// What the step applies; for a delete, what was applied.
    pub config: Config,
    step: Step,
}

impl Stage {
    /// The step alone, with no refresh before it.
    pub(super) async fn run(&mut self) -> Result<(), Refusal> {
        match self.step {
            Step::Delete => self.managed.destroy().await,
            Step::Create | Step::Update => {
                let planned = self.managed.plan(&self.config).await?;
                self.managed.carry_out(planned).await.map(drop)
            }
        }
    }
}

struct Fault {
    /// Which request of the step it hits.
    position: usize,
    trap: Trap,
    /// Whether the step must get past it.
    must_succeed: bool,
}

/// Whether a service that lags behind the new object `id` could answer 404. A search would find nothing instead.
fn may_lag(exchange: &Exchange, id: &str) -> bool {
    let is_listing = serde_json::from_slice(&exchange.reply).is_ok_and(|reply: Json| reply.at("value").is_array());
    !is_listing || exchange.uri.path().contains(&format!("/{}/", id.trim_start_matches('/')))
}

impl Bench<'_> {
    pub(super) async fn stage(&mut self, step: Step, first: &Sample, second: &Sample) -> Result<Stage> {
        let (managed, config) = match step {
            Step::Create => {
                self.scene()?;
                (self.subject(), self.config(first).await?)
            }
            Step::Update => (self.recreated(first).await?.0, self.config(second).await?),
            Step::Delete => self.recreated(first).await?,
        };
        self.tap.take();
        Ok(Stage { managed, config, step })
    }

    /// A configuration that `first` is updated to in place, with a write.
    async fn update_of(&mut self, first: &Sample) -> Result<Option<Sample>> {
        const ATTEMPTS: usize = 12;
        let (managed, _) = self.recreated(first).await?;
        let mut paths = self.declared.paths.clone();
        self.rng.shuffle(&mut paths);
        let mut candidates = Vec::new();
        for path in &paths {
            let Some(second) =
                (0..2).filter_map(|variant| first.with(path, variant)).find(|second| second.json != first.json)
            else {
                continue;
            };
            let config = self.config(&second).await?;
            if !self.is_exempt(Law::Settles, path)
                && managed.plan(&config).await.is_ok_and(|planned| planned.action == Action::Update)
            {
                candidates.push(second);
            }
            if candidates.len() == ATTEMPTS {
                break;
            }
        }
        self.clear(managed).await;
        for second in candidates {
            let mut stage = self.stage(Step::Update, first, &second).await?;
            let works = stage.run().await.is_ok() && self.tap.take().iter().any(Exchange::is_write);
            self.clear(stage.managed).await;
            if works {
                return Ok(Some(second));
            }
        }
        Ok(None)
    }

    fn traps(&self, exchanges: &[Exchange], position: usize) -> Vec<Trap> {
        let mut traps = Vec::from([401, 403, 409, 429, 500, 503].map(Trap::Status));
        traps.extend([Trap::Cut, Trap::Silence(false), Trap::Interrupt(self.driver.clone())]);
        match exchanges.get(position) {
            Some(exchange) if exchange.is_write() => {
                traps.extend([Trap::ReplyLost, Trap::ReplyReplaced, Trap::Silence(true)])
            }
            // One real server does not lag behind itself.
            Some(exchange)
                if exchange.method == Method::GET
                    && !self.service.is_shared()
                    && exchanges.iter().take(position).any(Exchange::is_write) =>
            {
                traps.push(Trap::Status(404));
            }
            _ => {}
        }
        traps
    }

    /// `fields` is about how many fields the object has beyond the least.
    pub(super) async fn faults(&mut self, fields: usize) -> Result<()> {
        /// Later polls are like the first ones.
        const POLLS_TRIED: usize = 2;
        let (first, managed, _) = self.rich(fields).await?;
        self.clear(managed).await;
        // What does not settle without a fault says nothing about one.
        let is_unsettled = self.declared.paths.iter().any(|path| first.has(path) && self.is_exempt(Law::Settles, path));
        let first = if is_unsettled { self.minimal() } else { first };
        let second = self.update_of(&first).await?;
        for step in [Step::Create, Step::Update, Step::Delete]
            .into_iter()
            .filter(|step| *step != Step::Update || second.is_some())
        {
            let second = second.as_ref().unwrap_or(&first);
            let mut stage = self.stage(step, &first, second).await?;
            let before = self.objects();
            stage.run().await?;
            let (exchanges, gain) = (self.tap.take(), self.objects().cast_signed() - before.cast_signed());
            let id = stage.managed.state().text("id").unwrap_or_default().to_owned();
            self.clear(stage.managed).await;
            for (position, exchange) in exchanges.iter().enumerate() {
                let is_alike = |earlier: &&Exchange| {
                    (&earlier.method, &earlier.uri, earlier.status)
                        == (&exchange.method, &exchange.uri, exchange.status)
                };
                if exchanges.iter().take(position).filter(is_alike).count() >= POLLS_TRIED {
                    continue;
                }
                for trap in self.traps(&exchanges, position) {
                    let context = format!(
                        "{step:?} with {} at request {position}, {} {}",
                        trap.describe(),
                        exchange.method,
                        exchange.uri.path()
                    );
                    let is_lag = step == Step::Create && matches!(trap, Trap::Status(404)) && may_lag(exchange, &id);
                    let stage = self.stage(step, &first, second).await?;
                    self.survive(stage, Fault { position, trap, must_succeed: is_lag }, gain, &context).await?;
                }
            }
        }
        self.nothing_stolen(&first).await
    }

    /// `gain` is how many objects the step adds when nothing goes wrong.
    async fn survive(
        &mut self,
        mut stage: Stage,
        Fault { position, trap, must_succeed }: Fault,
        gain: isize,
        context: &str,
    ) -> Result<()> {
        let before = self.objects().cast_signed();
        let is_interrupted = matches!(trap, Trap::Interrupt(_));
        self.tap.set(position, trap);
        let outcome = stage.run().await;
        // A create may still take back what it has made.
        let is_new_write =
            |it: &Exchange| it.is_write() && !(stage.step == Step::Create && it.method == Method::DELETE);
        if let Some(late) = self.tap.take().into_iter().skip(position + 1).find(is_new_write).filter(|_| is_interrupted)
        {
            self.broken(
                Law::Faults,
                "",
                &stage.config,
                format!("{context}: it goes on to {} {}", late.method, late.uri),
            );
        }
        self.restart()?;
        self.count(Law::Faults, true);
        let (gained, Stage { mut managed, config, step }) = (self.objects().cast_signed() - before, stage);
        let problem = match (step, &outcome) {
            (Step::Create, _) if gained > 0 && !managed.exists() => Some("the object is orphaned".to_owned()),
            (Step::Update | Step::Delete, Err(_)) if !managed.exists() => Some("it drops out of the state".to_owned()),
            (_, Err(_)) if must_succeed => Some("it fails, where it should wait".to_owned()),
            (Step::Delete, Ok(())) => None,
            (Step::Delete, Err(_)) => {
                let again = async { managed.refresh().await.and(managed.destroy().await) }.await;
                again.err().map(|refusal| format!("the next destroy fails: {refusal}"))
            }
            (_, Ok(())) => {
                unsettled(&mut managed, &config).await.map(|problem| format!("it reports success, but {problem}"))
            }
            (_, Err(_)) => match managed.apply(&config).await {
                Ok(_) => {
                    unsettled(&mut managed, &config).await.map(|problem| format!("after the next apply {problem}"))
                }
                Err(refusal) => Some(format!("the next apply fails: {refusal}")),
            },
        };
        let gained = self.objects().cast_signed() - before;
        let surplus = || (gained != gain).then(|| format!("in the end the service has {:+} objects", gained - gain));
        if let Some(problem) = problem.or_else(surplus) {
            let first = outcome.err().map(|refusal| refusal.to_string()).unwrap_or("ok".into());
            self.broken(Law::Faults, "", &config, format!("{context}: {problem} (the step: {first})"));
        }
        self.expect_no_bug(Law::Faults, &config, context);
        self.clear(managed).await;
        Ok(())
    }

    /// A second state creates what the first holds already, with a fault at each request and with none.
    async fn nothing_stolen(&mut self, sample: &Sample) -> Result<()> {
        let (owner, config) = self.recreated(sample).await?;
        let mut traps = vec![(0, None)];
        while let Some((position, trap)) = traps.pop() {
            self.restart()?;
            let (mut rival, is_first) = (self.subject(), trap.is_none());
            let context = trap
                .as_ref()
                .map_or("no fault".to_owned(), |trap: &Trap| format!("{} at request {position}", trap.describe()));
            self.tap.take();
            trap.into_iter().for_each(|trap| self.tap.set(position, trap));
            _ = rival.apply(&config).await;
            let exchanges = self.tap.take();
            self.restart()?;
            if is_first {
                let at_each = (0..exchanges.len().min(8)).flat_map(|position| {
                    self.traps(&exchanges, position).into_iter().map(move |trap| (position, Some(trap)))
                });
                traps.extend(at_each.filter(|(_, trap)| !matches!(trap, Some(Trap::Status(404)))));
            }
            self.count(Law::NothingStolen, true);
            let names = |managed: &Managed| (managed.state().get("id").clone(), managed.instance.identity.clone());
            if rival.exists() && names(&rival) == names(&owner) {
                self.broken(
                    Law::NothingStolen,
                    "",
                    &config,
                    format!("with {context}, a create takes over an object that was there"),
                );
                break;
            }
            _ = rival.destroy().await;
            self.expect_no_bug(Law::NothingStolen, &config, &context);
        }
        self.clear(owner).await;
        Ok(())
    }
}
