//! Checking a configuration against its declaration. Every problem is reported, and an unknown passes.

use super::{
    compare::{self, Likeness, Side},
    configured,
};
use crate::{
    Block, Diagnostic, Path, Step, Surroundings, Type, Value,
    declare::{Group, Nesting, Relation, Report, Shape, Spec},
    document::spells,
};

const MAX_QUOTED_CHARS: usize = 80;

pub(crate) fn validate(
    block: &Block,
    config: &Value,
    surroundings: &Surroundings,
    write_only_allowed: bool,
) -> Vec<Diagnostic> {
    let mut resolved = config.clone();
    configured::resolve(block, &mut resolved, surroundings);
    configured::assume_write_only_forms(block, &mut resolved);
    let mut validator =
        Validator { root: Scope(block, &resolved), surroundings, write_only_allowed, found: Vec::new() };
    validator.block(block, config, &resolved, &Path::root(), false);
    validator.found
}

/// The error for a value that is not what `expected` says.
pub(crate) fn invalid(path: &Path, shown: Option<&Value>, expected: &str) -> Diagnostic {
    // In a URL that is malformed, or cut short, a password could not be told from the rest.
    let has_login = |text: &str| text.split_once(':').is_some_and(|(_, rest)| rest.contains('@'));
    let shown = shown.filter(|value| !value.as_str().is_some_and(has_login));
    let found = match shown.filter(|value| value.as_map().is_none() && value.items().is_empty()) {
        Some(value) => {
            let text = value.to_json().to_string();
            let cut = if text.chars().count() > MAX_QUOTED_CHARS { "..." } else { "" };
            format!("is {}{cut}", text.chars().take(MAX_QUOTED_CHARS).collect::<String>())
        }
        None => "is not valid".to_owned(),
    };
    Diagnostic::new(format!("Invalid {path}"), format!("{path} {found}. It must be {expected}.")).at(path.clone())
}

/// An object, and the block that declares it.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a>(pub &'a Block, pub &'a Value);

impl<'a> Scope<'a> {
    /// The field at a sibling's path, or at one that starts with `/` at `root`, and its value.
    pub(crate) fn find(self, root: Self, path: &str) -> Option<(&'a Spec, &'a Value)> {
        let (Self(block, object), path) = path.strip_prefix('/').map_or((self, path), |rest| (root, rest));
        let field = block.field(path);
        debug_assert!(field.is_some(), "a declaration names {path}, which does not exist");
        Some((field?, object.at(path)))
    }
}

/// Whether a field is given anything; `None` while that is unknown.
fn is_given(field: &Spec, value: &Value) -> Option<bool> {
    let is_blank = field.is_unset(value) || value.is_empty() && field.nested().is_none_or(|_| value.as_map().is_none());
    (!value.is_unknown()).then_some(!is_blank || field.credential && !value.is_null())
}

/// Whether a field is known to ask for something that leaving it out would not.
fn is_in_use(field: &Spec, value: &Value) -> bool {
    let differs = || compare::fields(field, value, &Value::Null, Side::State) == Likeness::Differs;
    is_given(field, value) == Some(true) && (field.nested().is_some() || differs())
}

struct Validator<'a> {
    root: Scope<'a>,
    surroundings: &'a Surroundings,
    write_only_allowed: bool,
    found: Vec<Diagnostic>,
}

impl<'a> Validator<'a> {
    fn report<'r>(&'r mut self, base: &'r Path) -> Report<'r> {
        Report { base, found: &mut self.found }
    }

    /// `written` is the object as the user wrote it; `resolved` also has earlier spellings and variables.
    fn block(&mut self, block: &'a Block, written: &Value, resolved: &'a Value, path: &Path, secret: bool) {
        if resolved.as_map().is_none() {
            return;
        }
        for field in block.fields.iter().filter(|field| field.is_settable()) {
            let value = resolved.get(field.name);
            self.presence(block, field, written, value, path);
            self.relations(field, Scope(block, resolved), path);
            // A write-only form is checked under its own name.
            let is_own = || configured::given_instead(block, field, written).is_none();
            if !field.is_unset(value) && !value.is_unknown() && is_own() {
                let secret = secret || field.is_secret();
                self.value(
                    field,
                    written.get(field.name),
                    value,
                    &path.join(Step::Attribute(field.name.into())),
                    secret,
                );
            }
        }
        block.groups.iter().for_each(|group| self.group(group, Scope(block, resolved), path));
        if !block.rules.is_empty() {
            let mut complete = resolved.clone();
            configured::fill_defaults(block, &mut complete);
            block.rules.iter().for_each(|rule| rule(&complete, &mut self.report(path)));
        }
    }

    fn presence(&mut self, block: &Block, field: &Spec, written: &Value, value: &Value, path: &Path) {
        let (name, own) = (field.name, written.get(field.name));
        if field.is_unset(own) {
            if let Some(Err(variable)) = configured::from_variables(field, self.surroundings) {
                let noun = field.value_type().noun();
                self.report(path).error(name, format!("comes from the variable {variable}, which must be {noun}."));
            } else if field.is_required() && field.is_unset(value) {
                let or_variable = field.env.first().map(|name| format!(", or the variable {name}")).unwrap_or_default();
                self.report(path).error(name, format!("is required. Set it{or_variable}."));
            }
            return;
        }
        if field.write_only.is_some() && !self.write_only_allowed {
            self.report(path).error(name, "is write-only, which needs Terraform or OpenTofu 1.11 or later.");
        }
        if own.is_unknown() {
            return;
        }
        if configured::given_instead(block, field, written).is_some_and(|instead| !instead.is_unknown()) {
            self.report(path).error(name, format!("cannot be set together with `{name}_wo`. Remove one of them."));
        }
        if let Some(advice) = &field.deprecation {
            let at = path.join_dotted(name);
            self.found.push(Diagnostic::warning("Deprecated argument", format!("{at} is deprecated. {advice}")).at(at));
        }
        if let Some((target, _)) = field.stands_for
            && block.field(target).is_some_and(|current| !current.is_unset(written.at(target)))
            && !written.at(target).is_unknown()
        {
            self.report(path)
                .error(name, format!("is an earlier name of `{target}`, and both are set. Keep `{target}`."));
        }
    }

    fn relations(&mut self, field: &Spec, scope: Scope<'a>, path: &Path) {
        let value = scope.1.get(field.name);
        for relation in &field.relations {
            let (Relation::ConflictsWith(at)
            | Relation::Requires(at)
            | Relation::InsteadOf(at)
            | Relation::OnlyWhen(at, _)
            | Relation::RequiredWhen(at, _)) = relation;
            let Some((other, theirs)) = scope.find(self.root, at).filter(|found| !found.1.is_unknown()) else {
                continue;
            };
            let (at, theirs_or_default) = (at.trim_start_matches('/'), other.or_default(theirs).to_json());
            let is_one_of = |values: &[&str]| {
                values.iter().any(|text| {
                    spells(&theirs_or_default, text) || theirs_or_default.is_null() && matches!(*text, "" | "false")
                })
            };
            let problem = match relation {
                Relation::ConflictsWith(_) if is_in_use(field, value) && is_in_use(other, theirs) => {
                    format!("cannot be set together with `{at}`. Remove one of them.")
                }
                Relation::Requires(_)
                    if is_in_use(field, value) && is_given(other, other.or_default(theirs)) == Some(false) =>
                {
                    format!("needs `{at}`, which is not set. Set both, or neither.")
                }
                Relation::OnlyWhen(_, values) if is_in_use(field, value) && !is_one_of(values) => {
                    format!("can only be set while `{at}` is `{}`. Change that, or remove this.", values.join("` or `"))
                }
                Relation::RequiredWhen(_, values) if is_given(field, value) == Some(false) && is_one_of(values) => {
                    format!("is required while `{at}` is `{}`. Add it.", values.join("` or `"))
                }
                _ => continue,
            };
            self.report(path).error(field.name, problem);
        }
    }

    fn group(&mut self, group: &Group, scope: Scope<'a>, path: &Path) {
        let members = group.paths.iter().filter_map(|member| scope.find(self.root, member));
        let (possible, in_use) = members.fold((0, 0), |(possible, in_use), (field, value)| {
            (
                possible + usize::from(is_given(field, value) != Some(false)),
                in_use + usize::from(is_in_use(field, value)),
            )
        });
        let (summary, demand) = match (possible < group.least, in_use > group.most) {
            (true, _) => ("Missing argument", "None is set, and one must be"),
            (_, true) => ("Conflicting arguments", "Several are set, and only one may be"),
            _ => return,
        };
        let names: Vec<String> = group.paths.iter().map(|member| path.join_dotted(member).to_string()).collect();
        self.found.push(Diagnostic::new(summary, format!("{demand}, of: {}.", names.join(", "))).at(path.clone()));
    }

    fn value(&mut self, field: &'a Spec, written: &Value, value: &'a Value, path: &Path, secret: bool) {
        let count = value.items().len();
        let is_counted = matches!(value, Value::List(_)) && !value.items().iter().any(Value::is_unknown);
        if is_counted && count < field.at_least && (count > 0 || field.is_required()) {
            self.report(path).error("", format!("has {count} elements. Give at least {}.", field.at_least));
        }
        // Elements of a set that hold unknowns may yet merge.
        if let Some(most) =
            field.at_most.filter(|most| is_counted && count > *most && !(field.unordered && value.has_unknown()))
        {
            self.report(path).error("", format!("has {count} elements. Give at most {most}."));
        }
        match &field.shape {
            Shape::Leaf(ty) => self.leaf(field, ty, value, path, secret),
            Shape::Nested(nested) => {
                for (index, element) in nested.elements(value).iter().enumerate() {
                    let at = if nested.nesting == Nesting::List { path.join(Step::Index(index)) } else { path.clone() };
                    if element.is_null() {
                        self.report(path).error("", "has an element that is null. Remove it.");
                    }
                    self.block(
                        &nested.block,
                        nested.elements(written).get(index).unwrap_or(&Value::Null),
                        element,
                        &at,
                        secret,
                    );
                }
                self.distinct_keys(field, value, path);
            }
        }
    }

    /// Where order means nothing, the service could keep only one of two elements with the same key.
    fn distinct_keys(&mut self, field: &Spec, value: &Value, path: &Path) {
        let Some(nested) = field.nested().filter(|nested| field.unordered && !nested.key.is_empty()) else { return };
        let mut rest = nested.elements(value);
        while let Some((first, others)) = rest.split_first() {
            // Two that hold unknowns may yet turn out equal, and merge.
            let is_twin = |other: &Value| {
                compare::keys(nested, first, other, Side::State) == Likeness::Same && !other.has_unknown()
            };
            if others.iter().any(is_twin) && !first.has_unknown() {
                let key = nested.key.join("` and `");
                return self.report(path).error("", format!("has two elements with the same `{key}`. Remove one."));
            }
            rest = others;
        }
    }

    fn leaf(&mut self, field: &Spec, ty: &Type, value: &Value, path: &Path, secret: bool) {
        let errors_before = self.found.len();
        let mut check = |scalar: &Value, path: &dyn Fn() -> Path| {
            if let Err(expected) = check_scalar(field, scalar) {
                self.found.push(invalid(&path(), Some(scalar).filter(|_| !secret), &expected));
            }
        };
        match ty {
            Type::List(_) => value
                .items()
                .iter()
                .enumerate()
                .for_each(|(index, item)| check(item, &|| path.join(Step::Index(index)))),
            Type::Set(_) => value.items().iter().for_each(|item| check(item, &|| path.clone())),
            Type::Map(_) => value.entries().for_each(|(key, item)| check(item, &|| path.join(Step::Key(key.into())))),
            _ => check(value, &|| path.clone()),
        }
        if let Some(codec) = field
            .codec
            .as_ref()
            .filter(|_| self.found.len() == errors_before && !value.has_unknown() && !value.is_empty())
            && let Err(expected) = codec.encode(super::write::plain(value))
        {
            self.found.push(invalid(path, Some(value).filter(|_| !secret), &expected));
        }
    }
}

pub(crate) fn check_scalar(field: &Spec, value: &Value) -> Result<(), String> {
    if value.is_null() || value.is_unknown() || field.credential && value.is_empty() {
        return Ok(());
    }
    match value.as_number() {
        Some(number) if field.whole_numbers && number.as_i64().is_none() => {
            return Err("a whole number of at most 64 bits".into());
        }
        Some(number) if !number.as_f64().is_finite() => return Err("a finite number".into()),
        _ => {}
    }
    if let (Some(format), Some(text)) = (field.format, value.as_str())
        && !(format.accepts)(text)
    {
        return Err(format.expects.to_owned());
    }
    field.checks.iter().try_for_each(|check| check.test(value))
}
