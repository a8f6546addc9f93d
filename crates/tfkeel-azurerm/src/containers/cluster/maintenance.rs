//! When Azure may work on a cluster. Each window is an object of its own.

use tfkeel_sdk::prelude::*;

use crate::arm::Child;

const WEEKLY: &str = "weeklyWindow";
const UPGRADES: &str = "upgradeWindow";
const NODE_IMAGES: &str = "nodeImageWindow";

pub const WINDOWS: &[Child] = &[
    Child::new(WEEKLY, "maintenanceConfigurations/default"),
    Child::new(UPGRADES, "maintenanceConfigurations/aksManagedAutoUpgradeSchedule"),
    Child::new(NODE_IMAGES, "maintenanceConfigurations/aksManagedNodeOSUpgradeSchedule"),
];

const DAYS: &[&str] = &["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const FREQUENCIES: &[&str] = &["Weekly", "Daily", "AbsoluteMonthly", "RelativeMonthly"];

/// A frequency, its key in a schedule, and where the arguments that it uses go under that key.
type Schedule = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const SCHEDULES: [Schedule; 4] = [
    ("Daily", "daily", &[("interval", "intervalDays")]),
    ("Weekly", "weekly", &[("interval", "intervalWeeks"), ("day_of_week", "dayOfWeek")]),
    ("AbsoluteMonthly", "absoluteMonthly", &[("interval", "intervalMonths"), ("day_of_month", "dayOfMonth")]),
    (
        "RelativeMonthly",
        "relativeMonthly",
        &[("interval", "intervalMonths"), ("day_of_week", "dayOfWeek"), ("week_index", "weekIndex")],
    ),
];

/// A time of which Azure keeps only the date.
static DAY: Format = format::TIMESTAMP.same_if(|a, b| date(a) == date(b));

pub fn fields() -> [Field; 3] {
    let scheduled = |name| block(name, scheduled_window()).sent_as(codec::wrapped("properties.maintenanceWindow"));
    [
        block("maintenance_window", weekly_window())
            .at(WEEKLY)
            .sent_as(codec::wrapped("properties"))
            .doc("When Azure may roll out its own releases."),
        scheduled("maintenance_window_auto_upgrade").at(UPGRADES).doc("When Kubernetes may be upgraded automatically."),
        scheduled("maintenance_window_node_os").at(NODE_IMAGES).doc("When the nodes' system may be upgraded."),
    ]
}

/// Azure refuses a start date that has passed, so a window that changes leaves out the one that it has.
pub fn leave_out_kept_dates(live: &Json, wanted: &mut Json) {
    for window in [UPGRADES, NODE_IMAGES] {
        let start = format!("{window}.properties.maintenanceWindow.startDate");
        if wanted.at(window) != live.at(window) && wanted.at(&start) == live.at(&start) {
            wanted.take_at(&start);
        }
    }
}

fn span(time: fn(&'static str) -> Field) -> Block {
    Block::new([time("start").required().doc("When it starts."), time("end").required().doc("When it ends.")])
}

fn weekly_window() -> Block {
    let slot = Block::new([
        string("day").required().one_of(DAYS).doc("The day."),
        integer_set("hours").at("hourSlots").required().at_least(1).between(0, 23).doc("Its hours, in UTC."),
    ]);
    Block::new([
        block_set("allowed", slot).at("timeInWeek").always_sent().doc("Hours in which work is allowed."),
        block_set("not_allowed", span(|name| string(name).format(&format::TIMESTAMP)))
            .at("notAllowedTime")
            .always_sent()
            .doc("A period in which it is not."),
    ])
    .at_least_one_of(&["allowed", "not_allowed"])
}

fn scheduled_window() -> Block {
    let schedule = [
        string("frequency")
            .required()
            .one_of(FREQUENCIES)
            .read_by(|window, _| Some(schedule_of(window)?.0.into()))
            .doc("The kind of schedule."),
        integer("interval")
            .required()
            .read_by(|window, prior| read_schedule("interval", window, prior))
            .example(1)
            .example(2)
            .doc("The days, weeks or months from one window to the next."),
        string("day_of_week")
            .one_of(DAYS)
            .required_when("frequency", &["Weekly", "RelativeMonthly"])
            .read_by(|window, prior| read_schedule("day_of_week", window, prior))
            .doc("The day, for `Weekly` and `RelativeMonthly`."),
        string("week_index")
            .one_of(&["First", "Second", "Third", "Fourth", "Last"])
            .required_when("frequency", &["RelativeMonthly"])
            .tried_with("frequency", "RelativeMonthly")
            .read_by(|window, prior| read_schedule("week_index", window, prior))
            .doc("The week of the month, for `RelativeMonthly`."),
        integer("day_of_month")
            .between(0, 31)
            .required_when("frequency", &["AbsoluteMonthly"])
            .tried_with("frequency", "AbsoluteMonthly")
            .tried_with("day_of_week", Json::Null)
            .read_by(|window, prior| read_schedule("day_of_month", window, prior))
            .example(5)
            .example(20)
            .doc("The day, for `AbsoluteMonthly`."),
    ];
    Block::new(schedule.map(|field| field.at("schedule").written_by(write_schedule)))
        .and([
            integer("duration").at("durationHours").required().between(4, 24).doc("The window's length in hours."),
            day("start_date").optional_computed().doc("The date from which the schedule applies."),
            string("start_time")
                .required_when("frequency", FREQUENCIES)
                .example("02:00")
                .example("23:30")
                .doc("When the window opens, as `HH:mm`."),
            string("utc_offset")
                .cleared_when_removed()
                .example("+01:00")
                .example("-05:00")
                .doc("The time zone, as `+HH:mm` or `-HH:mm`."),
            block_set("not_allowed", span(day)).at("notAllowedDates").always_sent().doc("Dates that have no window."),
        ])
        .rule(warn_of_unused)
}

fn date(time: &str) -> &str {
    time.get(.."2030-01-02".len()).unwrap_or(time)
}

fn day(name: &'static str) -> Field {
    string(name).format(&DAY).sent_as(codec::Codec::new(
        |time| Ok(time.as_str().map(date).into()),
        |day| Some(format!("{}T00:00:00Z", date(day.text("")?)).into()),
    ))
}

fn schedule_of(window: &Json) -> Option<Schedule> {
    SCHEDULES.into_iter().find(|(_, key, _)| window.at("schedule").at(key).is_object())
}

fn schedule_for(window: &Value) -> Option<Schedule> {
    SCHEDULES.into_iter().find(|(frequency, ..)| window.text("frequency") == Some(frequency))
}

/// An argument that the schedule does not use keeps its value.
fn read_schedule(argument: &str, window: &Json, prior: &Value) -> Option<Json> {
    let (_, key, used) = schedule_of(window)?;
    Some(match used.iter().find(|(name, _)| *name == argument) {
        Some((_, at)) => window.at("schedule").at(key).at(at).clone(),
        None => prior.at(argument).to_json(),
    })
}

fn write_schedule(writing: Writing<'_>, window: &mut Json) -> Result<(), String> {
    let (_, key, used) = schedule_for(writing.siblings).ok_or("part of a schedule with a known `frequency`")?;
    let values: Json = used.iter().map(|(name, at)| (*at, writing.siblings.at(name).to_json())).collect();
    window.put("schedule", json!({key: values}));
    Ok(())
}

fn warn_of_unused(window: &Value, report: &mut Report<'_>) {
    let Some((frequency, _, used)) = schedule_for(window) else { return };
    for argument in ["day_of_week", "week_index", "day_of_month"] {
        if window.has(argument) && !window.at(argument).is_zero() && !used.iter().any(|(name, _)| *name == argument) {
            report.warning(argument, format!("has no effect on a `{frequency}` schedule. Remove it."));
        }
    }
}
