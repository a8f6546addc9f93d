//! The schedule of a cron job.

use tfkeel_sdk::format::Format;

/// Five fields, or a word such as `@daily`.
pub static SCHEDULE: Format = Format::new(
    "five fields (minute, hour, day, month, weekday), such as \"*/5 8-17 * * mon\", or a word such as \"@daily\"",
    is_schedule,
    &["0 3 29 2 *", "30 4 29 2 *"],
);

const WORDS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
/// The least and greatest number of each field, and the names that count from the least.
const FIELDS: [(usize, usize, &[&str]); 5] =
    [(0, 59, &[]), (0, 23, &[]), (1, 31, &[]), (1, 12, MONTHS), (0, 6, WEEKDAYS)];

fn is_schedule(text: &str) -> bool {
    let is_zone = |part: &&str| part.starts_with("TZ=") || part.starts_with("CRON_TZ=");
    match text.split_whitespace().skip_while(is_zone).collect::<Vec<_>>().as_slice() {
        [word] => WORDS.contains(word),
        ["@every", _interval] => true,
        fields => {
            let is_valid = |(field, bounds): (&&str, _)| field.split(',').all(|range| is_range(range, bounds));
            fields.len() == FIELDS.len() && fields.iter().zip(FIELDS).all(is_valid)
        }
    }
}

fn is_range(text: &str, (least, most, names): (usize, usize, &[&str])) -> bool {
    let number = |text: &str| {
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|index| least + index);
        named.or(text.parse().ok()).filter(|number| (least..=most).contains(number))
    };
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let (from, to) = range.split_once('-').unwrap_or((range, range));
    let is_ordered = number(from).zip(number(to)).is_some_and(|(from, to)| from <= to);
    step.parse::<u32>().is_ok_and(|step| step > 0) && (matches!(from, "*" | "?") || text.is_empty() || is_ordered)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schedules_follow_the_rules_of_the_api() {
        for valid in ["* * * * *", "*/5 8-17/2 1,15 JAN-mar ?", "@daily", "@every 1h", "CRON_TZ=UTC  0 0 * * sun\n"] {
            assert!(is_schedule(valid), "{valid:?} is valid");
        }
        for invalid in ["", "* * * *", "* * * * * *", "60 * * * *", "* * 0 * *", "*/0 * * * *", "5-1 * * * *", "@often"]
        {
            assert!(!is_schedule(invalid), "{invalid:?} is invalid");
        }
    }
}
