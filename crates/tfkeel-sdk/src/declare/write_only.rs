//! Write-only forms of a secret, for users who keep it out of the state.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use super::{Block, Field, Presence, Relation, integer};

/// Keeps each derived name once, however often its type is declared.
fn interned(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}

impl Field {
    /// `NAME_wo`, which is checked and sent as this secret is, and its `NAME_wo_version`.
    ///
    /// [`Block::with_write_only_form`] puts them beside the secret. Use this for one in a set, which cannot hold them.
    pub fn write_only_form(&self) -> [Self; 2] {
        let [name, version] = ["wo", "wo_version"].map(|suffix| interned(format!("{}_{suffix}", self.name)));
        let form = self.clone().with(|spec| {
            (spec.name, spec.presence, spec.default, spec.env) = (name, Presence::Optional, None, &[]);
            // Terraform never shows it anyway, and plans an update when a `sensitive` mark comes or goes.
            (spec.sensitive, spec.credential, spec.always_sent, spec.needed) = (false, false, false, false);
            spec.relations.clear();
        });
        [
            form.write_only(version)
                .requires(&[version])
                .doc(interned(format!("The `{}` in a form that stays out of plans and state.", self.name))),
            integer(version)
                .between(1, i64::MAX)
                .unmapped()
                .requires(&[name])
                .doc(interned(format!("Change it to send `{name}` again."))),
        ]
    }
}

impl Block {
    /// Adds the [write-only form](Field::write_only_form) of the field `secret`.
    ///
    /// Giving the form counts as giving the secret in every check, and turns off the secret's variables.
    pub fn with_write_only_form(self, secret: &'static str) -> Self {
        debug_assert!(self.field(secret).is_some(), "no field {secret}");
        let Some([form, version]) = self.field(secret).map(Field::write_only_form) else { return self };
        self.and([form.with(|spec| spec.relations.push(Relation::InsteadOf(secret))), version])
    }

    /// The field that may be given instead of the one called `name`.
    pub fn stand_in(&self, name: &str) -> Option<&Field> {
        let names_it = |relation: &Relation| matches!(relation, Relation::InsteadOf(other) if *other == name);
        self.fields.iter().find(|field| field.relations.iter().any(names_it))
    }
}
