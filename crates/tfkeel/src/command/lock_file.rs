//! `.terraform.lock.hcl`. An edit splices the text, so that every other byte stays as its owner saved it.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use hcl_edit::Span;
use hcl_edit::structure::Block;

use super::files;

pub const NAME: &str = ".terraform.lock.hcl";

/// One `provider` block.
pub struct Entry {
    /// `HOST/NAMESPACE/NAME`.
    pub address: String,
    pub version: String,
    /// Each with the place of its quoted text.
    hashes: Vec<(String, Range<usize>)>,
}

impl Entry {
    pub fn accepts(&self, hash: &str) -> bool {
        self.hashes.iter().any(|(listed, _)| listed == hash)
    }

    fn read(block: &Block, offset: usize) -> Option<Self> {
        let hashes = block.body.get_attribute("hashes").and_then(|hashes| hashes.value.as_array());
        let located = hashes.into_iter().flatten().filter_map(|hash| Some((hash.as_str()?, hash.span()?)));
        Some(Self {
            address: block.labels.first()?.as_str().to_owned(),
            version: block.body.get_attribute("version")?.value.as_str()?.to_owned(),
            hashes: located.map(|(hash, at)| (hash.to_owned(), at.start + offset..at.end + offset)).collect(),
        })
    }
}

pub fn entries(text: &str) -> Result<Vec<Entry>> {
    let hcl = files::without_byte_order_mark(text);
    let body = hcl_edit::parser::parse_body(hcl).map_err(|error| {
        let cause = if hcl.contains("<<<<<<<") { "it has a merge conflict" } else { error.message() };
        anyhow!("could not read {NAME}, at line {}: {cause}", error.location().line())
    })?;
    let entry = |block| Entry::read(block, text.len() - hcl.len());
    let entries = body.get_blocks("provider").map(entry).collect::<Option<_>>();
    entries.with_context(|| format!("a provider in {NAME} lacks its address or its version"))
}

/// `text` with `hash` among those of the provider at `address`. It goes in order, or `init` would rewrite the file.
pub fn with_hash(text: &str, address: &str, hash: &str) -> Result<String> {
    let lacking = || format!("{NAME} has no hashes for {address}");
    let entry = entries(text)?.into_iter().find(|entry| entry.address == address).with_context(lacking)?;
    if entry.accepts(hash) {
        return Ok(text.to_owned());
    }
    let next = entry.hashes.iter().find(|(listed, _)| listed.as_str() > hash);
    let (_, neighbour) = next.or(entry.hashes.last()).with_context(lacking)?;
    let (_, line_break) = split_line_break(text.get(..neighbour.start).unwrap_or_default());
    let rest_of_line = text.get(neighbour.end..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    let has_own_line = !line_break.is_empty() && rest_of_line.starts_with(',') && !rest_of_line.contains(']');
    let (at, addition) = match next {
        Some(_) => (neighbour.start, format!("\"{hash}\",{}", if line_break.is_empty() { " " } else { line_break })),
        None if has_own_line => (neighbour.end + rest_of_line.len(), format!("{line_break}\"{hash}\",")),
        None => (neighbour.end, format!(", \"{hash}\"")),
    };
    let (before, after) = text.split_at_checked(at).with_context(lacking)?;
    Ok(format!("{before}{addition}{after}"))
}

/// `text` without `hash` among those of the provider at `address`.
pub fn without_hash(text: &str, address: &str, hash: &str) -> Result<String> {
    let hashes = entries(text)?.into_iter().filter(|entry| entry.address == address).flat_map(|entry| entry.hashes);
    let mut places = hashes.filter(|(listed, _)| listed == hash);
    let Some((before, after)) = places.next().and_then(|(_, at)| Some((text.get(..at.start)?, text.get(at.end..)?)))
    else {
        return Ok(text.to_owned());
    };
    if let Some(before) = before.trim_end_matches([' ', '\t']).strip_suffix(',') {
        return Ok(format!("{before}{after}"));
    }
    let after = after.trim_start().strip_prefix(',').unwrap_or(after).trim_start_matches([' ', '\t']);
    let before = if after.starts_with(['\r', '\n']) { split_line_break(before).0 } else { before };
    Ok(format!("{before}{after}"))
}

/// Splits off the line end and the indentation with which `text` ends, if it ends so.
fn split_line_break(text: &str) -> (&str, &str) {
    let line = text.trim_end_matches([' ', '\t']).strip_suffix('\n');
    let line = line.map(|line| line.strip_suffix('\r').unwrap_or(line));
    line.and_then(|line| text.split_at_checked(line.len())).unwrap_or((text, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOCK: &str = "# Réviewed.\n\nprovider \"host/a/one\" {\n  version = \"1.0.0\"\n  hashes = [\n    \
        \"h1:up\", # linux\n    \"zh:up\",\n  ]\n}\n\nprovider \"host/a/two\" {\n  version = \"2.0.0\"\n  \
        hashes = [\"h1:two\"]\n}";

    /// One that sorts first, one between, one last.
    const HASHES: [&str; 3] = ["h1:a", "h1:z", "zz:z"];

    #[test]
    fn a_hash_comes_and_goes_without_a_trace_however_the_file_was_saved() {
        for text in [LOCK.to_owned(), LOCK.replace('\n', "\r\n"), format!("\u{feff}{}", LOCK.replace('\n', "\r\n"))] {
            for (address, hash) in ["host/a/one", "host/a/two"].into_iter().flat_map(|it| HASHES.map(|hash| (it, hash)))
            {
                let added = with_hash(&text, address, hash).unwrap();
                let accepting: Vec<_> = entries(&added).unwrap().into_iter().filter(|it| it.accepts(hash)).collect();
                assert_eq!((accepting.len(), accepting[0].address.as_str()), (1, address));
                assert!(accepting[0].hashes.is_sorted_by_key(|(hash, _)| hash), "{added}");
                assert_eq!(added.replace("\r\n", "").contains('\n'), !text.contains('\r'), "line ends were mixed");
                assert_eq!(with_hash(&added, address, hash).unwrap(), added);
                assert_eq!(without_hash(&added, address, hash).unwrap(), text);
            }
        }
    }

    #[test]
    fn a_hash_is_removed_wherever_the_client_has_sorted_it() {
        for last in ["    \"h1:ours\",\n", "    \"h1:ours\"\n"] {
            let sorted = LOCK.replace("  ]\n", &format!("{last}  ]\n"));
            assert_eq!(without_hash(&sorted, "host/a/one", "h1:ours").unwrap(), LOCK);
            assert_eq!(without_hash(&sorted, "host/a/two", "h1:ours").unwrap(), sorted);
        }
    }

    #[test]
    fn a_merge_conflict_is_named() {
        let error = entries(&format!("<<<<<<< HEAD\n{LOCK}")).err().unwrap();
        assert!(error.to_string().ends_with("line 1: it has a merge conflict"), "{error}");
    }
}
