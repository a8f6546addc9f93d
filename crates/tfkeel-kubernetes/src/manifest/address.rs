//! Which object a manifest, a state or an import ID means.

use std::fmt;

use tfkeel_sdk::prelude::*;

use crate::client::{ApiPath, ServedKind, group_of};

/// The paths in a manifest that say which object it is.
pub(super) const NAMING: [&str; 4] = ["apiVersion", "kind", "metadata.name", "metadata.namespace"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Address {
    pub api_version: String,
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
}

/// A scalar as the text that Terraform would convert it to.
pub(super) fn spelt(value: &Value) -> Option<String> {
    match value.untyped() {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// The name at one of the [`NAMING`] paths, unless it is unknown or empty.
pub(super) fn name_at(manifest: &Value, path: &str) -> Option<String> {
    spelt(manifest.at(path)).filter(|name| !name.is_empty())
}

impl Address {
    pub fn of(manifest: &Value) -> Option<Self> {
        let [api_version, kind, name, namespace] = NAMING.map(|path| name_at(manifest, path));
        Some(Self { api_version: api_version?, kind: kind?, name: name?, namespace })
    }

    /// After an import a state has only its `object`, and after a failed create perhaps only its `manifest`.
    pub fn of_state(state: &Value) -> Result<Self> {
        Self::of(state.get("object")).or_else(|| Self::of(state.get("manifest"))).ok_or_else(|| {
            Error::new("Incomplete state", "The state names no object. Remove the resource from it, and import it.")
        })
    }

    pub fn parse(id: &str) -> Result<Self> {
        let invalid = || {
            let detail = format!(
                "{id:?} is not of the form apiVersion=V,kind=K,namespace=S,name=N. Leave out the namespace of a \
                 cluster-wide kind."
            );
            Error::new("Invalid import ID", detail)
        };
        let pairs =
            id.split(',').map(|pair| pair.trim().split_once('=')).collect::<Option<Vec<_>>>().ok_or_else(invalid)?;
        if pairs.iter().any(|(key, _)| !["apiVersion", "kind", "namespace", "name"].contains(key)) {
            return Err(invalid());
        }
        let part = |key| pairs.iter().find(|pair| pair.0 == key && !pair.1.is_empty()).map(|pair| pair.1.to_owned());
        let required = |key| part(key).ok_or_else(invalid);
        Ok(Self {
            api_version: required("apiVersion")?,
            kind: required("kind")?,
            name: required("name")?,
            namespace: part("namespace"),
        })
    }

    pub fn import_id(&self) -> String {
        let namespace = self.namespace.as_ref().map(|namespace| format!("namespace={namespace},")).unwrap_or_default();
        format!("apiVersion={},kind={},{namespace}name={}", self.api_version, self.kind, self.name)
    }

    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    /// Whether both mean one object, in whichever version of its group.
    pub fn is_same_object(&self, other: &Self) -> bool {
        (self.group(), &self.kind, &self.name, &self.namespace)
            == (other.group(), &other.kind, &other.name, &other.namespace)
    }

    pub fn path(&self, kind: &ServedKind) -> ApiPath {
        let namespace = kind.namespaced.then(|| self.namespace.as_deref().unwrap_or("default"));
        kind.collection.clone().within(namespace).named(&self.name)
    }

    /// The least object that has this address.
    pub fn to_json(&self) -> Json {
        json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": {"name": self.name, "namespace": self.namespace}})
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {:?}", self.kind, self.name)?;
        self.namespace.iter().try_for_each(|namespace| write!(out, " in namespace {namespace:?}"))
    }
}

pub(super) fn identity() -> Identity {
    let of_state = |state: &Value| {
        let Address { api_version, kind, name, namespace } = Address::of_state(state).ok()?;
        let parts = [
            ("api_version", api_version),
            ("kind", kind),
            ("name", name),
            ("namespace", namespace.unwrap_or_default()),
        ];
        Some(Value::object(parts.map(|(key, text)| (key, text.into()))))
    };
    let to_id = |identity: &Value| {
        let part = |key| identity.text(key).map(str::to_owned);
        let [api_version, kind, name] = ["api_version", "kind", "name"].map(|key| part(key).unwrap_or_default());
        Ok(Address { api_version, kind, name, namespace: part("namespace") }.import_id())
    };
    Identity::new(1, of_state, to_id)
        .required("api_version", "The object's group and version.")
        .required("kind", "The object's kind.")
        .required("name", "The object's name.")
        .optional("namespace", "The object's namespace, if its kind has them.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_id_has_its_parts_in_any_order() {
        let address = Address::parse("name=web, kind=Deployment,namespace=shop,apiVersion=apps/v1").unwrap();
        assert_eq!(address.import_id(), "apiVersion=apps/v1,kind=Deployment,namespace=shop,name=web");
        for id in ["", "shop/web", "apiVersion=v1,kind=Pod,name=", "apiVersion=v1,kind=Pod,name=a,ns=b"] {
            assert!(Address::parse(id).is_err(), "{id:?}");
        }
    }
}
