//! Log lines in the form that Terraform reads from a provider's stderr.

use std::{
    env,
    fmt::{self, Write as _},
    io::{self, Write as _},
};

use serde_json::json;
use tracing::{
    Event, Metadata, Subscriber,
    field::Field,
    level_filters::LevelFilter,
    subscriber::{NoSubscriber, set_global_default},
};
use tracing_subscriber::{Layer, layer::Context, prelude::*};

/// Terraform drops lines of 64 KiB, and escaping can make a character six bytes.
const MAX_MESSAGE_CHARS: usize = 8 << 10;

/// Starts logging at the level that the `TF_LOG` variables ask of the provider `name`.
pub(crate) fn start(name: &str) {
    let level = level(name, |variable| env::var(variable).ok());
    _ = match level {
        // With no subscriber at all, the HTTP libraries prepare each of their spans for the `log` crate.
        LevelFilter::OFF => set_global_default(NoSubscriber::new()),
        _ => set_global_default(tracing_subscriber::registry().with(JsonLines(level))),
    };
    // The stock hook prints the message, which may quote a secret.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!("contained a panic at {}", panic.location().map(ToString::to_string).unwrap_or_default());
    }));
}

fn level(name: &str, variable: impl Fn(&str) -> Option<String>) -> LevelFilter {
    let own = format!("TF_LOG_PROVIDER_{}", name.to_ascii_uppercase().replace('-', "_"));
    let chosen =
        [own.as_str(), "TF_LOG_PROVIDER", "TF_LOG"].into_iter().filter_map(variable).find(|set| !set.is_empty());
    // As in Terraform, a word that is no level (JSON, 1) means everything.
    chosen.map_or(LevelFilter::OFF, |word| {
        if word.parse::<u8>().is_ok() { LevelFilter::TRACE } else { word.parse().unwrap_or(LevelFilter::TRACE) }
    })
}

struct JsonLines(LevelFilter);

impl<S: Subscriber> Layer<S> for JsonLines {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        // Libraries log headers and frames, which hold credentials.
        *metadata.level() <= self.0
            && ["tfkeel", "terraform_provider"].iter().any(|ours| metadata.target().starts_with(ours))
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut message = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            _ = match field.name() {
                "message" => write!(message, "{value:?}"),
                name => write!(message, " {name}={value:?}"),
            };
        });
        let line = json!({
            "@level": event.metadata().level().as_str().to_ascii_lowercase(),
            "@message": message.chars().take(MAX_MESSAGE_CHARS).collect::<String>(),
            "@timestamp": format!("{:.6}", jiff::Timestamp::now()),
        });
        _ = io::stderr().write_all(format!("{line}\n").as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_variable_wins() {
        let with =
            |set: &[(&str, &str)]| level("azurerm", |name| Some(set.iter().find(|pair| pair.0 == name)?.1.into()));
        assert_eq!(with(&[]), LevelFilter::OFF);
        assert_eq!(with(&[("TF_LOG", "JSON")]), LevelFilter::TRACE);
        assert_eq!(with(&[("TF_LOG", "1")]), LevelFilter::TRACE);
        assert_eq!(with(&[("TF_LOG", "TRACE"), ("TF_LOG_PROVIDER", "warn")]), LevelFilter::WARN);
        assert_eq!(with(&[("TF_LOG_PROVIDER", "warn"), ("TF_LOG_PROVIDER_AZURERM", "OFF")]), LevelFilter::OFF);
    }
}
