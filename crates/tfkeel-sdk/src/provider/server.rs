//! The provider as Terraform sees it. Every message leaves through here, with its secrets hidden.

use std::sync::{Arc, PoisonError};

use async_trait::async_trait;
use tfkeel_plugin::{
    Answer, Change, FunctionError, Instance, Opened, Plan, Server, Stored, Subject,
    schema::{self, IdentitySchema, ProviderSchema, TypeSchema},
};

use super::{
    Connection, Provider, Session, Settings,
    contain::{contained, contained_async},
};
use crate::{
    Block, Call, Diagnostic, Error, Result, Type, Value,
    engine::{configured, schema::describe, validate::validate},
    redact::Secrets,
};

impl<C: Send + Sync + 'static> Provider<C> {
    fn hide_secrets(&self, block: &Block, values: &[&Value], diagnostics: &mut [Diagnostic]) {
        if !diagnostics.is_empty() {
            let mut secrets = Secrets::default();
            secrets.gather(&self.settings, self.session().connection.settings());
            values.iter().for_each(|value| secrets.gather(block, value));
            secrets.hide(diagnostics);
        }
    }

    /// `value`, with the warnings of `call` and its error.
    pub(super) fn answer<T>(&self, block: &Block, value: T, error: Option<Error>, mut call: Call) -> Answer<T> {
        let mut diagnostics: Vec<Diagnostic> = call.warnings.drain(..).chain(error).collect();
        self.hide_secrets(block, &[&call.values, &call.prior, call.config()], &mut diagnostics);
        Answer { value, diagnostics }
    }

    fn check(&self, subject: Subject<'_>, config: &Value, write_only_allowed: bool) -> Result<Vec<Diagnostic>> {
        let (block, deprecation) = match subject {
            Subject::Provider => (&self.settings, None),
            Subject::Resource(name) | Subject::Identity(name) => {
                self.resources.get(name).map(|it| (&it.block, it.deprecation.as_ref()))?
            }
            Subject::DataSource(name) => self.data_sources.get(name).map(|it| (&it.block, it.deprecation.as_ref()))?,
            Subject::Ephemeral(name) => (&self.ephemerals.get(name)?.block, None),
        };
        let mut found = validate(block, config, &self.surroundings, write_only_allowed);
        found.extend(deprecation.map(|advice| Diagnostic::warning("Deprecated type", advice.as_ref())));
        if matches!(subject, Subject::Resource(_)) && config.has("id") && block.field("id").is_some_and(|id| id.local) {
            found.push(
                Error::new("Invalid id", "id is given by the service. Remove it, or import the object.").at("id"),
            );
        }
        self.hide_secrets(block, &[config], &mut found);
        Ok(found)
    }
}

#[async_trait]
impl<C: Send + Sync + 'static> Server for Provider<C> {
    fn schema(&self) -> ProviderSchema {
        let of_type = |name, version, block| TypeSchema { name, version, block };
        let (mut resources, mut identities) = (Vec::new(), Vec::new());
        for (name, it) in self.resources.passing() {
            resources.push(of_type(name, it.version(), describe(&it.block, it.doc, it.deprecation.as_deref())));
            identities.extend(it.identity.map(|identity| (name, identity.schema)));
        }
        self.identities.get_or_init(|| identities);
        ProviderSchema {
            provider: self.settings_schema(),
            resources,
            data_sources: (self.data_sources.passing())
                .map(|(name, it)| of_type(name, 0, describe(&it.block, it.doc, it.deprecation.as_deref())))
                .collect(),
            ephemeral_resources: self
                .ephemerals
                .passing()
                .map(|(name, it)| of_type(name, 0, describe(&it.block, it.doc, None)))
                .collect(),
            functions: self.functions.iter().map(|function| function.signature.clone()).collect(),
        }
    }

    fn settings_schema(&self) -> schema::Block {
        describe(&self.settings, "", None)
    }

    fn schema_version(&self, name: &str) -> Option<i64> {
        self.resources.get(name).ok().map(crate::Resource::version)
    }

    fn identity_schemas(&self) -> Vec<(&'static str, IdentitySchema)> {
        let gather = || self.resources.passing().filter_map(|(name, it)| Some((name, it.identity?.schema))).collect();
        self.identities.get_or_init(gather).clone()
    }

    fn value_type(&self, subject: Subject<'_>) -> Option<Type> {
        Some(match subject {
            Subject::Provider => self.settings.value_type(),
            Subject::Resource(name) => self.resources.get(name).ok()?.value_type().clone(),
            Subject::Identity(name) => self.resources.get(name).ok()?.identity.as_ref()?.value_type(),
            Subject::DataSource(name) => {
                self.data_sources.get(name).map(|it| it.ty.get_or_init(|| it.block.value_type())).ok()?.clone()
            }
            Subject::Ephemeral(name) => self.ephemerals.get(name).ok()?.block.value_type(),
        })
    }

    fn function(&self, name: &str) -> Option<schema::Function> {
        self.functions.iter().map(|function| &function.signature).find(|signature| signature.name == name).cloned()
    }

    fn validate(&self, subject: Subject<'_>, config: &Value, write_only_allowed: bool) -> Vec<Diagnostic> {
        contained(|| self.check(subject, config, write_only_allowed)).unwrap_or_else(|error| vec![error])
    }

    fn configure(&self, mut values: Value) -> Vec<Diagnostic> {
        configured::resolve(&self.settings, &mut values, &self.surroundings);
        configured::fill_defaults(&self.settings, &mut values);
        let settings = Settings { values, surroundings: self.surroundings.clone() };
        let connection = Arc::new(Connection::new(self.connect.clone(), Some(settings)));
        *self.session.write().unwrap_or_else(PoisonError::into_inner) =
            Session { connection, stop: Default::default() };
        Vec::new()
    }

    fn upgrade(&self, subject: Subject<'_>, stored: Stored<'_>) -> Answer<Value> {
        let open = || match subject {
            Subject::Resource(name) => self.resources.get(name)?.open_state(stored),
            Subject::Identity(name) => {
                self.resources.get(name)?.identity.as_ref().map_or(Ok(Value::Null), |it| it.open(stored))
            }
            _ => Err(Error::new("Nothing to upgrade", "Only resources and their identities are stored.")),
        };
        contained(open).into()
    }

    fn move_state(&self, target: &str, source: &str, stored: Stored<'_>, private: Vec<u8>) -> Answer<Instance> {
        let take_over = || {
            let resource = self.resources.get(target)?;
            if !resource.moved_from.contains(&source) {
                let detail = format!(
                    "The state of a {source} does not fit a {target}. Use `removed` and `import` blocks instead."
                );
                return Err(Error::new("Cannot move between these types", detail));
            }
            // Two types of one schema may number it differently.
            let is_current = self.resources.get(source).is_ok_and(|source| source.version() == stored.version);
            let version = if is_current { resource.version() } else { stored.version };
            let state = resource.open_state(Stored { version, ..stored })?;
            Ok(Instance { identity: resource.identity_of(&state, Value::Null), state, private })
        };
        contained(take_over).into()
    }

    async fn read(&self, name: &str, current: Instance) -> Answer<Instance> {
        match self.resources.get(name) {
            Ok(resource) => self.refresh(resource, current).await,
            Err(error) => Answer { value: current, diagnostics: vec![error] },
        }
    }

    async fn plan(&self, name: &str, prior: Instance, mut config: Value) -> Answer<Plan> {
        let resource = match self.resources.get(name) {
            Ok(resource) => resource,
            Err(error) => return Err(error).into(),
        };
        let mut answer = contained_async(self.make_plan(resource, prior, &mut config))
            .await
            .unwrap_or_else(|error| Err(error).into());
        self.hide_secrets(&resource.block, &[&config, &answer.value.planned.state], &mut answer.diagnostics);
        answer
    }

    async fn apply(&self, name: &str, change: Change) -> Answer<Instance> {
        match self.resources.get(name) {
            Ok(resource) => self.carry_out(resource, change).await,
            Err(error) => Err(error).into(),
        }
    }

    async fn import(&self, name: &str, id: &str, identity: Value) -> Answer<Instance> {
        match self.resources.get(name) {
            Ok(resource) => self.start_import(resource, id, identity).await,
            Err(error) => Err(error).into(),
        }
    }

    async fn read_data(&self, name: &str, config: Value) -> Answer<Value> {
        match self.data_sources.get(name) {
            Ok(source) => self.look_up(source, config).await,
            Err(error) => Err(error).into(),
        }
    }

    async fn open(&self, name: &str, config: Value) -> Answer<Opened> {
        match self.ephemerals.get(name) {
            Ok(ephemeral) => self.open_lease(ephemeral, config).await,
            Err(error) => Err(error).into(),
        }
    }

    async fn renew(&self, name: &str, private: Vec<u8>) -> Answer<Opened> {
        let mut answer: Answer<Opened> =
            contained_async(async { self.renew_lease(self.ephemerals.get(name)?, &private).await }).await.into();
        self.hide_secrets(&Block::default(), &[], &mut answer.diagnostics);
        answer
    }

    async fn close(&self, name: &str, private: Vec<u8>) -> Vec<Diagnostic> {
        let mut answer: Answer<()> =
            contained_async(async { self.close_lease(self.ephemerals.get(name)?, &private).await }).await.into();
        self.hide_secrets(&Block::default(), &[], &mut answer.diagnostics);
        answer.diagnostics
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value, FunctionError> {
        let function = self.functions.iter().find(|function| function.signature.name == name);
        let unknown = || Error::new("Unsupported function", format!("This provider has no function {name:?}."));
        let result = contained(|| Ok((function.ok_or_else(unknown)?.body)(arguments)));
        result.unwrap_or_else(|error| Err(FunctionError { text: error.to_string(), argument: None }))
    }

    fn stop(&self) {
        self.session().stop.cancel();
    }
}
