//! What each type has been checked against, from the tables of `docs/witnesses.md`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

const HEADING: &str = "| Specification | Recorded | Upstream |\n|---|---|---|";
/// The folders of the pages, and what a type's name starts with in each.
const PREFIXES: [(&str, &str); 3] =
    [("resources", ""), ("data-sources", "data."), ("ephemeral-resources", "ephemeral.")];

fn is_named(name: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    }
}

/// Adds to each type's page its row from the section of `document` that is named for `provider`.
///
/// It fails unless each type has exactly one row.
pub fn add_witnesses(pages: &mut BTreeMap<String, String>, provider: &str, document: &str) -> Result<()> {
    let section = document.split("\n## ").find(|section| section.lines().next() == Some(provider)).unwrap_or_default();
    let rows: Vec<(&str, &str)> =
        section.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |")).collect();
    for (path, page) in pages {
        let Some((folder, file)) = path.split_once('/') else { continue };
        let Some((_, prefix)) = PREFIXES.iter().find(|(known, _)| *known == folder) else { continue };
        let name = format!("{prefix}{}", file.trim_end_matches(".md"));
        let own = rows.iter().filter(|(names, _)| names.split("`, `").any(|pattern| is_named(&name, pattern)));
        let [(_, cells)] = own.collect::<Vec<_>>()[..] else {
            bail!("{provider}'s {name} must be in exactly one row of docs/witnesses.md");
        };
        page.push_str(&format!(
            "\n## Witnesses\n\nIt has not run against the live service. It has had \
             [these checks](../../../witnesses.md#{provider}):\n\n{HEADING}\n|{cells}\n"
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOCUMENT: &str =
        "# W\n\n## shop\n\n| `check_*`, `data.a` | A | `b` | C |\n\n## other\n\n| `a` | – | – | – |\n";

    fn witnessed(path: &str) -> Result<String> {
        let mut pages = BTreeMap::from([(path.to_owned(), String::new())]);
        add_witnesses(&mut pages, "shop", DOCUMENT).map(|()| pages.into_values().collect())
    }

    #[test]
    fn a_page_gets_its_own_row_and_fails_without_one() {
        assert!(witnessed("resources/check_x.md").unwrap().ends_with("|\n| A | `b` | C |\n"));
        assert!(witnessed("data-sources/a.md").is_ok());
        assert!(witnessed("resources/a.md").is_err());
        assert_eq!(witnessed("functions/a.md").unwrap(), "");
    }
}
