//! The states of a work item type. An inherited one can only be hidden.

use serde_json::{Value, json};

use super::parts::{Type, check_color, patched};
use crate::devops::context::{Context, invalid, listing, one_of, required};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[Location {
    id: "31015d57-2dff-4a46-adb3-2fb4ee3dcec9",
    area: "processes",
    resource: "states",
    template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/{resource}/{stateId}",
    release: Release::Released(1),
    routes: &[
        Route::Organization("GET work/processes/{}/workItemTypes/{}/states", list),
        Route::Organization("POST work/processes/{}/workItemTypes/{}/states", create),
        Route::Organization("GET work/processes/{}/workItemTypes/{}/states/{}", read),
        Route::Organization("PATCH work/processes/{}/workItemTypes/{}/states/{}", update),
        Route::Organization("PUT work/processes/{}/workItemTypes/{}/states/{}", hide),
        Route::Organization("DELETE work/processes/{}/workItemTypes/{}/states/{}", delete),
    ],
}];

fn present(context: &Context, kind: &Type, mut state: Value) -> Value {
    state.set("url", kind.url(context, &format!("/states/{}", state.text("id"))));
    state
}

fn list(context: &mut Context) -> Answer {
    let kind = Type::addressed(context)?;
    Ok(listing(kind.states(context).into_iter().map(|state| present(context, &kind, state))))
}

fn read(context: &mut Context) -> Answer {
    let kind = Type::addressed(context)?;
    Ok(Reply::ok(present(context, &kind, kind.state_parts().get(context, context.argument(2))?)))
}

fn create(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let new = json!({"id": generate::guid(), "customizationType": "custom", "order": kind.states(context).len() + 1});
    save(context, &kind, patched(context, new, &["name", "color", "stateCategory", "order"])?)
}

fn update(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let state = kind.state_parts().get(context, context.argument(2))?;
    if kind.state_parts().is_built_in(&state) {
        return Err(invalid("An inherited state cannot be changed."));
    }
    save(context, &kind, patched(context, state, &["color", "stateCategory", "order"])?)
}

fn hide(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let mut state = kind.state_parts().get(context, context.argument(2))?;
    if !kind.state_parts().is_built_in(&state) || !context.call.json_object()?.flag("hidden") {
        return Err(invalid("This only hides, and only an inherited state."));
    }
    state.merge(json!({"hidden": true, "customizationType": "inherited"}));
    save(context, &kind, state)
}

fn delete(context: &mut Context) -> Answer {
    let states = Type::editable(context)?.state_parts();
    Ok(states.remove(context, &states.get(context, context.argument(2))?))
}

fn save(context: &mut Context, kind: &Type, mut state: Value) -> Answer {
    required(&state, "name").and(required(&state, "stateCategory"))?;
    one_of(&mut state, "stateCategory", &["Proposed", "InProgress", "Resolved", "Completed", "Removed"])?;
    check_color(&state)?;
    kind.state_parts().ensure_unique(context, &state, &["name"])?;
    kind.state_parts().save(context, &state);
    Ok(Reply::ok(present(context, kind, state)))
}
