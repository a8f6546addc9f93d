//! `azuredevops_check_business_hours`.

use std::sync::LazyLock;

use tfkeel_sdk::prelude::*;

use super::check::{self, DAY};
use crate::{Client, build::TIME_ZONES};

const TASK: [&str; 3] = ["445fde2f-6c39-441c-807f-8a59ff2e075f", "evaluateBusinessHours", "0.0.1"];
const DAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const DAYS_AT: &str = "settings.inputs.businessDays";

static ZONES: LazyLock<Vec<&str>> = LazyLock::new(|| TIME_ZONES.iter().map(|(_, id)| *id).collect());

pub(super) fn resource() -> Resource<Client> {
    let time = |name| {
        let pattern = "^([01][0-9]|2[0-3]):[0-5][0-9]$";
        string(name).required().matches(pattern, "a time from 00:00 to 23:59").example("08:00").example("17:30")
    };
    let day = |name| boolean(name).default(false).written_by(write_days).doc("Whether runs pass on this day.");
    let inputs = [
        time("start_time").doc("When the hours begin."),
        time("end_time").doc("When they end."),
        string("time_zone").required().one_of(&ZONES).doc("The time zone, by its ID in Windows."),
    ];
    let fields = Block::new(under("settings.inputs", inputs)).and([
        day("monday").read_by(|check, _| has_day(check, "Monday")),
        day("tuesday").read_by(|check, _| has_day(check, "Tuesday")),
        day("wednesday").read_by(|check, _| has_day(check, "Wednesday")),
        day("thursday").read_by(|check, _| has_day(check, "Thursday")),
        day("friday").read_by(|check, _| has_day(check, "Friday")),
        day("saturday").read_by(|check, _| has_day(check, "Saturday")),
        day("sunday").read_by(|check, _| has_day(check, "Sunday")),
        check::display_name(),
        check::timeout(DAY, i32::MAX.into()),
    ]);
    check::task("Makes runs wait for certain hours.", TASK, fields)
}

fn write_days(writing: Writing<'_>, check: &mut Json) -> Result<(), String> {
    let days: Vec<_> = DAYS.into_iter().filter(|day| writing.siblings.flag(&day.to_lowercase())).collect();
    check.put(DAYS_AT, days.join(", "));
    Ok(())
}

fn has_day(check: &Json, day: &str) -> Option<Json> {
    Some(check.text(DAYS_AT)?.split(',').any(|listed| listed.trim().eq_ignore_ascii_case(day)).into())
}
