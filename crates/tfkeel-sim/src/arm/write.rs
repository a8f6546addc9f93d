//! From a request's body to the documents to store. Nothing is stored until all of it is accepted.

use serde_json::{Value, json};

use super::kind::{Kind, Placement};
use super::target::{Target, name_of};
use super::{cloud, families, identity, rule};
use crate::json::{Json, drop_nulls};
use crate::reply::{Refusal, ensure};
use crate::store::Store;
use crate::world::Settings;

/// A write that is being checked and completed.
pub(super) struct Write<'a> {
    pub store: &'a Store,
    pub settings: &'a Settings,
    pub id: String,
    pub name: String,
    /// The parent resource, or `null`.
    pub parent: &'a Value,
    /// What is stored now, or `null`.
    pub earlier: Value,
    /// What will be stored.
    pub body: Value,
    /// What else the write does.
    pub effects: Changes,
}

/// Documents to store and to remove.
#[derive(Default)]
pub(super) struct Changes {
    pub stored: Vec<Value>,
    pub removed: Vec<String>,
}

impl Changes {
    pub fn commit(self, store: &mut Store) {
        for id in self.removed {
            remove(store, &id);
        }
        for resource in self.stored {
            store.put(resource.text("id"), resource.clone());
        }
    }
}

/// Removes a resource with all that is below it, and lets each kind clean up.
pub(super) fn remove(store: &mut Store, id: &str) {
    let mut gone: Vec<_> = store.below(id).map(|document| document.body.clone()).collect();
    gone.extend(store.remove(id));
    for resource in gone {
        if let Some(kind) = families::kind_of(&resource) {
            (kind.removed)(store, &resource);
        }
    }
}

pub(super) fn prepare(
    store: &Store,
    settings: &Settings,
    kind: &Kind,
    id: &str,
    parent: &Value,
    mut body: Value,
) -> Result<Changes, Refusal> {
    let earlier = store.get(id).cloned().unwrap_or_default();
    // A name keeps the case in which it was created.
    let id = if earlier.has("id") { earlier.text("id") } else { id }.to_owned();
    let name = name_of(&id).to_owned();
    let valid = (kind.valid_name)(&name);
    ensure(valid, 400, "InvalidResourceName", format!("'{name}' is not a valid name for {}.", kind.name))?;
    if let Some(code) = kind.name_taken.filter(|_| earlier.is_null()) {
        ensure(!kind.all(store).any(|other| other.is("name", &name)), 409, code, format!("The name {name} is taken."))?;
    }

    drop_nulls(&mut body);
    let well_formed = body.at("properties").is_none_or(Value::is_object);
    ensure(well_formed, 400, "InvalidRequestContent", "The property 'properties' must be an object.")?;
    body.merge(json!({"id": id, "name": name, "type": kind.name, "secrets": null, "properties": {}}));
    body.inherit(&earlier, &["secrets"]);
    body.unset("properties.provisioningState");

    let mut write = Write { store, settings, id, name, parent, earlier, body, effects: Changes::default() };
    if matches!(kind.placement, Placement::Group | Placement::Located) {
        write.accept_location()?;
        write.check_tags()?;
        identity::accept(&mut write)?;
        write.set("provisioningState", "Succeeded");
    }
    rule::apply(kind.rules, &mut write)?;
    (kind.accept)(&mut write)?;

    write.effects.stored.push(write.body);
    Ok(write.effects)
}

impl Write<'_> {
    pub fn is_new(&self) -> bool {
        self.earlier.is_null()
    }

    /// The new `properties`.
    pub fn properties(&self) -> &Value {
        self.body.at("properties").unwrap_or(&Value::Null)
    }

    /// Sets a field below `properties`.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        self.body.set(&format!("properties.{path}"), value);
    }

    pub fn unset(&mut self, path: &str) -> Option<Value> {
        self.body.unset(&format!("properties.{path}"))
    }

    /// Adds the defaults that `properties` lacks.
    pub fn fill(&mut self, defaults: Value) {
        self.body.fill(json!({"properties": defaults}));
    }

    /// Writes a child together with this resource, under the child's own rules.
    pub fn put_child(&mut self, kind: &Kind, name: &str, body: Value) -> Result<(), Refusal> {
        let id = kind.child_id(&self.id, name);
        let repeated = self.effects.stored.iter().any(|other| other.is("id", &id));
        ensure(
            !repeated && !name.contains('/'),
            400,
            "InvalidResourceName",
            format!("'{name}' is repeated or invalid."),
        )?;
        let changes = prepare(self.store, self.settings, kind, &id, &self.body, body)?;
        self.effects.stored.extend(changes.stored);
        Ok(())
    }

    /// Refuses what is no resource ID, or is the ID of something that would be here and is not.
    pub fn check_reference(&self, id: &str) -> Result<(), Refusal> {
        if !self.settings.check_references {
            return Ok(());
        }
        let segments: Vec<_> = id.split('/').skip(1).map(str::to_owned).collect();
        let malformed = || Refusal::new(400, "LinkedInvalidPropertyId", format!("'{id}' is not a resource ID."));
        let target = Target::parse(&segments).ok_or_else(malformed)?;
        let exists = families::find(&target.type_name(usize::MAX)).is_none() || self.store.get(id).is_some();
        ensure(exists, 400, "InvalidResourceReference", format!("The resource {id} was not found."))
    }

    fn accept_location(&mut self) -> Result<(), Refusal> {
        let location = cloud::normalize(self.body.text("location"));
        ensure(!location.is_empty(), 400, "LocationRequired", "The location property is required.")?;
        let is_global = location == "global" && self.body.text("type").to_lowercase().contains("dnszones");
        let known = cloud::is_location(&location) || is_global || !self.settings.check_references;
        ensure(known, 400, "LocationNotAvailableForResourceType", format!("There is no location '{location}'."))?;
        let unmoved = self.is_new() || self.earlier.is("location", &location);
        let message = format!("'{}' exists already in '{}'.", self.name, self.earlier.text("location"));
        ensure(unmoved, 409, "InvalidResourceLocation", message)?;
        self.body.set("location", location);
        Ok(())
    }

    fn check_tags(&self) -> Result<(), Refusal> {
        ensure(self.body.fields("tags").count() <= 50, 400, "TooManyTags", "A resource takes at most 50 tags.")?;
        for (name, value) in self.body.fields("tags") {
            let valid = (1..=512).contains(&name.chars().count())
                && !name.contains(|letter: char| letter.is_control() || r"<>%&\?/".contains(letter));
            ensure(valid, 400, "InvalidTagNameCharacters", format!("'{name}' is not a valid tag name."))?;
            let valid = value.as_str().is_some_and(|text| text.chars().count() <= 256);
            ensure(
                valid,
                400,
                "InvalidTagValueLength",
                format!("The tag '{name}' must be a text of at most 256 letters."),
            )?;
        }
        Ok(())
    }
}
