//! What a rule collects.

use tfkeel_sdk::{codec::Codec, prelude::*};

use super::{text, texts};

const FACILITIES: &[&str] = &[
    "alert", "audit", "auth", "authpriv", "clock", "cron", "daemon", "ftp", "kern", "local0", "local1", "local2",
    "local3", "local4", "local5", "local6", "local7", "lpr", "mail", "mark", "news", "nopri", "ntp", "syslog", "user",
    "uucp", "*",
];
const LEVELS: &[&str] = &["Debug", "Info", "Notice", "Warning", "Error", "Critical", "Alert", "Emergency", "*"];
const TIMESTAMPS: &[&str] = &[
    "ISO 8601",
    "YYYY-MM-DD HH:MM:SS",
    "M/D/YYYY HH:MM:SS AM/PM",
    "Mon DD, YYYY HH:MM:SS",
    "yyMMdd HH:mm:ss",
    "ddMMyy HH:mm:ss",
    "MMM d hh:mm:ss",
    "dd/MMM/yyyy:HH:mm:ss zzz",
    "yyyy-MM-ddTHH:mm:ssK",
];

fn name() -> Field {
    string("name").required().length(1, 32).doc("A name that no other source of the rule has.")
}

fn list(argument: &'static str, at: &'static str, fields: impl IntoIterator<Item = Field>) -> Field {
    let source = Block::new([name(), texts("streams").doc("The streams that it feeds.")]).and(fields);
    blocks(argument, source).key(&["name"]).at(at)
}

pub(super) fn field() -> Field {
    let counters = [
        texts("counter_specifiers").doc("The counters."),
        integer("sampling_frequency_in_seconds").required().between(1, 1800).doc("How often they are read."),
    ];
    let directories = string_list("log_directories").not_empty().doc("The folders that hold the logs.");
    let sources = Block::new([
        data_import(),
        extension(),
        log_file(),
        prometheus_forwarder(),
        syslog(),
        list("iis_log", "iisLogs", [directories]).doc("Logs of Internet Information Services."),
        list("performance_counter", "performanceCounters", counters).doc("Performance counters."),
        list("platform_telemetry", "platformTelemetry", []).doc("What Azure itself records of a resource."),
        list("windows_event_log", "windowsEventLogs", [texts("x_path_queries").doc("Queries that select the events.")])
            .doc("Windows events."),
        list("windows_firewall_log", "windowsFirewallLogs", []).doc("Logs of the Windows firewall."),
    ]);
    block("data_sources", sources).doc("What is collected. A rule for data that senders push needs none.")
}

fn data_import() -> Field {
    let hub = Block::new([
        name(),
        text("stream").doc("The stream that it feeds."),
        string("consumer_group").doc("The consumer group that reads the events."),
    ]);
    let import = Block::new([block("event_hub_data_source", hub).required().at("eventHub").doc("An event hub.")]);
    block("data_import", import).at("dataImports").doc("Data that Azure fetches by itself.")
}

fn extension() -> Field {
    let as_object = Codec::new(
        |text| {
            let parsed = text.as_str().and_then(|text| text.parse::<Json>().ok());
            parsed.filter(Json::is_object).ok_or_else(|| "a JSON object".to_owned())
        },
        |settings| Some(settings.to_string().into()),
    );
    let fields = [
        text("extension_name").doc("The extension, such as `ContainerInsights`."),
        string("extension_json")
            .format(&format::JSON_TEXT)
            .at("extensionSettings")
            .sent_as(as_object)
            .read_by(|extension, held| {
                let settings = extension.at("extensionSettings");
                (*settings != json!({}) || held.has("extension_json")).then(|| settings.clone())
            })
            .doc("Its settings, as a JSON object."),
        string_list("input_data_sources").not_empty().doc("The names of the sources that feed it."),
    ];
    list("extension", "extensions", fields).doc("What extensions of the agent collect.")
}

fn log_file() -> Field {
    let start = string("record_start_timestamp_format").required().one_of(TIMESTAMPS).doc("How each record starts.");
    let settings = Block::new([block("text", Block::new([start])).required().doc("Settings for the format `text`.")]);
    let fields = [
        texts("file_patterns").at_least(0).doc("Patterns that match the files."),
        string("format").required().one_of(&["text", "json"]).doc("The files' format."),
        block("settings", settings).doc("How the files are read."),
    ];
    list("log_file", "logFiles", fields).doc("Log files.")
}

fn prometheus_forwarder() -> Field {
    let filter = Block::new([
        string("label").required().one_of(&["microsoft_metrics_include_label"]).doc("The label."),
        text("value").doc("The value that it must have."),
    ]);
    let bare_value = Codec::new(|mut entry| Ok(entry.take_at("value")), |value| Some(json!({"value": value})));
    let filters = block_set("label_include_filter", filter)
        .key(&["label"])
        .sent_as(codec::keyed_by("label").then(codec::each(bare_value)))
        .doc("Only metrics with these labels are collected.");
    list("prometheus_forwarder", "prometheusForwarder", [filters])
        .map_block(|source| source.adjust("streams", |streams| streams.one_of(&["Microsoft-PrometheusMetrics"])))
        .doc("Prometheus metrics.")
}

fn syslog() -> Field {
    let fields = [
        texts("facility_names").one_of(FACILITIES).doc("The facilities."),
        texts("log_levels").one_of(LEVELS).doc("The levels."),
    ];
    // 3.x did not require them.
    let usual = |streams: Field| streams.optional().default(Value::List(vec!["Microsoft-Syslog".into()]));
    list("syslog", "syslog", fields).map_block(|source| source.adjust("streams", usual)).doc("Syslog messages.")
}
