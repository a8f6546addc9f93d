use crate::{
    Block, Diagnostic, Error, Json, Path, Result, Value,
    engine::{
        compare::{self, Likeness, Side},
        write::write,
    },
};

/// One operation on one resource: its values, its request bodies, and what the lifecycle has found out so far.
///
/// Paths are dotted names, as for [`Value::at`].
pub struct Call {
    block: Block,
    pub(crate) values: Value,
    pub(crate) prior: Value,
    config: Value,
    pub(crate) exists: bool,
    pub(crate) failed: bool,
    pub(crate) awaiting: bool,
    pub(crate) retrying: bool,
    pub(crate) importing: bool,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Call {
    pub(crate) fn new(block: &Block, values: Value, prior: Value, config: Value) -> Self {
        let block = block.clone();
        Self {
            block,
            values,
            prior,
            config,
            exists: false,
            failed: false,
            awaiting: false,
            retrying: false,
            importing: false,
            warnings: Vec::new(),
        }
    }

    /// For a create or update, the plan, in which what the service is yet to choose is unknown. For a read or delete,
    /// the state. For a data source, the configuration with its defaults.
    pub fn values(&self) -> &Value {
        &self.values
    }

    /// The state before an update; null in any other operation.
    pub fn prior(&self) -> &Value {
        &self.prior
    }

    /// The configuration of a create or update, to tell what is set from what was kept. It ignores `ignore_changes`.
    pub fn config(&self) -> &Value {
        &self.config
    }

    /// The text at `path` of the [values](Self::values), unless it is null, unknown or empty.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.values.text(path)
    }

    /// The [text](Self::text) at `path`, which the operation cannot do without.
    pub fn required(&self, path: &str) -> Result<&str> {
        self.text(path).ok_or_else(|| Error::new("Missing value", format!("{path} is empty. Give it a value.")))
    }

    /// Whether the flag at `path` of the [values](Self::values) is true, or is unset and true by default.
    pub fn flag(&self, path: &str) -> bool {
        let value = self.values.at(path);
        self.block.field(path).map_or(value, |field| field.or_default(value)).as_bool() == Some(true)
    }

    /// The resource's ID. When an import starts, it is what the user gave.
    pub fn id(&self) -> Result<&str> {
        self.required("id")
    }

    /// Whether this create or update changes the meaning of the field at `path`.
    pub fn changed(&self, path: &str) -> bool {
        let field = self.block.field(path);
        debug_assert!(field.is_some(), "no field {path}");
        field.is_some_and(|field| {
            compare::fields(field, self.values.at(path), self.prior.at(path), Side::State) != Likeness::Same
        })
    }

    /// Whether this read is the first of an import, when the state has only what the import set.
    pub fn is_import(&self) -> bool {
        self.importing
    }

    /// Whether the object is [marked as failed](Self::mark_failed). An update must then write, or wait, even if nothing
    /// changed. A read must mark it again, or the mark is dropped.
    pub fn is_retry(&self) -> bool {
        self.retrying
    }

    /// The JSON that creates the object.
    pub fn body(&self) -> Result<Json> {
        let mut body = Json::Null;
        write(&self.block, &self.values, None, &mut body, &Path::root()).map(|()| body)
    }

    /// `live`, the object as the service holds it, with the changes of this update and no others.
    ///
    /// Send it whole, or as a [`merge_patch`](crate::merge_patch) from `live`.
    pub fn updated(&self, live: &Json) -> Result<Json> {
        let mut body = live.clone();
        write(&self.block, &self.values, Some(&self.prior), &mut body, &Path::root()).map(|()| body)
    }

    /// Records that the object exists, under this ID. Call it at once: from here on, the object is in the state
    /// whatever happens. A type without an `id` passes `""`.
    pub fn created(&mut self, id: impl Into<String>) {
        self.exists = true;
        if self.block.field("id").is_some() {
            self.set("id", id.into());
        }
    }

    /// Takes back [`created`](Self::created), once the object is known to be gone again.
    pub fn discarded(&mut self) {
        self.exists = false;
    }

    /// Sets one of the [values](Self::values): one that the reply does not hold, or an unknown that the request needs.
    ///
    /// It cannot change what a plan promised.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        debug_assert!(
            self.block.field(path).is_some() || path.contains(|letter: char| letter.is_ascii_digit()),
            "no field {path}"
        );
        self.values.set(path, value);
    }

    /// Says in a read that the service reports the object as failed, so that the next apply updates it.
    pub fn mark_failed(&mut self) {
        self.failed = true;
    }

    /// Says in an update that the write is done and only a wait remains. If the update now fails, the object is
    /// [marked as failed](Self::mark_failed), since a refresh will find nothing left to change.
    pub fn mark_awaiting(&mut self) {
        self.awaiting = true;
    }

    /// Adds a warning.
    pub fn warn(&mut self, summary: impl Into<String>, detail: impl Into<String>) {
        self.warnings.push(Diagnostic::warning(summary, detail));
    }
}
