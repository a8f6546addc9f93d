//! The path of a request to a resource provider, taken apart.

/// `SCOPE/providers/NAMESPACE/REST`, split at the last `providers`.
pub(super) struct Target<'a> {
    /// What the resource lives in: nothing, a subscription, a group or another resource.
    pub scope: &'a [String],
    pub namespace: &'a str,
    /// Types and names in turn, perhaps with a collection or an action at the end.
    pub rest: &'a [String],
}

impl<'a> Target<'a> {
    pub fn parse(segments: &'a [String]) -> Option<Self> {
        // Names are at odd positions, so a resource that is called `providers` is not mistaken.
        let mut words = segments.iter().enumerate().step_by(2);
        let (position, _) = words.rfind(|(_, word)| word.eq_ignore_ascii_case("providers"))?;
        match segments.split_at_checked(position)? {
            (_, [_, _, action]) if action == "register" || action == "unregister" => None,
            (scope, [_, namespace, rest @ ..]) if !rest.is_empty() => Some(Self { scope, namespace, rest }),
            _ => None,
        }
    }

    /// The type that the first `depth` type words name, such as `Microsoft.Network/virtualNetworks`.
    pub fn type_name(&self, depth: usize) -> String {
        self.rest.iter().step_by(2).take(depth).fold(self.namespace.to_owned(), |name, word| format!("{name}/{word}"))
    }

    pub fn scope_id(&self) -> String {
        join(self.scope)
    }

    /// The ID of the resource that the first `depth` types and names lead to.
    pub fn id(&self, depth: usize) -> String {
        format!("{}/providers/{}{}", self.scope_id(), self.namespace, join(self.rest.iter().take(depth * 2)))
    }

    pub fn group(&self) -> Option<&'a str> {
        match self.scope {
            [_, _, word, name, ..] if word.eq_ignore_ascii_case("resourceGroups") => Some(name),
            _ => None,
        }
    }

    pub fn word(&self, position: usize) -> &'a str {
        self.rest.get(position).map(String::as_str).unwrap_or_default()
    }
}

fn join<'a>(segments: impl IntoIterator<Item = &'a String>) -> String {
    segments.into_iter().flat_map(|segment| ["/", segment]).collect()
}

/// The last segment of an ID.
pub(super) fn name_of(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or_default()
}

/// The name of the group that an ID is in.
pub(super) fn group_of(id: &str) -> &str {
    id.split('/').nth(4).unwrap_or_default()
}

/// The ID of a child resource's parent.
pub(super) fn parent_of(id: &str) -> &str {
    id.rsplitn(3, '/').last().unwrap_or_default()
}

/// Whether `id` is `ancestor`, or is below it.
pub(super) fn is_within(id: &str, ancestor: &str) -> bool {
    format!("{}/", id.to_lowercase()).starts_with(&format!("{}/", ancestor.to_lowercase()))
}
