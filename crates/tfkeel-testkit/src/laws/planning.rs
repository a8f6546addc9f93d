//! The laws that need little of a service: Any configuration, Unknowns and Old state.

use anyhow::Result;
use tfkeel_sdk::{
    Document, Json, Type, Value,
    contract::disagreement,
    declare::{Law, Shape},
    json,
};

use super::{
    bench::{Bench, Config},
    sample::{self, Sample},
    traffic,
};
use crate::driver::{Action, Managed, UNKNOWN, stored};

/// How many cases are planned against one object before another is made.
const CASES_PER_OBJECT: usize = 200;
/// One in so many odd configurations that plan is also applied.
const APPLIED_ONE_IN: usize = 8;

fn odd_scalars(ty: &Type) -> Vec<Json> {
    match ty {
        Type::Bool => vec![json!(false), json!(true)],
        Type::Number => vec![
            json!(0),
            json!(-1),
            json!(0.5),
            json!(i64::MAX),
            json!(i64::MIN),
            json!(1e300),
            json!(4_294_967_296_u64),
        ],
        Type::Dynamic => {
            vec![json!(""), json!({}), json!([]), json!([null]), json!({"kind": null, "metadata": []}), json!(1e300)]
        }
        _ => [
            "",
            " ",
            "0",
            "-1",
            "99999999999999999999",
            "\u{e9}\u{df}\u{4e16}\u{1f980}",
            "a/b",
            "/",
            ":",
            ",",
            "{",
            "\n",
            "\0",
        ]
        .map(Json::from)
        .into_iter()
        .chain([json!("x".repeat(5000))])
        .collect(),
    }
}

impl Bench<'_> {
    fn random_path(&mut self, sample: &Sample) -> Option<String> {
        let set: Vec<&String> = self.declared.paths.iter().filter(|path| sample.has(path)).collect();
        if self.rng.bool() { self.rng.choice(set).cloned() } else { self.rng.choice(&self.declared.paths).cloned() }
    }

    fn odd_value(&mut self, path: &str) -> Json {
        let choices = match self.declared.block.field(path).map(|field| &field.shape) {
            Some(Shape::Leaf(ty)) => {
                let scalar = self.rng.choice(odd_scalars(ty.element().unwrap_or(ty))).unwrap_or_default();
                match ty {
                    Type::List(_) | Type::Set(_) => {
                        vec![json!([]), json!([null]), json!([scalar]), json!([scalar, null, scalar])]
                    }
                    Type::Map(_) => {
                        vec![json!({}), json!({"key": null}), json!({"": scalar}), json!({"\u{4e16}/.": scalar})]
                    }
                    Type::Object(_) | Type::Tuple(_) => vec![json!({})],
                    _ => vec![scalar.clone(), scalar.clone(), scalar],
                }
            }
            _ => vec![json!([]), json!([{}]), json!([{}, {}])],
        };
        self.rng.choice(choices.into_iter().chain([Json::Null]).collect::<Vec<_>>()).unwrap_or_default()
    }

    /// An object to plan against, in turn as we stored it and with zeros for what is unset, as upstream would have.
    async fn prior(&mut self) -> Result<(Sample, Managed, Managed)> {
        let (sample, managed, _) = self.rich(8).await?;
        let mut zeroed = managed.clone();
        zeroed.instance.state = with_zeros(&self.declared.block, managed.state());
        Ok((sample, managed, zeroed))
    }

    pub(super) async fn any_configuration(&mut self, cases: usize) -> Result<()> {
        for batch in (0..cases).step_by(CASES_PER_OBJECT) {
            let (base, mut managed, zeroed) = self.prior().await?;
            for _ in batch..cases.min(batch + CASES_PER_OBJECT) {
                let mut sample = base.enriched(&self.declared.paths, self.rng.usize(..3), &mut self.rng);
                for _ in 0..=self.rng.usize(..2) {
                    let Some(path) = self.random_path(&sample) else { continue };
                    sample = sample.with_exactly(&path, self.odd_value(&path));
                }
                let config = self.config(&sample).await?;
                let planned =
                    if self.rng.bool() { zeroed.plan(&config).await } else { self.subject().plan(&config).await };
                self.count(Law::AnyConfiguration, planned.is_ok());
                if planned.is_ok() && self.rng.usize(..APPLIED_ONE_IN * (1 + cases / 1000)) == 0 {
                    _ = managed.apply(&config).await;
                }
                self.expect_no_bug(Law::AnyConfiguration, &config, "with an odd value");
            }
            self.clear(managed).await;
        }
        Ok(())
    }

    pub(super) async fn unknowns(&mut self, cases: usize) -> Result<()> {
        for batch in (0..cases).step_by(CASES_PER_OBJECT) {
            let (base, managed, zeroed) = self.prior().await?;
            for _ in batch..cases.min(batch + CASES_PER_OBJECT) {
                let mut last = base.enriched(&self.declared.paths, self.rng.usize(..3), &mut self.rng);
                let Some(path) = self.random_path(&last) else { continue };
                if self.rng.usize(..3) == 0 {
                    let zero = self
                        .declared
                        .block
                        .field(&path)
                        .map(|field| field.value_type().zero().to_json())
                        .unwrap_or_default();
                    last = last.with_exactly(&path, if self.rng.bool() { zero } else { Json::Null });
                }
                let config = self.config(&last).await?;
                let first = self.obscured(&config, &path);
                let subject = self.rng.choice([&managed, &zeroed, &self.subject()]).cloned();
                self.plan_twice(&subject.unwrap_or_else(|| self.subject()), &first, &config).await;
            }
            self.clear(managed).await;
        }
        Ok(())
    }

    /// `config` with unknowns: at `path` if its block is there, and at up to two places more.
    fn obscured(&mut self, config: &Config, path: &str) -> Config {
        let mut first = config.clone();
        if path
            .rsplit_once('.')
            .is_none_or(|(parent, _)| config.at(&format!("{}[0]", sample::located(parent))).is_object())
        {
            first.put(&sample::located(path), UNKNOWN);
        }
        let mut pointers = Vec::new();
        traffic::walk(&first, "", &mut |pointer, json| {
            // One of several blocks cannot be unknown by itself.
            let is_element =
                json.is_object() && pointer.rsplit('/').next().is_some_and(|last| last.parse::<usize>().is_ok());
            pointers.extend((!pointer.is_empty() && !is_element).then(|| pointer.to_owned()));
        });
        for _ in 0..self.rng.usize(..3) {
            if let Some(value) = self.rng.choice(&pointers).and_then(|pointer| first.pointer_mut(pointer)) {
                *value = UNKNOWN.into();
            }
        }
        first
    }

    async fn plan_twice(&mut self, subject: &Managed, first: &Config, last: &Config) {
        let second = subject.plan(last).await;
        let cause =
            second.iter().find_map(|planned| planned.replaced_for.first()).map(ToString::to_string).unwrap_or_default();
        self.count(Law::Unknowns, second.is_ok());
        let problem = match (subject.plan(first).await, second) {
            (_, Err(_)) => None,
            (Err(refusal), Ok(_)) => Some(format!("refused while unknown, but not once known: {refusal}")),
            (Ok(earlier), Ok(later)) => {
                // Terraform keeps to a replacement, and plans it the second time as a create.
                let later =
                    if earlier.action == Action::Replace { self.subject().plan(last).await.ok() } else { Some(later) };
                later.and_then(|later| match (earlier.action, later.action) {
                    (Action::Nothing, Action::Update | Action::Replace) | (Action::Update, Action::Replace) => {
                        Some(format!(
                            "{:?} becomes {:?}, for {:?}",
                            earlier.action,
                            later.action,
                            later.replaced_for.first().map(ToString::to_string)
                        ))
                    }
                    _ => disagreement(&subject.value_type(), &earlier.after.state, &later.after.state)
                        .map(|path| format!("the final plan differs at {path}")),
                })
            }
        };
        if let Some(problem) = problem {
            self.broken(Law::Unknowns, &cause.replace("[0]", ""), first, format!("{problem}; then {last}"));
        }
        self.expect_no_bug(Law::Unknowns, first, "with unknowns");
    }

    pub(super) async fn old_state(&mut self, cases: usize) -> Result<()> {
        for batch in (0..cases).step_by(CASES_PER_OBJECT) {
            let (_, managed, config) = self.rich(8).await?;
            for _ in batch..cases.min(batch + CASES_PER_OBJECT) {
                let version =
                    if self.rng.bool() { self.declared.version } else { self.rng.i64(0..=self.declared.version) };
                let mut json = stored(managed.state());
                let lacking = self
                    .rng
                    .choice(&self.declared.paths)
                    .filter(|_| version == self.declared.version)
                    .cloned()
                    .unwrap_or_default();
                if !lacking.is_empty() {
                    json.take_at(&sample::located(&lacking));
                }
                json.put("dropped_long_ago", json!({"hash": ["$2a$04$"]}));
                let parent = lacking
                    .rsplit_once('.')
                    .and_then(|(parent, _)| json.at_mut(&format!("{}[0]", sample::located(parent))));
                parent.into_iter().for_each(|parent| parent.put("dropped_long_ago", "x"));

                let mut opened = self.subject();
                self.count(Law::OldState, true);
                let top = lacking.split('.').next().unwrap_or_default();
                let is_lost = |opened: &Managed, name: &str| match version == self.declared.version {
                    true => {
                        name != top
                            && !managed.state().get(name).is_zero()
                            && disagreement(&Type::Dynamic, managed.state().get(name), opened.state().get(name))
                                .is_some()
                    }
                    false => !managed.state().get(name).is_zero() && opened.state().get(name).is_null(),
                };
                let problem = match opened.open_state(version, &json) {
                    Err(refusal) => Some(format!("does not open: {refusal}")),
                    Ok(()) => managed
                        .state()
                        .entries()
                        .find(|(name, _)| is_lost(&opened, name))
                        .map(|(name, _)| format!("loses {name}")),
                };
                if let Some(problem) = problem {
                    self.broken(
                        Law::OldState,
                        "",
                        &json,
                        format!("a state of version {version} without {lacking:?} {problem}"),
                    );
                }
                _ = opened.plan(&config).await;
                self.expect_no_bug(Law::OldState, &json, "with an old state");
            }
            self.clear(managed).await;
        }
        Ok(())
    }
}

fn with_zeros(block: &tfkeel_sdk::Block, object: &Value) -> Value {
    block.build(|field| match (&field.shape, object.get(field.name)) {
        (Shape::Leaf(ty), Value::Null) if field.write_only.is_none() && !field.local => ty.zero(),
        (Shape::Nested(nested), value) if !value.is_null() && !field.local => {
            nested.holding(nested.elements(value).iter().map(|element| with_zeros(&nested.block, element)).collect())
        }
        (_, value) => value.clone(),
    })
}
