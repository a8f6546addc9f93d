//! A group of fields, and the rules that span them.

use std::{ops::Deref, sync::Arc};

use super::{Absent, Field, Replace};
use crate::{Diagnostic, Json, Path, Type, Value};

/// The body of a type or of a nested block. Cloning one is cheap, so keep a shared one in a `LazyLock`.
#[derive(Clone, Default)]
#[must_use]
pub struct Block(Arc<BlockSpec>);

/// What a [`Block`]'s methods have declared.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct BlockSpec {
    /// The fields, in the order of their declaration.
    pub fields: Vec<Field>,
    /// Fields of which only so many may be set.
    pub groups: Vec<Group>,
    /// Checks over several fields.
    pub rules: Vec<fn(&Value, &mut Report<'_>)>,
    /// What is sent with every such block.
    pub constants: Vec<(&'static str, Json)>,
    /// The constant by which a reply shows that it holds such a block.
    pub marker: Option<(&'static str, Json)>,
}

/// Fields of which from `least` to `most` must be set.
#[derive(Clone)]
#[expect(missing_docs, reason = "said above")]
pub struct Group {
    pub paths: &'static [&'static str],
    pub least: usize,
    pub most: usize,
}

/// Where a [rule](Block::rule) puts what it finds. Paths start at the rule's block, as in `kubeconfig.0.kube_config`.
pub struct Report<'a> {
    pub(crate) base: &'a Path,
    pub(crate) found: &'a mut Vec<Diagnostic>,
}

impl Report<'_> {
    /// Refuses the configuration. `problem` follows the attribute's name, and says what was found and what to do.
    pub fn error(&mut self, path: &str, problem: impl AsRef<str>) {
        let path = self.base.join_dotted(path);
        self.found.push(Diagnostic::new(format!("Invalid {path}"), format!("{path} {}", problem.as_ref())).at(path));
    }

    /// Lets the configuration pass with a warning, worded as for [`error`](Self::error).
    pub fn warning(&mut self, path: &str, problem: impl AsRef<str>) {
        let path = self.base.join_dotted(path);
        self.found.push(Diagnostic::warning(format!("Check {path}"), format!("{path} {}", problem.as_ref())).at(path));
    }
}

impl Deref for Block {
    type Target = BlockSpec;

    fn deref(&self) -> &BlockSpec {
        &self.0
    }
}

impl Block {
    /// A block of these fields.
    pub fn new(fields: impl IntoIterator<Item = Field>) -> Self {
        Self::default().and(fields)
    }

    fn with(mut self, change: impl FnOnce(&mut BlockSpec)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Adds fields.
    pub fn and(self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.with(|spec| spec.fields.extend(fields))
    }

    /// Adds the deprecated name `old` for the field `current`. Both work, and giving both is an error.
    pub fn formerly(self, old: &'static str, current: &'static str) -> Self {
        let former = self.field(current).cloned().map(|field| {
            let plain = field.with(|spec| {
                (spec.name, spec.replace, spec.env) = (old, Replace::Never, &[]);
                spec.relations.clear();
                if let Some(default) = spec.default.take() {
                    spec.absent = Absent::Means(default);
                }
            });
            plain.stands_for(current, Value::clone)
        });
        self.and(former)
    }

    /// Changes the field at a dotted path, for a variant of a shared block.
    pub fn adjust(self, path: &str, change: impl FnOnce(Field) -> Field) -> Self {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        debug_assert!(self.field(name).is_some(), "no field {name} to adjust");
        let mut change = Some(change);
        self.map_fields(|field| match change.take_if(|_| field.name == name) {
            Some(change) if rest.is_empty() => change(field),
            Some(change) => field.map_block(|inner| inner.adjust_boxed(rest, Box::new(change))),
            None => field,
        })
    }

    // A generic function cannot call itself with a closure of a new type.
    fn adjust_boxed(self, path: &str, change: Box<dyn FnOnce(Field) -> Field + '_>) -> Self {
        self.adjust(path, change)
    }

    /// Changes each of its own fields.
    pub fn map_fields(self, change: impl FnMut(Field) -> Field) -> Self {
        self.with(|spec| spec.fields = std::mem::take(&mut spec.fields).into_iter().map(change).collect())
    }

    /// Without these fields.
    pub fn without(self, names: &[&str]) -> Self {
        self.with(|spec| spec.fields.retain(|field| !names.contains(&field.name)))
    }

    /// Exactly one of these fields must be set.
    pub fn exactly_one_of(self, paths: &'static [&'static str]) -> Self {
        self.with(|spec| spec.groups.push(Group { paths, least: 1, most: 1 }))
    }

    /// At least one of these fields must be set.
    pub fn at_least_one_of(self, paths: &'static [&'static str]) -> Self {
        self.with(|spec| spec.groups.push(Group { paths, least: 1, most: usize::MAX }))
    }

    /// At most one of these fields may be set.
    pub fn at_most_one_of(self, paths: &'static [&'static str]) -> Self {
        self.with(|spec| spec.groups.push(Group { paths, least: 0, most: 1 }))
    }

    /// A check over several fields, given the block's configuration with its defaults.
    ///
    /// Any value may be unknown, and must then pass: Terraform asks again once it is known.
    pub fn rule(self, rule: fn(&Value, &mut Report<'_>)) -> Self {
        self.with(|spec| spec.rules.push(rule))
    }

    /// Sends `value` at `path` with every such block.
    pub fn constant(self, path: &'static str, value: impl Into<Json>) -> Self {
        self.with(|spec| spec.constants.push((path, value.into())))
    }

    /// A [constant](Self::constant) by which a reply shows that it holds this block, and not another at the same place.
    pub fn marked_by(self, path: &'static str, value: impl Into<Json>) -> Self {
        let value = value.into();
        self.constant(path, value.clone()).with(|spec| spec.marker = Some((path, value)))
    }

    /// The field at a dotted path of names.
    pub fn field(&self, path: &str) -> Option<&Field> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let field = self.fields.iter().find(|field| field.name == name)?;
        if rest.is_empty() { Some(field) } else { field.nested()?.block.field(rest) }
    }

    /// The object type of its values.
    pub fn value_type(&self) -> Type {
        Type::object(self.fields.iter().map(|field| (field.name, field.value_type())))
    }

    /// An object with a value for each field.
    pub fn build(&self, mut value: impl FnMut(&Field) -> Value) -> Value {
        Value::object(self.fields.iter().map(|field| (field.name, value(field))))
    }
}
