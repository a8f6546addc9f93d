//! The maintenance windows of an AKS cluster.

use serde_json::json;

use super::clusters::CONTAINER_SERVICE;
use crate::arm::kind::{Kind, Pace, Placement};
use crate::arm::rule::Rule::{OneOf, Range, Required};
use crate::arm::write::Write;
use crate::json::Json;
use crate::reply::{Refusal, ensure};

const DAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";

pub(super) const KINDS: &[Kind] = &[Kind {
    name: "Microsoft.ContainerService/managedClusters/maintenanceConfigurations",
    placement: Placement::Child,
    valid_name: |name| ["default", "aksManagedAutoUpgradeSchedule", "aksManagedNodeOSUpgradeSchedule"].contains(&name),
    create: Pace::Immediate,
    update: Pace::Immediate,
    delete: Pace::Immediate,
    rules: &[
        Required("maintenanceWindow.durationHours"),
        Required("maintenanceWindow.notAllowedDates.*.end"),
        Required("maintenanceWindow.notAllowedDates.*.start"),
        Required("maintenanceWindow.schedule"),
        Required("maintenanceWindow.startTime"),
        OneOf("maintenanceWindow.schedule.*.dayOfWeek", DAYS),
        OneOf("maintenanceWindow.schedule.relativeMonthly.weekIndex", "First Second Third Fourth Last"),
        OneOf("timeInWeek.*.day", DAYS),
        Range("maintenanceWindow.durationHours", 4, 24),
        Range("maintenanceWindow.schedule.*.intervalMonths", 1, 6),
        Range("maintenanceWindow.schedule.absoluteMonthly.dayOfMonth", 1, 31),
        Range("maintenanceWindow.schedule.daily.intervalDays", 1, 7),
        Range("maintenanceWindow.schedule.weekly.intervalWeeks", 1, 4),
        Range("timeInWeek.*.hourSlots.*", 0, 23),
    ],
    accept,
    ..CONTAINER_SERVICE
}];

fn accept(write: &mut Write) -> Result<(), Refusal> {
    if write.properties().has("maintenanceWindow") {
        let one = write.properties().fields("maintenanceWindow.schedule").count() == 1;
        ensure(one, 400, "InvalidParameter", "A maintenance window has exactly one schedule.")?;
        write.body.inherit(&write.earlier, &["properties.maintenanceWindow.startDate"]);
        let today = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
        write.fill(json!({"maintenanceWindow": {"startDate": today, "utcOffset": "+00:00"}}));
    }
    Ok(())
}
