//! The times at which a pipeline runs.

use std::sync::LazyLock;

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{time_zones::TIME_ZONES, triggers::branch_filter};

const TRIGGER: &str = "triggers[triggerType=schedule]";
/// In the order of their bits.
const DAYS: &[&str] = &["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

static ZONE_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| TIME_ZONES.iter().map(|(name, _)| *name).collect());

pub(super) fn field() -> Field {
    let schedule = Block::new([
        string_list("days_to_build")
            .required()
            .one_of(DAYS)
            .unordered()
            .sent_as(Codec::new(|days| Ok(bits(days.items("").iter().filter_map(Json::as_str)).into()), days))
            .doc("The days of the week."),
        integer("start_hours").default(0).between(0, 23).doc("The hour."),
        integer("start_minutes").default(0).between(0, 59).doc("The minute."),
        string("time_zone")
            .default("(UTC) Coordinated Universal Time")
            .one_of(&ZONE_NAMES)
            .at("timeZoneId")
            .sent_as(codec::renamed(TIME_ZONES))
            .doc("The time zone."),
        boolean("schedule_only_with_changes")
            .default(true)
            .absent_means(false)
            .doc("Whether a run is skipped if nothing has changed."),
        branch_filter(),
        string("schedule_job_id").computed().doc("The job that starts the runs."),
    ]);
    blocks("schedules", schedule).at(format!("{TRIGGER}.schedules")).doc("Runs it at a set time.")
}

pub(super) fn drop_empty_trigger(definition: &mut Json) {
    if definition.at(TRIGGER).items("schedules").is_empty() {
        definition.take_at(TRIGGER);
    }
}

/// Takes our names for days, and the service's: `monday`, or `all`.
fn bits<'a>(names: impl Iterator<Item = &'a str>) -> i64 {
    let names: Vec<String> = names.map(|name| name.trim().to_lowercase()).collect();
    let is_named = |day: &str| names.iter().any(|name| name == "all" || name.starts_with(&day.to_lowercase()));
    DAYS.iter().zip(0..).filter(|(day, _)| is_named(day)).map(|(_, bit)| 1 << bit).sum()
}

/// The service answers with names where it has them, and otherwise with the number.
fn days(sent: &Json) -> Option<Json> {
    let flags =
        sent.as_i64().or_else(|| sent.as_str().map(|text| text.parse().unwrap_or_else(|_| bits(text.split(',')))))?;
    Some(DAYS.iter().zip(0..).filter(|(_, bit)| flags & (1 << bit) != 0).map(|(day, _)| *day).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_read_in_each_of_the_services_forms() {
        assert_eq!(bits(["Sun", "Mon", "Mon"].into_iter()), 65);
        for sent in [json!(65), json!("65"), json!("monday, sunday")] {
            assert_eq!(days(&sent), Some(json!(["Mon", "Sun"])));
        }
        assert_eq!(days(&json!("all")), Some(json!(DAYS)));
        assert_eq!(days(&json!("none")), Some(json!([])));
        assert_eq!(days(&json!({})), None);
    }
}
