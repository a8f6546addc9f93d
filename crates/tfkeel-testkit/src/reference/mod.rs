//! A provider's reference pages, in the registry's layout, made from its declarations.

mod example;
mod table;
mod witnesses;

use std::{collections::BTreeMap, fmt::Write as _, time::Duration};

use tfkeel_plugin::Server;
use tfkeel_sdk::{Provider, Resource};

pub use self::witnesses::add_witnesses;
use crate::laws::catalog;

fn heading(title: &str, doc: &str) -> String {
    format!(
        "---\npage_title: \"{title}\"\n---\n<!-- Made from the declaration by `cargo xtask docs`. -->\n\n# {title}\n\n{doc}\n"
    )
}

fn minutes(length: Duration) -> String {
    format!("{} min", length.as_secs_f64() / 60.0)
}

fn import<C>(resource: &Resource<C>, identity: Option<String>) -> String {
    match resource.no_import {
        Some(reason) => format!("It cannot be imported. {reason}"),
        None => {
            let form = resource.import_form.map_or("its `id`".to_owned(), |form| format!("the ID `{form}`"));
            format!("By {form}{}.", identity.map(|names| format!(", or by the identity {names}")).unwrap_or_default())
        }
    }
}

/// Every page, by its path in the provider's folder of the docs.
pub fn pages<C: Send + Sync + 'static>(provider: &Provider<C>) -> BTreeMap<String, String> {
    let (catalog, mut pages) = (catalog(provider), BTreeMap::new());
    let short = provider.source().rsplit('/').next().unwrap_or_default();
    let file = |name: &str| format!("{}.md", name.strip_prefix(&format!("{short}_")).unwrap_or(name));
    let mut index = format!(
        "{}\n## Settings\n\n{}",
        heading(&format!("{short} provider"), &format!("Takes the place of `{}`.", provider.source())),
        table::tables(provider.settings())
    );
    let mut add = |folder: &str, name: &str, doc: &str, text: String| {
        if !index.contains(&format!("]({folder}/")) {
            _ = write!(index, "\n## {folder}\n\n| Name | What it is |\n|---|---|\n");
        }
        _ = writeln!(index, "| [`{name}`]({folder}/{}) | {} |", file(name), doc.replace('\n', " "));
        pages.insert(format!("{folder}/{}", file(name)), format!("{}{text}", heading(name, doc)));
    };
    let body = |key: &str, deprecation: Option<&str>, twin: Option<&str>| {
        let warning = deprecation.map(|advice| format!("\n**Deprecated.** {advice}\n")).unwrap_or_default();
        let tables = catalog.get(key).map(|declared| table::tables(&declared.block)).unwrap_or_default();
        let is_alike = |twin: &&str| {
            catalog
                .get(&key.replace(key.rsplit('.').next().unwrap_or(key), twin))
                .is_some_and(|other| table::tables(&other.block) == tables)
        };
        let tables =
            twin.filter(is_alike).map_or(tables.clone(), |twin| format!("Those of [`{twin}`]({}).\n", file(twin)));
        format!(
            "{warning}\n## Example\n\n```hcl\n{}```\n\n## Arguments and attributes\n\n{tables}",
            example::hcl(&catalog, key, "example")
        )
    };

    let identities: BTreeMap<_, _> = provider.identity_schemas().into_iter().collect();
    for (name, it) in provider.resources() {
        let twin = provider
            .resources()
            .find(|(_, other)| other.moved_from.contains(&name) && it.deprecation.is_some())
            .map(|(twin, _)| twin);
        let identity = identities.get(name).map(|schema| {
            schema.attributes.iter().map(|part| format!("`{}`", part.name)).collect::<Vec<_>>().join(", ")
        });
        let [create, read, update, delete] =
            [it.timeouts.create, it.timeouts.read, it.timeouts.update, it.timeouts.delete].map(minutes);
        let timeouts = format!("Create {create}, read {read}, update {update}, delete {delete}.");
        let text = format!(
            "{}\n## Default timeouts\n\n{timeouts}\n\n## Import\n\n{}\n",
            body(name, it.deprecation.as_deref(), twin),
            import(it, identity)
        );
        add("resources", name, it.doc, text);
    }
    for (name, it) in provider.data_sources() {
        let twin = provider
            .data_sources()
            .find(|(_, other)| other.doc == it.doc && other.deprecation.is_none() && it.deprecation.is_some());
        add(
            "data-sources",
            name,
            it.doc,
            body(&format!("data.{name}"), it.deprecation.as_deref(), twin.map(|(twin, _)| twin)),
        );
    }
    for (name, it) in provider.ephemerals() {
        add("ephemeral-resources", name, it.doc, body(&format!("ephemeral.{name}"), None, None));
    }
    for function in provider.schema().functions {
        let names: Vec<&str> = function.parameters.iter().map(|parameter| parameter.name).collect();
        let rows: String =
            function.parameters.iter().map(|it| format!("| `{}` | {} |\n", it.name, it.description)).collect();
        let text = format!(
            "\n```hcl\nprovider::{short}::{}({})\n```\n\n| Parameter | Description |\n|---|---|\n{rows}",
            function.name,
            names.join(", ")
        );
        add("functions", function.name, function.description, text);
    }
    pages.insert("index.md".to_owned(), index);
    pages
}

/// The example of every page in one configuration, each under labels of its own, for the client to validate.
///
/// `ephemeral` says whether the client has ephemeral resources.
pub fn examples<C: Send + Sync + 'static>(provider: &Provider<C>, ephemeral: bool) -> String {
    let catalog = catalog(provider);
    let names = catalog.keys().filter(|name| ephemeral || !name.starts_with("ephemeral."));
    names.map(|name| example::hcl(&catalog, name, &format!("of_{}", name.replace('.', "_")))).collect()
}
