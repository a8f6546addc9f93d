//! A resource ID of any type, taken apart.

use std::fmt;

use tfkeel_sdk::Value;

use super::words;
use crate::arm::id::is_scope;

const PROVIDERS: &str = "providers";
/// Their names are parts of their own.
const CONTAINERS: [&str; 2] = ["subscriptions", "resourceGroups"];

/// Each type word of an ID with the name that follows it. After `providers` that name is a namespace.
pub(super) struct ResourceId<'a>(Vec<(&'a str, &'a str)>);

impl<'a> ResourceId<'a> {
    /// The ID with its fixed words respelt. Its first slash may be missing.
    pub fn parse(text: &'a str) -> Option<Self> {
        let path = text.strip_prefix('/').unwrap_or(text);
        if path.is_empty() || !is_scope(&format!("/{path}")) {
            return None;
        }
        let (mut segments, mut namespace, mut pairs) = (path.split('/'), "", Vec::new());
        while let Some((word, name)) = segments.next().zip(segments.next()) {
            if word.eq_ignore_ascii_case(PROVIDERS) && name.contains('.') {
                namespace = words::namespace(name);
                pairs.push((PROVIDERS, namespace));
            } else {
                let word = words::type_word(namespace, word);
                pairs.push((word, if words::is_singleton(word, name) { "default" } else { name }));
            }
        }
        Some(Self(pairs))
    }

    /// Where the resource's own part starts. What is before that is its scope.
    fn start(&self) -> usize {
        let is_namespace = |pair: &(&str, &str)| pair.0 == PROVIDERS && pair.1.contains('.');
        let Some(last) = self.0.iter().rposition(is_namespace) else { return 0 };
        let (before, own) = self.0.split_at(last);
        let is_extension = matches!(own, [(_, namespace), (word, _), ..] if words::is_extension(namespace, word));
        if is_extension || before.iter().any(is_namespace) { last } else { 0 }
    }

    /// The result of `parse_resource_id`.
    pub fn parts(&self) -> Value {
        let (scope, own) = self.0.split_at(self.start());
        let name_of = |word: &str| own.iter().take(2).find(|pair| pair.0 == word).map_or("", |pair| pair.1);
        let typed = own.iter().position(|pair| pair.0 == PROVIDERS).and_then(|start| own.get(start..));
        let (namespace, types) = match typed {
            Some([(_, namespace), types @ ..]) => (*namespace, types),
            _ => {
                let start = own.iter().position(|pair| !CONTAINERS.contains(&pair.0));
                ("", own.get(start.unwrap_or(own.len().saturating_sub(1))..).unwrap_or_default())
            }
        };
        let (&(kind, name), parents) = types.split_last().unwrap_or((&("", ""), &[]));
        let is_container = typed.is_none() && CONTAINERS.contains(&kind);
        let path =
            parents.iter().flat_map(|&(word, name)| [Some(word), words::is_singleton(word, name).then_some(name)]);
        let full_type: Vec<&str> = [namespace].into_iter().chain(path.flatten()).chain([kind]).collect();
        let named = parents.iter().filter(|(word, name)| !words::is_singleton(word, name));
        Value::object([
            ("subscription_id", name_of("subscriptions").into()),
            ("resource_group_name", name_of("resourceGroups").into()),
            ("resource_provider", namespace.into()),
            ("resource_type", kind.into()),
            ("resource_name", if is_container { "" } else { name }.into()),
            ("resource_scope", Self(scope.to_vec()).to_string().into()),
            ("full_resource_type", full_type.join("/").into()),
            ("parent_resources", Value::object(named.map(|&(word, name)| (word.to_owned(), name.into())))),
        ])
    }
}

impl fmt::Display for ResourceId<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(word, name)| write!(out, "/{word}/{name}"))
    }
}

#[cfg(test)]
mod tests {
    use tfkeel_sdk::{Document, Json, json};

    use super::*;

    const GROUP: &str = "/subscriptions/s/resourceGroups/Subnets";

    fn parts(id: &str) -> Json {
        ResourceId::parse(id).unwrap().parts().to_json()
    }

    #[test]
    fn fixed_words_are_respelt_and_all_else_is_kept() {
        for (given, normal) in [
            ("microsoft.web/SITES/SLOTS/Slots/b", "Microsoft.Web/sites/SLOTS/slots/b"),
            ("microsoft.network/virtualnetworks/n/laterWORD/x", "Microsoft.Network/virtualNetworks/n/laterWORD/x"),
            (
                "Some.ONE/THINGS/t/PROVIDERS/microsoft.authorization/LOCKS/l",
                "Some.ONE/THINGS/t/providers/Microsoft.Authorization/locks/l",
            ),
        ] {
            let given = format!("SUBSCRIPTIONS/s/resourcegroups/Subnets/Providers/{given}/");
            assert_eq!(ResourceId::parse(&given).unwrap().to_string(), format!("{GROUP}/providers/{normal}"));
        }
    }

    #[test]
    fn what_is_no_id_is_refused() {
        for text in ["", "/", "name", "/subscriptions", "/a/b", "/subscriptions//resourceGroups/g", "https://a.test/b"]
        {
            assert!(ResourceId::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_child_names_its_parents() {
        let id = format!("{GROUP}/providers/Microsoft.Storage/storageAccounts/a/blobservices/default/containers/c");
        let expected = json!({
            "subscription_id": "s", "resource_group_name": "Subnets", "resource_provider": "Microsoft.Storage",
            "resource_type": "containers", "resource_name": "c", "resource_scope": "",
            "full_resource_type": "Microsoft.Storage/storageAccounts/blobServices/default/containers",
            "parent_resources": {"storageAccounts": "a"},
        });
        assert_eq!(parts(&id), expected);
    }

    #[test]
    fn an_extension_has_a_scope_and_no_group() {
        for scope in [GROUP.to_owned(), format!("{GROUP}/providers/Microsoft.KeyVault/vaults/v")] {
            let found = parts(&format!("{scope}/providers/Microsoft.Authorization/roleAssignments/r"));
            assert_eq!((found.text("resource_scope"), found.text("resource_group_name")), (Some(&*scope), None));
            assert_eq!(found.text("full_resource_type"), Some("Microsoft.Authorization/roleAssignments"));
        }
    }
}
