//! The rules of a work item type. They are stored, and never applied.

use serde_json::{Value, json};

use super::parts::{Parts, Type, patched};
use crate::devops::boards::fields;
use crate::devops::context::{Context, invalid, listing, one_of, required};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "76fe3432-d825-479d-a5f6-983bbb78b4f3",
    area: "processes",
    resource: "rules",
    template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/{resource}/{ruleId}",
    release: Release::Released(2),
    routes: &[
        Route::Organization("GET work/processes/{}/workItemTypes/{}/rules", list),
        Route::Organization("POST work/processes/{}/workItemTypes/{}/rules", create),
        Route::Organization("GET work/processes/{}/workItemTypes/{}/rules/{}", read),
        Route::Organization("PUT work/processes/{}/workItemTypes/{}/rules/{}", replace),
        Route::Organization("DELETE work/processes/{}/workItemTypes/{}/rules/{}", delete),
    ],
}];

const CONDITIONS: &[&str] = &[
    "when",
    "whenNot",
    "whenChanged",
    "whenNotChanged",
    "whenWas",
    "whenCurrentUserIsMemberOfGroup",
    "whenCurrentUserIsNotMemberOfGroup",
];

const ACTIONS: &[&str] = &[
    "makeRequired",
    "makeReadOnly",
    "setDefaultValue",
    "setDefaultFromClock",
    "setDefaultFromField",
    "copyValue",
    "copyFromClock",
    "copyFromCurrentUser",
    "copyFromField",
    "setValueToEmpty",
    "copyFromServerClock",
    "copyFromServerCurrentUser",
    "hideTargetField",
    "disallowValue",
];

fn rules(kind: &Type) -> Parts {
    kind.parts("Rule", "rules", Vec::new())
}

fn present(context: &Context, kind: &Type, mut rule: Value) -> Value {
    rule.set("url", kind.url(context, &format!("/rules/{}", rule.text("id"))));
    rule
}

fn list(context: &mut Context) -> Answer {
    let kind = Type::addressed(context)?;
    Ok(listing(rules(&kind).all(context).into_iter().map(|rule| present(context, &kind, rule))))
}

fn read(context: &mut Context) -> Answer {
    let kind = Type::addressed(context)?;
    Ok(Reply::ok(present(context, &kind, rules(&kind).get(context, context.argument(2))?)))
}

fn create(context: &mut Context) -> Answer {
    save(context, &Type::editable(context)?, &generate::guid())
}

fn replace(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    save(context, &kind, rules(&kind).get(context, context.argument(2))?.text("id"))
}

fn delete(context: &mut Context) -> Answer {
    let rules = rules(&Type::editable(context)?);
    Ok(rules.remove(context, &rules.get(context, context.argument(2))?))
}

fn save(context: &mut Context, kind: &Type, id: &str) -> Answer {
    let new = json!({"id": id, "customizationType": "custom", "isDisabled": false});
    let mut rule = patched(context, new, &["name", "conditions", "actions", "isDisabled"])?;
    let clauses =
        [("conditions", "conditionType", CONDITIONS, "field"), ("actions", "actionType", ACTIONS, "targetField")];
    for (list, key, allowed, field) in clauses {
        if rule.items(list).is_empty() {
            return Err(invalid(format!("A rule needs {list}.")));
        }
        for clause in rule.items_mut(list) {
            clause.set(key, required(clause, key)?.trim_start_matches('$').to_owned());
            one_of(clause, key, allowed)?;
            if clause.has(field) && context.settings.check_references {
                fields::find(context, clause.text(field)).map_err(|refusal| invalid(refusal.message))?;
            }
            clause.fill(json!({field: null, "value": null}));
        }
    }
    rules(kind).save(context, &rule);
    Ok(Reply::ok(present(context, kind, rule)))
}
