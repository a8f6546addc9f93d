//! Where a request goes. Users' text enters an address only as an escaped segment or query value.

use tfkeel_azure::Url;
use tfkeel_sdk::{
    prelude::*,
    transport::{path_segment, query_value},
};

use super::Area;

const PROJECT: &str = "{project_id}/";

/// A path below the organization, in which `{name}` stands for the attribute of that name.
///
/// A segment `{name?}` is left out while the attribute is unset.
#[derive(Clone, Copy)]
#[must_use]
pub struct Route {
    template: &'static str,
    revision: u8,
    area: Option<Area>,
}

impl Route {
    /// `revision` is the `N` of the api-version `7.1-preview.N`.
    pub const fn new(template: &'static str, revision: u8) -> Self {
        Self { template, revision, area: None }
    }

    /// The route is not on the organization's main host.
    pub const fn in_area(self, area: Area) -> Self {
        Self { area: Some(area), ..self }
    }

    /// Whether the route starts with a project.
    pub fn is_in_project(self) -> bool {
        self.template.starts_with(PROJECT)
    }

    /// The same route, outside any project.
    pub fn without_project(self) -> Self {
        Self { template: self.template.trim_start_matches(PROJECT), ..self }
    }

    /// The address for a resource's values.
    pub fn of(self, values: &Value) -> Result<Address> {
        let segment = |part: &str| match part.strip_prefix('{').and_then(|part| part.strip_suffix('}')) {
            None => Some(Ok(part.to_owned())),
            Some(name) => match spelling(&values.at(name.trim_end_matches('?')).to_json()) {
                Some(text) => Some(path_segment(&text)),
                None if name.ends_with('?') => None,
                None => Some(Err(Error::new("Missing value", format!("{name} is empty. Give it a value.")))),
            },
        };
        let path = self.template.split('/').filter_map(segment).collect::<Result<Vec<_>>>()?.join("/");
        Ok(Address { path, query: Vec::new(), revision: self.revision, area: self.area, version: None })
    }

    /// The address of a route that names no attribute.
    pub fn fixed(self) -> Result<Address> {
        self.of(&Value::Null)
    }
}

/// A route with its values filled in.
#[derive(Clone)]
#[must_use]
pub struct Address {
    path: String,
    query: Vec<String>,
    pub(super) revision: u8,
    pub(super) area: Option<Area>,
    pub(super) version: Option<String>,
}

impl Address {
    /// Adds a segment to the path.
    pub fn join(mut self, segment: &str) -> Result<Self> {
        self.path = format!("{}/{}", self.path, path_segment(segment)?);
        Ok(self)
    }

    /// Adds a query parameter.
    pub fn query(mut self, name: &'static str, value: &str) -> Self {
        self.query.push(format!("{name}={}", query_value(value)));
        self
    }

    /// A write succeeds only while the object has this `ETag`.
    pub fn if_at_version(self, version: &str) -> Self {
        Self { version: Some(version.to_owned()), ..self }
    }

    /// The path below the organization.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn url(&self, base: &Url, api_version: Option<&str>) -> Url {
        let version = api_version.map(|version| format!("api-version={version}"));
        let query = self.query.iter().cloned().chain(version).collect::<Vec<_>>().join("&");
        let mut url = base.clone();
        url.set_path(&format!("{}/{}", base.path().trim_end_matches('/'), self.path));
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        url
    }
}

/// An ID as text, whether the service has it as text or as a number.
pub fn spelling(id: &Json) -> Option<String> {
    id.text("").map(str::to_owned).or_else(|| id.as_i64().map(|number| number.to_string()))
}
