//! A resource's fields as a data source has them.

use super::{Absent, Block, Field, Replace};

impl Field {
    /// Read as it is for a resource, but computed throughout, and with no ties to other fields.
    pub fn reported(self) -> Self {
        let untied = self.with(|spec| {
            if let (Absent::ByPresence | Absent::Nothing, Some(default)) = (&spec.absent, spec.default.take()) {
                spec.absent = Absent::Means(default);
            }
            (spec.replace, spec.stands_for, spec.local, spec.formerly_default) = (Replace::Never, None, false, None);
            (spec.cleared_when_removed, spec.needed) = (false, false);
            spec.relations.clear();
            spec.follows.clear();
            spec.examples.clear();
            spec.tried_with.clear();
            spec.exemptions.clear();
        });
        untied.computed().map_block(|block| block.holding(block.fields.iter().cloned().map(Self::reported)))
    }
}

impl Block {
    /// The fields at these dotted paths, [reported](Field::reported). A path that ends at a block takes all of it.
    pub fn reported(&self, paths: &[&str]) -> Self {
        debug_assert!(paths.iter().all(|path| self.field(path).is_some()), "no field at one of {paths:?}");
        self.holding(self.fields.iter().filter_map(|field| {
            let inner: Vec<&str> =
                paths.iter().filter_map(|path| path.strip_prefix(field.name)?.strip_prefix('.')).collect();
            match paths.contains(&field.name) {
                true => Some(field.clone().reported()),
                false if inner.is_empty() => None,
                false => Some(field.clone().map_block(|block| block.reported(&inner)).reported()),
            }
        }))
    }

    /// A block of `fields` that a reply shows in the same way as this one.
    fn holding(&self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.marker.iter().fold(Self::new(fields), |block, (path, value)| block.marked_by(path, value.clone()))
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        Block, Value,
        declare::{block, string},
        engine::read::Reading,
        json,
    };

    #[test]
    fn chosen_fields_are_read_as_for_the_resource() {
        let login = Block::new([string("user").required().at("id"), string("password").sensitive()]);
        let resource = Block::new([
            string("tier").default("Free"),
            string("other"),
            block("login", login.clone()).switched_by("enabled"),
            block("spare", login).switched_by("enabled"),
        ]);
        let source = resource.reported(&["tier", "login.user", "spare"]);
        assert!(!source.fields.iter().any(|field| field.any(&|inner| inner.is_settable())));

        let reply = json!({"login": {"enabled": true, "id": "u", "password": "p"}, "spare": {"enabled": false}});
        let read = Reading::default().block(&source, &reply, &Value::Null);
        assert_eq!(read.to_json(), json!({"tier": "Free", "login": [{"user": "u"}], "spare": []}));
    }
}
