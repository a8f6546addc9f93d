//! The form of a work item type: pages, each with four sections, which hold groups.

use serde_json::{Value, json};

use super::parts::{Parts, Type, patched_node};
use super::{built_in, controls};
use crate::devops::context::{Context, invalid, required};
use crate::devops::route::{Location, Release, Route};
use crate::generate;
use crate::json::Json;
use crate::reply::{Answer, Refusal, Reply};

pub(in crate::devops) const LOCATIONS: &[Location] = &[
    Location {
        id: "fa8646eb-43cd-4b71-9564-40106fd63e40",
        area: "processes",
        resource: "layout",
        template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/{resource}",
        release: Release::Released(1),
        routes: &[Route::Organization("GET work/processes/{}/workItemTypes/{}/layout", read)],
    },
    Location {
        id: "1cc7b29f-6697-4d9d-b0a1-2650d3e1d584",
        area: "processes",
        resource: "Pages",
        template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/layout/{resource}/{pageId}",
        release: Release::Released(1),
        routes: &[
            Route::Organization("POST work/processes/{}/workItemTypes/{}/layout/pages", add_page),
            Route::Organization("PATCH work/processes/{}/workItemTypes/{}/layout/pages", update_page),
            Route::Organization("DELETE work/processes/{}/workItemTypes/{}/layout/pages/{}", remove_page),
        ],
    },
    Location {
        id: "766e44e1-36a8-41d7-9050-c343ff02f7a5",
        area: "processes",
        resource: "Groups",
        template: "_apis/work/{area}/{processId}/workItemTypes/{witRefName}/layout/pages/{pageId}/sections/{sectionId}\
                   /{resource}/{groupId}",
        release: Release::Released(1),
        routes: &[
            Route::Organization(
                "POST work/processes/{}/workItemTypes/{}/layout/pages/{}/sections/{}/groups",
                add_group,
            ),
            Route::Organization(
                "PATCH work/processes/{}/workItemTypes/{}/layout/pages/{}/sections/{}/groups/{}",
                update_group,
            ),
            Route::Organization(
                "PUT work/processes/{}/workItemTypes/{}/layout/pages/{}/sections/{}/groups/{}",
                update_group,
            ),
            Route::Organization(
                "DELETE work/processes/{}/workItemTypes/{}/layout/pages/{}/sections/{}/groups/{}",
                remove_group,
            ),
        ],
    },
];

const SETTABLE: &[&str] = &["label", "order", "visible"];

fn pages(kind: &Type) -> Parts {
    kind.parts("Page", "pages", built_in::pages(kind.body.text("referenceName")))
}

pub(super) fn groups(kind: &Type) -> Parts {
    kind.parts("Group", "groups", built_in::groups(kind.body.text("referenceName")))
}

pub(super) fn of(context: &Context, kind: &Type) -> Value {
    let pages: Value = pages(kind).all(context).into_iter().map(|page| present_page(context, kind, page)).collect();
    json!({"pages": pages, "systemControls": controls::in_head(kind).all(context), "extensions": []})
}

fn groups_in(context: &Context, kind: &Type, page: &str, section: &str) -> Vec<Value> {
    let is_there = |group: &Value| group.is("page", page) && group.is("section", section);
    groups(kind).all(context).into_iter().filter(is_there).collect()
}

fn present_page(context: &Context, kind: &Type, mut page: Value) -> Value {
    let section = |id| {
        let groups = groups_in(context, kind, page.text("id"), id).into_iter();
        json!({"id": id, "groups": Value::from_iter(groups.map(|group| present_group(context, kind, group)))})
    };
    page.set("sections", Vec::from(built_in::SECTIONS.map(section)));
    page
}

fn present_group(context: &Context, kind: &Type, mut group: Value) -> Value {
    group.set("controls", controls::in_group(kind, &group).all(context));
    group.merge(json!({"page": null, "section": null}));
    group
}

fn read(context: &mut Context) -> Answer {
    Ok(Reply::ok(of(context, &Type::addressed(context)?)))
}

fn unlocked_page(context: &Context, kind: &Type, id: &str) -> Result<Value, Refusal> {
    Some(pages(kind).get(context, id)?)
        .filter(|page| !page.flag("locked"))
        .ok_or_else(|| invalid("The page is locked."))
}

fn add_page(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let order = pages(&kind).all(context).len();
    save_page(context, &kind, json!({"id": generate::guid(), "pageType": "custom", "locked": false, "order": order}))
}

fn update_page(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    save_page(context, &kind, unlocked_page(context, &kind, required(&context.call.json_object()?, "id")?)?)
}

fn save_page(context: &mut Context, kind: &Type, earlier: Value) -> Answer {
    let page = patched_node(context, earlier, SETTABLE)?;
    required(&page, "label")?;
    pages(kind).ensure_unique(context, &page, &["label"])?;
    pages(kind).save(context, &page);
    Ok(Reply::ok(present_page(context, kind, page)))
}

fn remove_page(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let (page, groups) = (unlocked_page(context, &kind, context.argument(2))?, groups(&kind));
    for group in groups.all(context).iter().filter(|group| group.is("page", page.text("id")) && !page.flag("inherited"))
    {
        groups.remove(context, group);
    }
    Ok(pages(&kind).remove(context, &page))
}

/// The page and section that the route names, as a group holds them.
fn place(context: &Context, kind: &Type) -> Result<Value, Refusal> {
    let page = unlocked_page(context, kind, context.argument(2))?;
    let section = built_in::SECTIONS.into_iter().find(|id| id.eq_ignore_ascii_case(context.argument(3)));
    let missing = || Refusal::new(404, "ProcessSectionNotFoundException", "There is no such section.");
    Ok(json!({"page": page.text("id"), "section": section.ok_or_else(missing)?}))
}

/// The group that the route names, which must be where the request says that it is now.
fn addressed_group(context: &Context, kind: &Type) -> Result<Value, Refusal> {
    let given = |name, position| context.call.parameter(name).unwrap_or(context.argument(position));
    let there = groups_in(context, kind, given("removeFromPageId", 2), given("removeFromSectionId", 3));
    let missing = || Refusal::new(404, "ProcessGroupNotFoundException", "The section has no such group.");
    there.into_iter().find(|group| group.is("id", context.argument(4))).ok_or_else(missing)
}

fn add_group(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let body = context.call.json_object()?;
    let new = body.items("controls").iter().zip(0..).map(|(control, order)| controls::new(context, control, order));
    let new = new.collect::<Result<Vec<_>, _>>()?;
    let group = save_group(context, &kind, json!({"id": generate::guid()}))?;
    new.iter().for_each(|control| controls::in_group(&kind, &group).save(context, control));
    Ok(Reply::ok(present_group(context, &kind, group)))
}

fn update_group(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    let mut earlier = addressed_group(context, &kind)?;
    if context.call.method == "PUT" {
        earlier.unset("order");
    }
    let group = save_group(context, &kind, earlier)?;
    Ok(Reply::ok(present_group(context, &kind, group)))
}

fn save_group(context: &mut Context, kind: &Type, earlier: Value) -> Result<Value, Refusal> {
    let mut group = patched_node(context, earlier, SETTABLE)?;
    required(&group, "label")?;
    group.merge(place(context, kind)?);
    group.set_default("order", groups_in(context, kind, group.text("page"), group.text("section")).len());
    groups(kind).save(context, &group);
    Ok(group)
}

fn remove_group(context: &mut Context) -> Answer {
    let kind = Type::editable(context)?;
    Ok(groups(&kind).remove(context, &addressed_group(context, &kind)?))
}
