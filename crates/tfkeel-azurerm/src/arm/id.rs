//! Resource IDs: built, parsed and compared by their templates.

use std::sync::OnceLock;

use tfkeel_sdk::{prelude::*, transport::path_segment};

use super::ids;

const EXAMPLE_SUBSCRIPTION: &str = "5b5c4100-0000-4000-8000-000000000002";

/// The ID of any resource, group or subscription.
pub static ANY: Format = Format::new(
    "a resource ID, such as /subscriptions/{subscription_id}/resourceGroups/{name}",
    is_scope,
    &[
        "/subscriptions/5b5c4100-0000-4000-8000-000000000002/resourceGroups/one",
        "/subscriptions/5b5c4100-0000-4000-8000-000000000002/resourceGroups/two",
    ],
)
.same_if(same)
.read_as(canonical);

/// The IDs of one type of resource.
pub struct IdType {
    noun: &'static str,
    template: &'static str,
    accepts: fn(&str) -> bool,
    format: OnceLock<Format>,
}

/// The values in an ID, each with the name of its placeholder.
pub struct Parts<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Parts<'a> {
    /// The value of one placeholder.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.iter().find(|part| part.0 == name).map(|part| part.1)
    }

    /// Each placeholder and its value, from the left.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &'a str)> {
        self.0.iter().copied()
    }
}

fn placeholder(word: &'static str) -> Option<&'static str> {
    word.strip_prefix('{')?.strip_suffix('}')
}

impl IdType {
    /// Each `{placeholder}` of `template` is named for the attribute that gives it. One at the very start is a scope:
    /// any other ID. `accepts` is `|id| THIS.matches(id)`, since a `Format` cannot hold a closure.
    pub const fn new(noun: &'static str, template: &'static str, accepts: fn(&str) -> bool) -> Self {
        Self { noun, template, accepts, format: OnceLock::new() }
    }

    /// What such a resource is called, without an article.
    pub fn noun(&self) -> &'static str {
        self.noun
    }

    /// The template.
    pub fn template(&self) -> &'static str {
        self.template
    }

    /// The names of the placeholders, from the left.
    pub fn placeholders(&self) -> impl Iterator<Item = &'static str> {
        self.template.split('/').filter_map(placeholder)
    }

    /// The values in `id`, if it is of this type. Fixed words match in any case.
    pub fn parts<'a>(&self, id: &'a str) -> Option<Parts<'a>> {
        let (scope, words) = self.template.split_once('/')?;
        let (mut rest, mut parts) = (id.strip_suffix('/').unwrap_or(id), Vec::new());
        for word in words.rsplit('/') {
            let (before, segment) = rest.rsplit_once('/')?;
            match placeholder(word) {
                Some(name) if path_segment(segment).is_ok() => parts.push((name, segment)),
                None if word.eq_ignore_ascii_case(segment) => {}
                _ => return None,
            }
            rest = before;
        }
        match placeholder(scope) {
            Some(name) if rest.is_empty() => parts.push((name, "/")),
            Some(name) if is_scope(rest) => parts.push((name, rest)),
            None if rest.is_empty() => {}
            _ => return None,
        }
        parts.reverse();
        Some(Parts(parts))
    }

    /// Whether `id` is of this type.
    pub fn matches(&self, id: &str) -> bool {
        self.parts(id).is_some()
    }

    /// The values in `id`, or an error that shows the form that it should have.
    pub fn parse<'a>(&self, id: &'a str) -> Result<Parts<'a>> {
        self.parts(id).ok_or_else(|| {
            Error::new(format!("Invalid {} ID", self.noun), format!("{id:?} must have the form {}.", self.template))
        })
    }

    /// The ID with these values, in the order of the placeholders.
    pub fn build(&self, values: &[&str]) -> Result<String> {
        let mut values = values.iter().copied();
        let words = self.template.split('/').enumerate().map(|(position, word)| {
            let Some(name) = placeholder(word) else { return Ok(word) };
            let value = values.next().unwrap_or_default();
            match position {
                0 if is_scope(value) => Ok(value.trim_end_matches('/')),
                0 => Err(Error::new("Invalid scope", format!("{name} is {value:?}. It must be {}.", ANY.expects))),
                _ => path_segment(value).map(|_| value),
            }
        });
        Ok(words.collect::<Result<Vec<_>>>()?.join("/"))
    }

    /// `id` with its fixed words as the template spells them, or an error if it is of another type.
    pub fn canonical(&self, id: &str) -> Result<String> {
        self.build(&self.parse(id)?.iter().map(|part| part.1).collect::<Vec<_>>())
    }

    /// For a field that holds such an ID: it is checked, compares in any case, and is read in its canonical spelling.
    pub fn format(&'static self) -> &'static Format {
        self.format.get_or_init(|| {
            let expects = format!("an ID of the form {}", self.template).leak();
            let examples = ["one", "two"].map(|name| &*self.example(name).leak()).to_vec().leak();
            Format::new(expects, self.accepts, examples).same_if(same).read_as(canonical)
        })
    }

    fn example(&self, name: &str) -> String {
        let value = |(position, word)| match placeholder(word) {
            Some(_) if position == 0 => ANY.examples.first().copied().unwrap_or_default(),
            Some("subscription_id") => EXAMPLE_SUBSCRIPTION,
            Some(_) => name,
            None => word,
        };
        self.template.split('/').enumerate().map(value).collect::<Vec<_>>().join("/")
    }

    /// The identity of a resource with such an ID: an attribute for each placeholder.
    pub fn identity(&'static self) -> Identity {
        let of_state = |state: &Value| {
            Some(Value::object(self.parts(state.text("id")?)?.iter().map(|(name, value)| (name, value.into()))))
        };
        let to_id = |identity: &Value| {
            self.build(&self.placeholders().map(|name| identity.text(name).unwrap_or_default()).collect::<Vec<_>>())
        };
        let identity = Identity::new(0, of_state, to_id);
        self.placeholders().fold(identity, |identity, name| identity.required(name, "This part of the resource's ID."))
    }
}

/// Whether `text` is the tenant's root, or the ID of a subscription or of anything else.
pub fn is_scope(text: &str) -> bool {
    let Some(path) = text.strip_prefix('/') else { return false };
    let segments = || path.strip_suffix('/').unwrap_or(path).split('/');
    let is_rooted = |first: &str| ["subscriptions", "providers"].iter().any(|root| root.eq_ignore_ascii_case(first));
    path.is_empty()
        || segments().next().is_some_and(is_rooted)
            && segments().count().is_multiple_of(2)
            && segments().all(|segment| path_segment(segment).is_ok())
}

/// Whether two IDs name the same resource.
pub fn same(a: &str, b: &str) -> bool {
    (format::ANY_CASE.same)(a.trim_end_matches('/'), b.trim_end_matches('/'))
}

/// The ID of what holds the resource `id`: its parent resource, or else its group or scope.
pub fn parent(id: &str) -> &str {
    fn without_pair(id: &str) -> &str {
        id.rsplitn(3, '/').nth(2).unwrap_or_default()
    }
    let above = without_pair(id.trim_end_matches('/'));
    let is_namespace = above.rsplit('/').nth(1).is_some_and(|word| word.eq_ignore_ascii_case("providers"));
    if is_namespace { without_pair(above) } else { above }
}

/// The last name in `id`.
pub fn name(id: &str) -> &str {
    id.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// The ID of the resource `name`, which may be a user's text, in a `collection` of `id`.
pub fn child(id: &str, collection: &str, name: &str) -> Result<String> {
    path_segment(name).map(|_| format!("{}/{collection}/{name}", id.trim_end_matches('/')))
}

/// `id` with the fixed words that we know in their usual case, which Azure does not keep. Names stay as they are.
pub fn canonical(id: &str) -> String {
    let mut previous = "";
    let respelt = id.split('/').enumerate().map(|(position, segment)| {
        let is_fixed = position % 2 == 1 || previous.eq_ignore_ascii_case("providers");
        previous = if is_fixed { segment } else { "" };
        let mut known = ids::ALL.iter().flat_map(|kind| kind.template.split('/'));
        if is_fixed { known.find(|word| word.eq_ignore_ascii_case(segment)).unwrap_or(segment) } else { segment }
    });
    if is_scope(id) { respelt.collect::<Vec<_>>().join("/") } else { id.to_owned() }
}

/// A state upgrade that respells `id`.
pub fn respell(state: &mut Json) {
    if let Some(id) = state.text("id").map(canonical) {
        state.put("id", id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUBNET: &str =
        "/subscriptions/s/resourceGroups/Subnets/providers/Microsoft.Network/virtualNetworks/N/subnets/a";

    #[test]
    fn fixed_words_are_respelt_and_names_kept() {
        let replied = "/SUBSCRIPTIONS/s/resourcegroups/Subnets/providers/microsoft.network/virtualnetworks/N/SUBNETS/a";
        assert_eq!(canonical(replied), SUBNET);
        assert_eq!(ids::SUBNET.canonical(&format!("{replied}/")).unwrap(), SUBNET);
        assert_eq!(ids::SUBNET.parse(replied).unwrap().get("virtual_network_name"), Some("N"));
    }

    #[test]
    fn other_types_and_routes_are_refused() {
        for id in
            ["", "/", parent(SUBNET), &format!("{SUBNET}/x/y"), &format!("/x{SUBNET}"), &SUBNET.replace("/a", "/..")]
        {
            assert!(!ids::SUBNET.matches(id), "{id}");
        }
        assert!(ids::RESOURCE_GROUP.build(&["s", "a/providers/b"]).is_err());
        assert!(ids::ROLE_ASSIGNMENT.build(&["/subscriptions/s/../x", "n"]).is_err());
    }

    #[test]
    fn a_scope_is_any_id() {
        for scope in ["/", "/subscriptions/s", "/providers/Microsoft.Management/managementGroups/m", SUBNET] {
            let id = ids::ROLE_ASSIGNMENT.build(&[scope, "n"]).unwrap();
            assert_eq!(ids::ROLE_ASSIGNMENT.parse(&id).unwrap().get("scope"), Some(scope));
        }
    }

    #[test]
    fn a_parent_skips_the_namespace() {
        assert_eq!(name(parent(SUBNET)), "N");
        assert_eq!(parent(parent(SUBNET)), "/subscriptions/s/resourceGroups/Subnets");
    }

    #[test]
    fn each_format_accepts_its_own_examples_alone() {
        for kind in ids::ALL.iter() {
            for other in ids::ALL.iter() {
                for example in other.format().examples {
                    assert_eq!((kind.format().accepts)(example), kind.template == other.template, "{example}");
                    assert_eq!(canonical(example), *example);
                }
            }
        }
    }
}
