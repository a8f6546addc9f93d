//! Registering resource providers: before the first write, so that a plan pays nothing for it.

use futures::future::try_join_all;
use tfkeel_sdk::{
    prelude::*,
    transport::http::Method,
    wait::{self, Backoff},
};

use super::Client;
use crate::arm::{id, ids};

const VERSION: &str = "2022-09-01";

// Each set adds to the one before. A name without a dot follows `Microsoft.`.
const CORE: &str = "\
    Authorization Compute CostManagement ManagedIdentity MarketplaceOrdering Network Resources Storage";
const EXTENDED: &str = "\
    ApiManagement AppConfiguration AppPlatform Automation Cache Cdn ContainerInstance ContainerRegistry \
    ContainerService DBforMySQL DBforPostgreSQL DataFactory DataLakeAnalytics DataLakeStore DataMigration \
    DataProtection Databricks DevTestLab Devices DocumentDB EventGrid EventHub HDInsight Insights KeyVault Kusto \
    Logic Maintenance Management NotificationHubs OperationalInsights OperationsManagement PowerBIDedicated Relay \
    Security SecurityInsights ServiceBus ServiceFabric SignalRService Sql StreamAnalytics Web";
const ALL: &str = "\
    AVS AlertsManagement Blueprint BotService CognitiveServices CustomProviders Dashboard DesktopVirtualization \
    Github.Network GuestConfiguration HealthcareApis IoTCentral MachineLearningServices ManagedServices Maps \
    MixedReality Monitor PolicyInsights RecoveryServices Search";
// The set `legacy` is `all` with these differences.
const ONLY_LEGACY: &str = "\
    DBforMariaDB";
const NOT_LEGACY: &str = "\
    AlertsManagement Dashboard Github.Network IoTCentral Monitor";

fn namespaces(set: &str) -> Vec<String> {
    let (lists, except): (&[&str], &str) = match set {
        "core" => (&[CORE], ""),
        "extended" => (&[CORE, EXTENDED], ""),
        "all" => (&[CORE, EXTENDED, ALL], ""),
        "legacy" => (&[CORE, EXTENDED, ALL, ONLY_LEGACY], NOT_LEGACY),
        _ => (&[], ""),
    };
    let names = lists.iter().flat_map(|list| list.split(' ')).filter(|name| !except.split(' ').any(|it| it == *name));
    names.map(|name| if name.contains('.') { name.to_owned() } else { format!("Microsoft.{name}") }).collect()
}

fn is_registered(provider: &Json) -> bool {
    provider.text("registrationState").is_some_and(|state| state.eq_ignore_ascii_case("Registered"))
}

impl Client {
    /// Registers what the settings ask for, once.
    pub(super) async fn register_providers(&self) -> Result<()> {
        let once = self.registered.get_or_try_init(|| self.register_missing());
        wait::interruptible("resource providers to be registered", once).await?.copied()
    }

    async fn register_missing(&self) -> Result<()> {
        let set = self.settings.text("resource_provider_registrations").unwrap_or_default();
        let implied = if self.flag("skip_provider_registration") { Vec::new() } else { namespaces(set) };
        let named: Vec<&str> = self.settings.texts("resource_providers_to_register").collect();
        if implied.is_empty() && named.is_empty() {
            return Ok(());
        }
        let subscription = ids::SUBSCRIPTION.build(&[self.subscription_id()])?;
        let offered = match self.pages(self.request(Method::GET, &format!("{subscription}/providers"), VERSION)?).await
        {
            Err(refusal) if refusal.is_forbidden() && named.is_empty() => return Ok(()),
            listed => listed?,
        };
        let mut registrations = Vec::new();
        let wanted = named.iter().map(|name| (*name, true)).chain(implied.iter().map(|name| (name.as_str(), false)));
        for (name, is_named) in wanted {
            let is_it = |provider: &&Json| provider.text("namespace").is_some_and(|it| it.eq_ignore_ascii_case(name));
            match offered.iter().find(is_it) {
                Some(provider) if is_registered(provider) => {}
                Some(_) => registrations.push(self.register(id::child(&subscription, "providers", name)?, is_named)),
                None if is_named && self.flag("enhanced_validation.resource_providers") => {
                    let detail = format!(
                        "This cloud has no {name:?}. Correct it in resource_providers_to_register, or remove it."
                    );
                    return Err(Error::new("Unknown resource provider", detail));
                }
                None => {}
            }
        }
        try_join_all(registrations).await.map(drop)
    }

    async fn register(&self, id: String, is_named: bool) -> Result<()> {
        let mut provider = match self.ask(&format!("{id}/register"), VERSION).await {
            // Most of a set is never used, and a write that does need this one will say so.
            Err(refusal) if refusal.is_forbidden() && !is_named => return Ok(()),
            answer => answer?,
        };
        let mut backoff = Backoff::default();
        while !is_registered(&provider) {
            backoff.pause(&format!("{} to be registered", id::name(&id))).await?;
            provider = self.existing(&id, VERSION).await?;
        }
        Ok(())
    }
}
