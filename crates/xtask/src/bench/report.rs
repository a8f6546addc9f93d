//! The benchmark's figures as Markdown, for `docs/performance.md`.

/// What one command cost.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall_seconds: f64,
    pub provider_seconds: f64,
    pub client_seconds: f64,
    pub megabytes: f64,
    /// The real API server does not count them.
    pub requests: Option<usize>,
}

/// One command on one workload.
pub struct Row {
    pub title: String,
    pub ours: Cost,
    pub upstream: Option<Cost>,
}

pub const HEADING: &str = "\
| Workload | Wall time, s | Provider's CPU, s | Client's CPU, s | Provider's memory, MB | Requests |
|---|---|---|---|---|---|";

impl Row {
    pub fn line(&self) -> String {
        let cell = |figure: fn(&Cost) -> String| match &self.upstream {
            Some(upstream) => format!("{} / {}", figure(&self.ours), figure(upstream)),
            None => figure(&self.ours),
        };
        let cells = [
            cell(|cost| format!("{:.1}", cost.wall_seconds)),
            cell(|cost| format!("{:.2}", cost.provider_seconds)),
            cell(|cost| format!("{:.1}", cost.client_seconds)),
            cell(|cost| format!("{:.0}", cost.megabytes)),
            self.ours.requests.map_or("–".to_owned(), |_| cell(|cost| cost.requests.unwrap_or(0).to_string())),
        ];
        format!("| {} | {} |", self.title, cells.join(" | "))
    }
}

/// A Mermaid chart of the rows that have both sides; `None` if there are none.
pub fn chart(rows: &[Row]) -> Option<String> {
    let bar = |row: &Row| {
        let share = 100.0 * row.ours.wall_seconds / row.upstream?.wall_seconds;
        Some((format!("{:?}", row.title), format!("{share:.0}")))
    };
    let (titles, shares): (Vec<String>, Vec<String>) = rows.iter().filter_map(bar).unzip();
    (!titles.is_empty()).then(|| {
        format!(
            "```mermaid\nxychart-beta horizontal\n  title \"Wall time, in % of upstream's\"\n  x-axis [{}]\n  \
             y-axis 0 --> 100\n  bar [{}]\n```",
            titles.join(", "),
            shares.join(", ")
        )
    })
}
