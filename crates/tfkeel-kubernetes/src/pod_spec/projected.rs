//! A projected volume. One `sources` block may hold several sources, while the API has one in each element.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::files;
use crate::shared::section;

/// The kinds of source in the order in which they are sent: our name, the API's, and whether a block takes several.
const KINDS: [(&str, &str, bool); 4] = [
    ("secret", "secret", true),
    ("config_map", "configMap", true),
    ("downward_api", "downwardAPI", false),
    ("service_account_token", "serviceAccountToken", false),
];

pub fn declare() -> Block {
    let token = Block::new([
        files::path().required(),
        string("audience").doc("Who the token is meant for, if not the API server."),
        integer("expiration_seconds").default(3600).between(600, 1 << 32).doc("How long each token is valid."),
    ]);
    let sources = Block::new([
        blocks("secret", files::keys("name")).key(&["name"]).doc("The keys of a secret."),
        blocks("config_map", files::keys("name")).key(&["name"]).doc("The keys of a config map."),
        section("downward_api", files::facts()).at("downwardAPI").doc("Facts about the pod."),
        section("service_account_token", token).doc("A token of the pod's service account."),
    ]);
    Block::new([
        files::default_mode(),
        blocks("sources", sources)
            .required()
            .sent_as(Codec::new(|groups| Ok(one_by_one(&groups)), |sent| Some(sent.clone())))
            .read_by(grouped_as_held)
            .compared_as(in_blocks_of_one)
            .doc("What the directory holds."),
    ])
}

/// Each source in a block of its own, as upstream's state and an import have them.
fn in_blocks_of_one(groups: &Value) -> Value {
    let mut blocks = Vec::new();
    for (group, (name, ..)) in groups.items().iter().flat_map(|group| KINDS.map(|kind| (group, kind))) {
        if group.is_unknown() || group.get(name).is_unknown() {
            return Value::Unknown;
        }
        let alone = |source: &Value| Value::object([(name, Value::List(vec![source.clone()]))]);
        blocks.extend(group.get(name).items().iter().map(alone));
    }
    Value::List(blocks)
}

fn one_by_one(groups: &Json) -> Json {
    let mut sources = Vec::new();
    for group in groups.items("") {
        let mut rest = group.clone();
        for (_, kind, _) in KINDS {
            match rest.take_at(kind) {
                Json::Null => {}
                Json::Array(several) => sources.extend(several.iter().map(|source| json!({kind: source}))),
                source => sources.push(json!({kind: source})),
            }
        }
        // A kind that the schema lacks stays as it is.
        sources.extend(rest.as_object().is_some_and(|rest| !rest.is_empty()).then_some(rest));
    }
    sources.into()
}

/// The sources in the blocks that the state has, as far as they fit, and each of the others in a block of its own.
fn grouped_as_held(projected: &Json, held: &Value) -> Option<Json> {
    let mut sources = projected.items("sources").iter().peekable();
    let mut groups = Vec::new();
    for block in held.get("sources").items() {
        let mut group = json!({});
        for (name, kind, takes_several) in KINDS {
            let fitting = std::iter::from_fn(|| sources.next_if(|source| !source.at(kind).is_null()));
            let mut taken =
                fitting.take(block.get(name).items().len()).map(|source| source.at(kind).clone()).peekable();
            if let Some(first) = taken.peek().cloned() {
                group.put(kind, if takes_several { taken.collect() } else { first });
            }
        }
        groups.push(group);
    }
    groups.extend(sources.map(|source| {
        let mut group = source.clone();
        for (_, kind, _) in KINDS.iter().filter(|(.., takes_several)| *takes_several) {
            group.at_mut(kind).into_iter().for_each(|one| *one = json!([one.take()]));
        }
        group
    }));
    Some(groups.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_return_to_their_blocks() {
        let groups =
            json!([{"secret": [{"name": "a"}, {"name": "b"}], "downwardAPI": {}}, {}, {"secret": [{"name": "c"}]}]);
        let sent = one_by_one(&groups);
        let expected = json!([{"secret": {"name": "a"}}, {"secret": {"name": "b"}}, {"downwardAPI": {}}, {"secret": {"name": "c"}}]);
        assert_eq!(sent, expected);
        let held = json!({"sources": [{"secret": [{}, {}], "downward_api": [{}]}, {}, {"secret": [{}]}]});
        assert_eq!(grouped_as_held(&json!({"sources": sent}), &Value::from_json(&held)), Some(groups));
    }

    #[test]
    fn sources_that_the_state_lacks_stand_alone_and_survive() {
        let sent = json!([{"configMap": {"name": "a"}}, {"clusterTrustBundle": {"path": "ca"}}]);
        let groups = grouped_as_held(&json!({"sources": sent}), &Value::Null).unwrap();
        assert_eq!(groups, json!([{"configMap": [{"name": "a"}]}, {"clusterTrustBundle": {"path": "ca"}}]));
        assert_eq!(one_by_one(&groups), sent);
    }
}
