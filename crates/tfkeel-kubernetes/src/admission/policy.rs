//! A validating admission policy. Unlike the other types it has nested attributes, in which unset stays null.

use tfkeel_sdk::prelude::*;

use super::{API_VERSION, failure_policy, match_policy, rule};
use crate::{
    Client,
    shared::{reference, selector},
    typed::{Conduct, Kind},
};

const KIND: Kind = Kind::cluster_wide(API_VERSION, "ValidatingAdmissionPolicy", "validatingadmissionpolicies")
    .with_identity_version(0);

pub fn resource() -> Resource<Client> {
    let fields = Block::new([metadata(), one("spec", spec()).required().doc("What it checks.")]);
    KIND.resource("Checks requests with expressions in CEL.", fields.at_least_one_of(&["metadata"]), Policy)
}

fn one(name: &'static str, fields: Block) -> Field {
    object(name, fields).as_nested_type()
}

fn many(name: &'static str, fields: Block) -> Field {
    blocks(name, fields).as_nested_type()
}

fn metadata() -> Field {
    let usual = KIND.with([]).field("metadata").and_then(|field| Some(field.nested()?.block.clone()));
    let fields = usual.unwrap_or_default().map_fields(|field| match field.is_settable() {
        true => field,
        false => field
            .optional_computed()
            .local()
            .check(|_| Err("left out, since the cluster sets it".to_owned()))
            .exempt(Law::NothingIgnored, "The cluster sets it, and any other value is refused."),
    });
    let namespace = string("namespace").local().doc("Has no effect: a policy is in no namespace.");
    one("metadata", fields.and([namespace])).doc("The name, labels and annotations.")
}

fn condition() -> Field {
    string("expression").example("1 < 2").example("2 < 3").doc("The expression.")
}

fn text_expression(name: &'static str) -> Field {
    string(name).example("'one'").example("'two'")
}

fn spec() -> Block {
    let validation = Block::new([
        condition().required(),
        string("message").required().doc("What a refusal says."),
        text_expression("message_expression").doc("An expression that gives the message instead."),
        string("reason").example("Forbidden").example("Invalid").doc("The reason that a refusal gives."),
    ]);
    let annotation = Block::new([
        reference("key").required().doc("Its key."),
        text_expression("value_expression").required().doc("An expression that gives its value."),
    ]);
    let precondition = Block::new([reference("name").required().doc("Its name."), condition().required()]);
    let variable = Block::new([reference("name").needed().doc("Its name under `variables`."), condition().needed()]);
    let parameters = Block::new([
        string("api_version").required().example("example.test/v1").example("example.test/v2").doc("The API version."),
        string("kind").required().example("Widget").example("Gadget").doc("The kind."),
    ]);
    Block::new([
        one("match_constraints", constraints()).required().doc("The requests that it sees."),
        many("match_conditions", precondition).doc("What must hold of a request for it to be checked."),
        many("validations", validation).doc("What must hold of a request for it to pass."),
        many("audit_annotations", annotation).required().doc("What is added to the audit log."),
        many("variables", variable).doc("Values that the other expressions can use."),
        one("param_kind", parameters).doc("The kind of the objects that hold its parameters."),
        failure_policy().required(),
    ])
}

fn constraints() -> Block {
    let rule = rule()
        .and([string_list("resource_names").doc("The objects; all if unset.")])
        .adjust("scope", |scope| scope.read_by(|rule, held| unless_implied(rule.at("scope"), held.get("scope"), "*")));
    let objects = Block::new([labels("label_selector").inline().doc("Their labels.")]);
    Block::new([
        many("resource_rules", rule.clone()).needed().doc("The requests that match."),
        many("exclude_resource_rules", rule).doc("The requests that do not, even so."),
        labels("namespace_selector").doc("Only requests in these namespaces."),
        one("object_selector", objects).doc("Only requests for these objects."),
        match_policy()
            .read_by(|own, held| unless_implied(own.at("matchPolicy"), held.get("match_policy"), "Equivalent")),
    ])
}

fn labels(name: &'static str) -> Field {
    let values = string_list("values").needed().doc("What it is compared with. `Exists` and `DoesNotExist` take none.");
    let as_attribute = |requirements: Field| {
        requirements.map_block(|requirement| requirement.without(&["values"]).and([values])).as_nested_type()
    };
    one(name, selector::fields().adjust("match_expressions", as_attribute))
}

/// The server's default stays out of the state, where upstream would plan to remove it.
fn unless_implied(found: &Json, held: &Value, default: &str) -> Option<Json> {
    (found != default || !held.is_empty()).then(|| found.clone())
}

struct Policy;

impl Conduct for Policy {
    /// Upstream's schema lets these be set, so they are arguments that the engine neither sends nor reads.
    fn conceal(&self, call: &mut Call, policy: &mut Json) {
        let text = |path| policy.text(path).map(Value::from);
        let found = [
            ("metadata.generation", policy.at("metadata.generation").as_i64().map(Value::from)),
            ("metadata.resource_version", text("metadata.resourceVersion")),
            ("metadata.uid", text("metadata.uid")),
        ];
        for (attribute, value) in found {
            value.into_iter().for_each(|value| call.set(attribute, value));
        }
    }
}
