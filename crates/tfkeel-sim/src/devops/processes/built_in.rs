//! What every organization starts with: a sample of the real processes' types, states, fields and forms.

use serde_json::{Value, json};

use crate::devops::people::subjects::derived;
use crate::json::Json;

pub(super) const AGILE: &str = "adcc42ab-9882-485e-a3ed-7678f01f66bc";
const BASIC: &str = "b8a3a935-7e91-48b8-a94c-606d37c3e9f2";
const CMMI: &str = "27450541-8e31-4150-9947-dc59f998fc01";
const SCRUM: &str = "6b724908-ef14-45cf-84f8-768b5384da45";

pub(super) const PROCESSES: [(&str, &str); 4] = [(AGILE, "Agile"), (BASIC, "Basic"), (CMMI, "CMMI"), (SCRUM, "Scrum")];
pub(super) const SECTIONS: [&str; 4] = ["Section1", "Section2", "Section3", "Section4"];

type Names = &'static [&'static str];

/// A process, some of its types, and their states.
const TYPES: [(&str, Names, Names); 10] = [
    (AGILE, &["Bug"], &["New", "Active", "Resolved", "Closed"]),
    (AGILE, &["Epic", "Feature", "User Story"], &["New", "Active", "Resolved", "Closed", "Removed"]),
    (AGILE, &["Issue"], &["Active", "Closed"]),
    (AGILE, &["Task"], &["New", "Active", "Closed", "Removed"]),
    (BASIC, &["Epic", "Issue", "Task"], &["To Do", "Doing", "Done"]),
    (CMMI, &["Bug", "Epic", "Feature", "Issue", "Requirement", "Task"], &["Proposed", "Active", "Resolved", "Closed"]),
    (SCRUM, &["Bug", "Product Backlog Item"], &["New", "Approved", "Committed", "Done", "Removed"]),
    (SCRUM, &["Epic", "Feature"], &["New", "In Progress", "Done", "Removed"]),
    (SCRUM, &["Impediment"], &["Open", "Closed"]),
    (SCRUM, &["Task"], &["To Do", "In Progress", "Done", "Removed"]),
];

fn reference_name(name: &str) -> String {
    format!("Microsoft.VSTS.WorkItemTypes.{}", name.replace(' ', ""))
}

pub(super) fn types(process: &str) -> impl Iterator<Item = Value> {
    TYPES.into_iter().filter(move |row| row.0 == process).flat_map(|row| row.1).map(|name| {
        json!({
            "referenceName": reference_name(name), "name": name, "description": "", "customization": "system",
            "color": "009CCC", "icon": "icon_clipboard", "isDisabled": false, "inherits": null,
        })
    })
}

/// The states of a built-in type; none for any other.
pub(super) fn states(process: &str, reference: &str) -> Vec<Value> {
    let is_wanted = |name: &&str| reference_name(name).eq_ignore_ascii_case(reference);
    let names = TYPES.into_iter().find(|row| row.0 == process && row.1.iter().any(is_wanted)).map(|row| row.2);
    let of = |(name, order): (&&str, u8)| state(derived(process, order.into()), name, order, "system");
    names.unwrap_or_default().iter().zip(1..).map(of).collect()
}

pub(super) fn state(id: String, name: &str, order: u8, customization: &str) -> Value {
    let (category, color) = match name {
        "Active" | "Committed" | "Doing" | "In Progress" | "Open" => ("InProgress", "007acc"),
        "Resolved" => ("Resolved", "ff9d00"),
        "Closed" | "Done" => ("Completed", "339933"),
        "Removed" => ("Removed", "ffffff"),
        _ => ("Proposed", "b2b2b2"),
    };
    json!({
        "id": id, "name": name, "color": color, "stateCategory": category, "order": order,
        "customizationType": customization,
    })
}

pub(super) fn fields() -> Vec<Value> {
    let field = |id| json!({"id": id, "customization": "system"});
    ["System.Title", "System.State", "System.Description", "System.AreaPath", "System.IterationPath"].map(field).into()
}

/// The pages of a form. The IDs of its nodes start with `prefix`.
pub(super) fn pages(prefix: &str) -> Vec<Value> {
    let page = |(label, kind): (&str, &str)| {
        json!({
            "id": format!("{prefix}.{label}"), "label": label, "pageType": kind, "locked": kind != "custom",
            "inherited": true, "visible": true, "isContribution": false,
        })
    };
    [("Details", "custom"), ("History", "history"), ("Links", "links"), ("Attachments", "attachments")].map(page).into()
}

pub(super) fn groups(prefix: &str) -> Vec<Value> {
    let group = |(label, section): (&str, &str)| {
        json!({
            "id": format!("{prefix}.Details.{label}"), "page": format!("{prefix}.Details"), "section": section,
            "label": label, "inherited": true, "visible": true, "isContribution": false,
        })
    };
    [("Description", "Section1"), ("Related Work", "Section3")].map(group).into()
}

/// The controls of the group with this ID.
pub(super) fn controls(group: &str) -> Vec<Value> {
    let mut control = match group.rsplit_once(".Details.") {
        Some((_, "Description")) => control(("System.Description", "Description", "HtmlFieldControl")),
        Some((_, "Related Work")) => control(("Related Work", "", "LinksControl")),
        _ => return Vec::new(),
    };
    control.set("inherited", true);
    vec![control]
}

/// The controls in the head of a form that can be customized.
pub(super) fn system_controls() -> Vec<Value> {
    let head = [
        ("System.AreaPath", "Area", "WorkItemClassificationControl"),
        ("System.IterationPath", "Iteration", "WorkItemClassificationControl"),
        ("System.Reason", "Reason", "FieldControl"),
    ];
    head.map(control).into()
}

fn control((id, label, kind): (&str, &str, &str)) -> Value {
    json!({"id": id, "label": label, "controlType": kind, "readOnly": false, "visible": true, "isContribution": false})
}
