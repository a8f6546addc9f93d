//! What a cluster's OpenAPI v3 document says about the shape of its kinds.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use tfkeel_sdk::{Document, Json};

/// Far deeper than any real schema.
const MAX_DEPTH: usize = 100;
/// The fields that every object has, whether or not its definition declares them.
pub const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// The shape of one value.
#[derive(Debug)]
pub enum Schema {
    /// A string, or a quantity.
    Text,
    /// A whole number or a string, such as a port or its name.
    IntOrText,
    /// A number.
    Number,
    /// True or false.
    Flag,
    /// An array.
    List(Arc<Schema>, Pairing),
    /// An object with any keys.
    Map(Arc<Schema>),
    /// An object with declared fields.
    Struct {
        /// The fields, by name.
        fields: BTreeMap<String, Arc<Schema>>,
        /// Whether the server keeps other fields too.
        open: bool,
    },
    /// Anything.
    Free,
}

/// How the elements of two versions of a list go together.
#[derive(Debug)]
pub enum Pairing {
    /// By position: one manager owns the whole list.
    Whole,
    /// By value.
    Set,
    /// By these fields, each with the value that the server gives it when it is unset.
    Keys(Vec<(String, Json)>),
}

impl Schema {
    /// The schema of an object's entry; `None` if the server has no such field.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Struct { fields, open } => fields.get(key).map(Arc::as_ref).or(open.then_some(&Self::Free)),
            Self::Map(element) => Some(element),
            _ => Some(&Self::Free),
        }
    }

    /// The schema of a list's elements.
    pub fn element(&self) -> &Self {
        if let Self::List(element, _) = self { element } else { &Self::Free }
    }
}

/// The schema of each kind that the document of `api_version` defines.
pub(super) fn kinds(api_version: &str, document: &Json) -> HashMap<String, Arc<Schema>> {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let definitions = document.at("components.schemas");
    let mut reader = Reader { definitions, read: HashMap::new() };
    let mut kinds = HashMap::new();
    for definition in definitions.as_object().into_iter().flat_map(|all| all.values()) {
        let own =
            |name: &&Json| name.text("group").unwrap_or_default() == group && name.text("version") == Some(version);
        let names = definition.items("x-kubernetes-group-version-kind").iter().filter(own);
        for kind in names.filter_map(|name| name.text("kind")) {
            let schema = reader.schema(definition, 0);
            let says_nothing = matches!(&*schema, Schema::Struct { fields, open: true }
                if fields.keys().all(|name| ENVELOPE.contains(&name.as_str())));
            kinds.insert(kind.to_owned(), if says_nothing { Arc::new(Schema::Free) } else { schema });
        }
    }
    kinds
}

struct Reader<'a> {
    definitions: &'a Json,
    read: HashMap<&'a str, Arc<Schema>>,
}

fn reference(node: &Json) -> Option<&str> {
    node.text("$ref").or(node.text("allOf[0].$ref"))?.rsplit('/').next()
}

impl<'a> Reader<'a> {
    fn schema(&mut self, node: &'a Json, depth: usize) -> Arc<Schema> {
        match reference(node) {
            _ if depth > MAX_DEPTH => Arc::new(Schema::Free),
            Some(name) => self.named(name, depth),
            None => Arc::new(self.inline(node, depth)),
        }
    }

    fn named(&mut self, name: &'a str, depth: usize) -> Arc<Schema> {
        if let Some(schema) = self.read.get(name) {
            return schema.clone();
        }
        // Where a definition refers to itself, it finds this.
        self.read.insert(name, Arc::new(Schema::Free));
        let schema = match self.definitions.get(name) {
            _ if name.ends_with(".api.resource.Quantity") => Arc::new(Schema::Text),
            Some(definition) if !name.ends_with(".JSONSchemaProps") => self.schema(definition, depth + 1),
            _ => Arc::new(Schema::Free),
        };
        self.read.insert(name, schema.clone());
        schema
    }

    fn inline(&mut self, node: &'a Json, depth: usize) -> Schema {
        match node.text("type") {
            _ if node.flag("x-kubernetes-int-or-string") || node.text("format") == Some("int-or-string") => {
                Schema::IntOrText
            }
            Some("string") => Schema::Text,
            Some("integer" | "number") => Schema::Number,
            Some("boolean") => Schema::Flag,
            Some("array") => Schema::List(self.schema(node.at("items"), depth + 1), self.pairing(node)),
            Some("object") => self.object(node, depth),
            _ => Schema::Free,
        }
    }

    fn object(&mut self, node: &'a Json, depth: usize) -> Schema {
        let embedded = node.flag("x-kubernetes-embedded-resource");
        let mut fields = BTreeMap::new();
        for (name, field) in node.at("properties").as_object().into_iter().flatten() {
            fields.insert(name.clone(), self.schema(field, depth + 1));
        }
        // The server publishes an embedded object with an envelope that its definition did not have.
        if embedded && fields.keys().all(|name| ENVELOPE.contains(&name.as_str())) {
            return Schema::Free;
        }
        let others = node.at("additionalProperties");
        match fields.is_empty() {
            false => {
                Schema::Struct { fields, open: node.flag("x-kubernetes-preserve-unknown-fields") || *others == true }
            }
            true if others.is_object() => Schema::Map(self.schema(others, depth + 1)),
            true => Schema::Free,
        }
    }

    fn pairing(&self, list: &Json) -> Pairing {
        let merges = list.text("x-kubernetes-patch-strategy").is_some_and(|strategy| strategy.contains("merge"));
        let keys: Vec<&str> = match (list.text("x-kubernetes-list-type"), list.text("x-kubernetes-patch-merge-key")) {
            (Some("map"), _) => list.items("x-kubernetes-list-map-keys").iter().filter_map(Json::as_str).collect(),
            (None, Some(key)) if merges => vec![key],
            (Some("set"), _) => return Pairing::Set,
            (None, None) if merges => return Pairing::Set,
            _ => return Pairing::Whole,
        };
        let items = list.at("items");
        let fields = reference(items).and_then(|name| self.definitions.get(name)).unwrap_or(items).at("properties");
        let default = |key: &str| fields.get(key).map_or(Json::Null, |field| field.at("default").clone());
        Pairing::Keys(keys.into_iter().map(|key| (key.to_owned(), default(key))).collect())
    }
}
