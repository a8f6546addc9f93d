//! What makes a field's value valid. Checks apply to each element of a collection, and wait for an unknown.

use std::{
    ops::RangeInclusive,
    sync::{Arc, OnceLock},
};

use regex::Regex;

use super::Field;
use crate::{Value, format::Format};

/// A test of one string or number.
#[derive(Clone)]
#[non_exhaustive]
pub enum Check {
    /// One of these words; in any case, if the flag is set.
    OneOf(&'static [&'static str], bool),
    /// A number in this range, or a string that spells one.
    Between(RangeInclusive<i64>),
    /// This many characters.
    Length(RangeInclusive<usize>),
    /// Matches this regular expression, which the second text puts into words.
    Matches(&'static str, &'static str, Arc<OnceLock<Option<Regex>>>),
    /// Passes this function, whose error completes "It must be ...".
    Custom(fn(&Value) -> Result<(), String>),
}

/// A tie to another field, named by a sibling's path or one that starts with `/` at the resource.
#[derive(Clone)]
#[non_exhaustive]
pub enum Relation {
    /// They may not both be set.
    ConflictsWith(&'static str),
    /// If this is set, so must that be.
    Requires(&'static str),
    /// This may be set only while that has one of these values.
    OnlyWhen(&'static str, &'static [&'static str]),
    /// This must be set while that has one of these values.
    RequiredWhen(&'static str, &'static [&'static str]),
    /// This is the [write-only form](super::Block::with_write_only_form) of that sibling.
    InsteadOf(&'static str),
}

impl Check {
    /// The error completes "It must be ...".
    pub(crate) fn test(&self, value: &Value) -> Result<(), String> {
        let text = value.as_str().unwrap_or_default();
        let passes = match self {
            Self::OneOf(words, any_case) => {
                words.iter().any(|word| *word == text || *any_case && word.eq_ignore_ascii_case(text))
            }
            Self::Between(range) => {
                let number = value.as_number().map(crate::Number::as_f64).or_else(|| text.parse().ok());
                number.is_some_and(|number| (*range.start() as f64..=*range.end() as f64).contains(&number))
            }
            Self::Length(range) => range.contains(&text.chars().count()),
            Self::Matches(pattern, _, compiled) => {
                compiled.get_or_init(|| Regex::new(pattern).ok()).as_ref().is_some_and(|regex| regex.is_match(text))
            }
            Self::Custom(test) => return test(value),
        };
        if passes { Ok(()) } else { Err(self.expectation().unwrap_or_default()) }
    }

    /// Completes "It must be ...", unless only a function knows.
    pub fn expectation(&self) -> Option<String> {
        Some(match self {
            Self::OneOf(words, _) => format!("one of `{}`", words.join("`, `")),
            Self::Between(range) if *range.end() == i64::MAX => format!("at least {}", range.start()),
            Self::Between(range) => format!("between {} and {}", range.start(), range.end()),
            Self::Length(range) if *range == (1..=usize::MAX) => "at least one character long".to_owned(),
            Self::Length(range) => format!("{} to {} characters long", range.start(), range.end()),
            Self::Matches(_, words, _) => (*words).to_owned(),
            Self::Custom(_) => return None,
        })
    }
}

impl Field {
    fn checked(self, check: Check) -> Self {
        self.with(|spec| spec.checks.push(check))
    }

    /// One of these words. A reply in another case is read as the declared word.
    pub fn one_of(self, words: &'static [&'static str]) -> Self {
        self.checked(Check::OneOf(words, false))
    }

    /// One of these words, in any case; a change of case is no change.
    pub fn one_of_any_case(self, words: &'static [&'static str]) -> Self {
        self.checked(Check::OneOf(words, true)).format(&crate::format::ANY_CASE)
    }

    /// A number from `least` to `most`. For no upper bound, give `i64::MAX`.
    pub fn between(self, least: i64, most: i64) -> Self {
        self.checked(Check::Between(least..=most))
    }

    /// From `least` to `most` characters.
    pub fn length(self, least: usize, most: usize) -> Self {
        self.checked(Check::Length(least..=most))
    }

    /// Not `""`. An optional string needs no such check, since `""` leaves it unset.
    pub fn not_empty(self) -> Self {
        self.length(1, usize::MAX)
    }

    /// Matches the regular expression `pattern`; `words` complete "It must be ...".
    pub fn matches(self, pattern: &'static str, words: &'static str) -> Self {
        self.checked(Check::Matches(pattern, words, Arc::default()))
    }

    /// Passes `test`, whose error completes "It must be ..." and never quotes the value.
    pub fn check(self, test: fn(&Value) -> Result<(), String>) -> Self {
        self.checked(Check::Custom(test))
    }

    /// The kind of text: what is valid, and which spellings mean the same.
    pub fn format(self, format: &'static Format) -> Self {
        self.with(|spec| spec.format = Some(format))
    }

    /// At least this many elements or blocks, if any are given.
    pub fn at_least(self, count: usize) -> Self {
        self.with(|spec| spec.at_least = count)
    }

    /// At most this many elements or blocks.
    pub fn at_most(self, count: usize) -> Self {
        self.with(|spec| spec.at_most = Some(count))
    }

    /// May not be set together with any of these. A path is a sibling's, or starts with `/` at the resource.
    pub fn conflicts_with(self, paths: &[&'static str]) -> Self {
        self.with(|spec| spec.relations.extend(paths.iter().copied().map(Relation::ConflictsWith)))
    }

    /// If this is set, all of these must be.
    pub fn requires(self, paths: &[&'static str]) -> Self {
        self.with(|spec| spec.relations.extend(paths.iter().copied().map(Relation::Requires)))
    }

    /// May differ from its default only while the field at `path` has one of these values (`"true"` for a flag).
    pub fn only_when(self, path: &'static str, values: &'static [&'static str]) -> Self {
        self.with(|spec| spec.relations.push(Relation::OnlyWhen(path, values)))
    }

    /// Must be set while the field at `path` has one of these values (`"true"` for a flag).
    pub fn required_when(self, path: &'static str, values: &'static [&'static str]) -> Self {
        self.with(|spec| spec.relations.push(Relation::RequiredWhen(path, values)))
    }
}
