//! Finds where two plans differ. No secret leaves this module: values come out as text that is fit to print.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::plan::{Change, Plan};

const HIDDEN: &str = "(sensitive)";
/// A shorter secret would turn up by chance in unrelated text.
const SHORTEST_TRACED: usize = 6;

/// One resource or output on which the plans differ.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub address: String,
    /// The action, or `None` if that plan lacks the address.
    pub upstream: Option<String>,
    pub tfkeel: Option<String>,
    pub attributes: Vec<Attribute>,
}

#[derive(Debug, Serialize)]
pub struct Attribute {
    pub path: String,
    pub kind: Kind,
    pub upstream: String,
    pub tfkeel: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The plans contradict each other. They do not in any of the other kinds.
    Value,
    /// One plan knows the value already.
    Unknown,
    /// Null in one plan, and `""`, `0`, `false` or an empty collection in the other.
    Blank,
    /// Elements that differ in form, in another order. A plan does not say which collections are sets.
    Order,
}

impl Difference {
    /// Whether it makes the plans disagree.
    pub fn counts(&self) -> bool {
        self.upstream != self.tfkeel || contradict(&self.attributes)
    }
}

fn contradict(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.kind == Kind::Value)
}

/// A planned value, with the plan's marks joined to it.
#[derive(PartialEq)]
struct Planned {
    shape: Shape,
    is_secret: bool,
}

#[derive(PartialEq)]
enum Shape {
    Unknown,
    Scalar(Value),
    List(Vec<Planned>),
    Map(BTreeMap<String, Planned>),
}

static NULL: Planned = Planned { shape: Shape::Scalar(Value::Null), is_secret: false };

impl Planned {
    fn new(value: &Value, unknown: &Value, sensitive: &Value) -> Self {
        fn part(value: &Value, at: impl serde_json::value::Index) -> &Value {
            value.get(at).unwrap_or(&Value::Null)
        }
        let shape = match value {
            _ if unknown == true => Shape::Unknown,
            Value::Array(elements) => {
                let element = |(at, element)| Self::new(element, part(unknown, at), part(sensitive, at));
                Shape::List(elements.iter().enumerate().map(element).collect())
            }
            Value::Object(known) => {
                let keys = known.keys().chain(unknown.as_object().into_iter().flat_map(|unknown| unknown.keys()));
                let entry = |key: &String| Self::new(part(value, key), part(unknown, key), part(sensitive, key));
                Shape::Map(keys.map(|key| (key.clone(), entry(key))).collect())
            }
            scalar => Shape::Scalar(scalar.clone()),
        };
        // A Secret in a manifest, whose schema cannot mark it.
        Self { shape, is_secret: sensitive == true || part(value, "kind") == "Secret" }
    }

    fn after(change: &Change) -> Self {
        Self::new(&change.after, &change.after_unknown, &change.after_sensitive)
    }

    fn collect_secrets(&self, within_secret: bool, secrets: &mut BTreeSet<String>) {
        let is_secret = within_secret || self.is_secret;
        match &self.shape {
            Shape::Scalar(Value::String(text)) if is_secret && text.len() >= SHORTEST_TRACED => {
                secrets.insert(text.clone());
            }
            Shape::List(elements) => elements.iter().for_each(|it| it.collect_secrets(is_secret, secrets)),
            Shape::Map(entries) => entries.values().for_each(|it| it.collect_secrets(is_secret, secrets)),
            Shape::Scalar(_) | Shape::Unknown => {}
        }
    }

    fn is_blank(&self) -> bool {
        match &self.shape {
            Shape::Scalar(value) => value.is_null() || value == "" || value == 0 || value == false,
            Shape::List(elements) => elements.is_empty(),
            Shape::Map(entries) => entries.is_empty(),
            Shape::Unknown => false,
        }
    }
}

pub fn plans(upstream: &Plan, tfkeel: &Plan) -> Vec<Difference> {
    let (theirs, ours) = (upstream.changes(), tfkeel.changes());
    let mut comparison = Comparison { secrets: BTreeSet::new() };
    for change in theirs.values().chain(ours.values()) {
        Planned::after(change).collect_secrets(false, &mut comparison.secrets);
        Planned::new(&change.before, &Value::Null, &change.before_sensitive)
            .collect_secrets(false, &mut comparison.secrets);
    }
    let difference = |address: &String| {
        let (theirs, ours) = (theirs.get(address), ours.get(address));
        let attributes = match theirs.zip(ours) {
            Some((theirs, ours)) if theirs.is_no_op() && ours.is_no_op() => return None,
            Some((theirs, ours)) => comparison.values("", &Planned::after(theirs), &Planned::after(ours)),
            None => Vec::new(),
        };
        let (upstream, tfkeel) = (theirs.map(|it| it.action()), ours.map(|it| it.action()));
        let differs = upstream != tfkeel || !attributes.is_empty();
        differs.then(|| Difference { address: address.clone(), upstream, tfkeel, attributes })
    };
    theirs.keys().chain(ours.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(difference).collect()
}

struct Comparison {
    /// Text that either plan marks as sensitive anywhere. It is hidden also where a provider has copied it unmarked.
    secrets: BTreeSet<String>,
}

impl Comparison {
    fn values(&self, path: &str, theirs: &Planned, ours: &Planned) -> Vec<Attribute> {
        let found = self.shapes(path, theirs, ours);
        if !theirs.is_secret && !ours.is_secret {
            return found;
        }
        // Even the keys inside a secret stay hidden.
        let kind = if contradict(&found) { Some(Kind::Value) } else { found.first().map(|first| first.kind) };
        let hide = |it: &Planned| if it.shape == Shape::Unknown { self.show(it) } else { HIDDEN.to_owned() };
        Vec::from_iter(kind.map(|kind| Attribute {
            path: path.to_owned(),
            kind,
            upstream: hide(theirs),
            tfkeel: hide(ours),
        }))
    }

    fn shapes(&self, path: &str, theirs: &Planned, ours: &Planned) -> Vec<Attribute> {
        let one =
            |kind| vec![Attribute { path: path.into(), kind, upstream: self.show(theirs), tfkeel: self.show(ours) }];
        let has_null = theirs.shape == NULL.shape || ours.shape == NULL.shape;
        match (&theirs.shape, &ours.shape) {
            (theirs, ours) if theirs == ours => Vec::new(),
            (Shape::Unknown, _) | (_, Shape::Unknown) => one(Kind::Unknown),
            _ if has_null && theirs.is_blank() && ours.is_blank() => one(Kind::Blank),
            (Shape::List(theirs), Shape::List(ours)) => self.lists(path, theirs, ours),
            (Shape::List(theirs), _) if has_null => self.lists(path, theirs, &[]),
            (_, Shape::List(ours)) if has_null => self.lists(path, &[], ours),
            (Shape::Map(theirs), Shape::Map(ours)) => self.maps(path, theirs, ours),
            (Shape::Map(theirs), _) if has_null => self.maps(path, theirs, &BTreeMap::new()),
            (_, Shape::Map(ours)) if has_null => self.maps(path, &BTreeMap::new(), ours),
            _ => one(Kind::Value),
        }
    }

    fn maps(&self, path: &str, theirs: &BTreeMap<String, Planned>, ours: &BTreeMap<String, Planned>) -> Vec<Attribute> {
        let compare = |key: &String| {
            let name = if self.reveals(key) { HIDDEN } else { key };
            let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
            self.values(&path, theirs.get(key).unwrap_or(&NULL), ours.get(key).unwrap_or(&NULL))
        };
        theirs.keys().chain(ours.keys()).collect::<BTreeSet<_>>().into_iter().flat_map(compare).collect()
    }

    /// Pairs the elements that agree, wherever they are, and the rest in their order.
    fn lists(&self, path: &str, theirs: &[Planned], ours: &[Planned]) -> Vec<Attribute> {
        let compare = |at: usize, theirs, ours| self.values(&format!("{path}[{at}]"), theirs, ours);
        if let ([theirs], [ours]) = (theirs, ours) {
            return compare(0, theirs, ours);
        }
        let mut spare: Vec<_> = ours.iter().enumerate().collect();
        let (mut found, mut unpaired, mut is_reordered) = (Vec::new(), Vec::new(), false);
        for (at, element) in theirs.iter().enumerate() {
            let mut candidates = spare.iter().map(|(_, candidate)| compare(at, element, candidate)).enumerate();
            match candidates.find(|(_, differences)| !contradict(differences)) {
                Some((position, differences)) => {
                    is_reordered |= spare.remove(position).0 != at;
                    found.extend(differences);
                }
                None => unpaired.push((at, element)),
            }
        }
        let is_whole = unpaired.is_empty() && spare.is_empty();
        let mut spare = spare.into_iter();
        for (at, element) in unpaired {
            found.extend(compare(at, element, spare.next().map_or(&NULL, |(_, other)| other)));
        }
        found.extend(spare.flat_map(|(at, element)| compare(at, &NULL, element)));
        if !contradict(&found) && (is_reordered || !is_whole) {
            // The client sorts a set, so identical elements in another order are those of a list.
            let kind = if is_whole && !found.is_empty() { Kind::Order } else { Kind::Value };
            let tfkeel = if is_whole { "(the same in another order)".to_owned() } else { count(ours.len()) };
            found.push(Attribute { path: path.into(), kind, upstream: count(theirs.len()), tfkeel });
        }
        found
    }

    fn show(&self, planned: &Planned) -> String {
        match &planned.shape {
            Shape::Unknown => "(known after apply)".to_owned(),
            Shape::Scalar(Value::String(text)) if self.reveals(text) => HIDDEN.to_owned(),
            Shape::Scalar(value) => value.to_string(),
            Shape::List(elements) => count(elements.len()),
            Shape::Map(entries) => count(entries.len()),
        }
    }

    fn reveals(&self, text: &str) -> bool {
        self.secrets.iter().any(|secret| text.contains(secret))
    }
}

fn count(elements: usize) -> String {
    format!("({elements} element{})", if elements == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn compare(theirs: Value, ours: Value) -> Vec<Difference> {
        let plan =
            |change| Plan::parse(&json!({"resource_changes": [{"address": "a.b", "change": change}]}).to_string());
        plans(&plan(theirs).unwrap(), &plan(ours).unwrap())
    }

    fn update(after: Value) -> Value {
        json!({"actions": ["update"], "after": after})
    }

    fn kinds(found: &[Difference]) -> Vec<(&str, Kind)> {
        found.iter().flat_map(|it| &it.attributes).map(|it| (it.path.as_str(), it.kind)).collect()
    }

    #[test]
    fn another_action_or_another_value_counts() {
        let no_op = |size: u8| json!({"actions": ["no-op"], "after": {"size": size}});
        assert!(compare(no_op(1), no_op(2)).is_empty());
        assert!(compare(no_op(1), update(json!({"size": 1})))[0].counts());

        let found =
            compare(update(json!({"rules": [{"port": 1}, {"port": 2}]})), update(json!({"rules": [{"port": 2}]})));
        assert_eq!(kinds(&found), [("rules[0].port", Kind::Value)]);
        assert!(found[0].counts());
        assert!(compare(update(json!({"args": ["a", ""]})), update(json!({"args": ["a"]})))[0].counts());
    }

    #[test]
    fn unknowns_blanks_and_order_are_shown_but_do_not_count() {
        let theirs = update(json!({"id": "7", "note": "", "set": [{"k": 1, "n": ""}, {"k": 2}]}));
        let mut ours = update(json!({"note": null, "set": [{"k": 2}, {"k": 1}], "timeouts": null}));
        ours["after_unknown"] = json!({"id": true});
        let found = compare(theirs, ours);
        assert_eq!(
            kinds(&found),
            [("id", Kind::Unknown), ("note", Kind::Blank), ("set[0].n", Kind::Blank), ("set", Kind::Order)]
        );
        assert!(!found[0].counts());
    }

    #[test]
    fn a_secret_is_hidden_if_either_plan_marks_it_and_wherever_it_was_copied() {
        let after = |secret: &str| {
            json!({"data": {format!("key-{secret}"): secret}, "pin": secret.len(), "url": "https://u:hush-hush@host",
                "manifest": {"kind": "Secret", "stringData": {"other": format!("{secret}!")}}})
        };
        let mut theirs = update(after("hush-hush"));
        theirs["after_sensitive"] = json!({"data": true, "pin": true});
        let mut ours = update(after("hush-two"));
        ours["after"]["url"] = json!("https://host");
        let found = compare(theirs, ours);
        assert_eq!(kinds(&found).iter().map(|(path, _)| *path).collect::<Vec<_>>(), ["data", "manifest", "pin", "url"]);
        let printed = serde_json::to_string(&found).unwrap();
        assert!(!printed.contains("hush") && !printed.contains(['8', '9']), "{printed}");
    }
}
