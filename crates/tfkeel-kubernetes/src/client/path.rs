//! Where an object or a collection is in the API.

use std::fmt;

use tfkeel_sdk::{
    Result,
    transport::{path_segment, query_value},
};

/// A collection, or with a name one object of it. Every part is escaped when it becomes a route.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct ApiPath {
    api_version: String,
    plural: String,
    namespace: Option<String>,
    name: Option<String>,
    subresource: Option<String>,
    query: Vec<(&'static str, String)>,
}

/// The route of `v1` or `apps/v1`, without a leading slash.
pub fn group_route(api_version: &str) -> Result<String> {
    Ok(match api_version.split_once('/') {
        Some((group, version)) => format!("apis/{}/{}", path_segment(group)?, path_segment(version)?),
        None => format!("api/{}", path_segment(api_version)?),
    })
}

impl ApiPath {
    /// All the objects of a resource, such as `("apps/v1", "deployments")` or `("v1", "secrets")`.
    pub fn new(api_version: &str, plural: &str) -> Self {
        let (api_version, plural) = (api_version.to_owned(), plural.to_owned());
        Self { api_version, plural, namespace: None, name: None, subresource: None, query: Vec::new() }
    }

    /// Within this namespace; `None` for a cluster-wide kind.
    pub fn within<'a>(self, namespace: impl Into<Option<&'a str>>) -> Self {
        Self { namespace: namespace.into().map(str::to_owned), ..self }
    }

    /// The object of this name.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// A part of the object, such as `status` or `token`.
    pub fn subresource(self, subresource: &str) -> Self {
        Self { subresource: Some(subresource.to_owned()), ..self }
    }

    /// With a query parameter, such as `labelSelector`.
    pub fn query(mut self, key: &'static str, value: impl Into<String>) -> Self {
        self.query.push((key, value.into()));
        self
    }

    /// The collection that the object is in.
    pub fn collection(&self) -> Self {
        Self::new(&self.api_version, &self.plural).within(self.namespace())
    }

    /// The namespace, if it has one.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The object's name; `None` for a collection.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(super) fn route(&self) -> Result<String> {
        let namespace = self.namespace().into_iter().flat_map(|namespace| ["namespaces", namespace]);
        let mut route = format!("/{}", group_route(&self.api_version)?);
        for segment in namespace.chain([self.plural.as_str()]).chain(self.name()).chain(self.subresource.as_deref()) {
            route = format!("{route}/{}", path_segment(segment)?);
        }
        for (index, (key, value)) in self.query.iter().enumerate() {
            route = format!("{route}{}{key}={}", if index == 0 { '?' } else { '&' }, query_value(value));
        }
        Ok(route)
    }
}

/// As kubectl names it: `deployments/web in namespace "shop"`.
impl fmt::Display for ApiPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.plural)?;
        self.name.iter().chain(&self.subresource).try_for_each(|part| write!(out, "/{}", part.escape_debug()))?;
        self.namespace.iter().try_for_each(|namespace| write!(out, " in namespace {namespace:?}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_change_the_route() {
        let roles = ApiPath::new("rbac.authorization.k8s.io/v1", "roles").within("shop");
        assert_eq!(
            roles.clone().named("a:b?c#d").query("labelSelector", "x=y&z").route().unwrap(),
            "/apis/rbac.authorization.k8s.io/v1/namespaces/shop/roles/a%3Ab%3Fc%23d?labelSelector=x%3Dy%26z"
        );
        for name in ["", "..", "a/b"] {
            assert!(roles.clone().named(name).route().is_err(), "{name:?}");
        }
        assert!(ApiPath::new("apps/v1/..", "pods").route().is_err());
    }
}
