//! The tokens of whoever has run `az login`.

use std::process::Stdio;

use tfkeel_sdk::{Document, Error, Json, Result, Surroundings, wait};
use tokio::process::Command;

use super::token::Token;

const PROGRAM: &str = if cfg!(windows) { "az.cmd" } else { "az" };
const ISSUER: &str = "the Azure CLI";

pub(super) struct Cli {
    tenant_id: Option<String>,
    subscription_id: Option<String>,
    surroundings: Surroundings,
}

fn failed(problem: impl std::fmt::Display) -> Error {
    let detail =
        format!("{problem}\nRun `az login`, or set up another way to sign in, with its tenant_id and client_id.");
    Error::new("Cannot sign in through the Azure CLI", detail)
}

impl Cli {
    pub(super) fn new(tenant_id: Option<String>, subscription_id: Option<String>, surroundings: &Surroundings) -> Self {
        Self { tenant_id, subscription_id, surroundings: surroundings.clone() }
    }

    pub(super) async fn token(&self, tenant: Option<&str>, audience: &str) -> Result<Token> {
        // The CLI takes one or the other. A subscription also says which of several accounts is meant.
        let by_subscription = self.subscription_id.as_ref().filter(|_| tenant.is_none());
        let tenant = tenant.or(self.tenant_id.as_deref());
        let by_tenant = tenant.map(|id| format!("--tenant={id}"));
        let scope = format!("--scope={audience}/.default");
        let ask = async |account: Option<String>| {
            let arguments = ["account", "get-access-token", &scope].into_iter().chain(account.as_deref());
            self.run(&arguments.collect::<Vec<_>>()).await
        };
        let answer = match by_subscription {
            None => ask(by_tenant).await?,
            Some(id) => match ask(Some(format!("--subscription={id}"))).await {
                Ok(answer) if tenant.zip(answer.text("tenant")).is_none_or(|(a, b)| a.eq_ignore_ascii_case(b)) => {
                    answer
                }
                // The CLI does not know a subscription that is newer than its login.
                _ => ask(by_tenant).await?,
            },
        };
        Token::read(&answer, "accessToken", ISSUER)
    }

    pub(super) async fn default_subscription(&self) -> Result<Option<String>> {
        let account = self.run(&["account", "show"]).await?;
        // An account without subscriptions shows its tenant in their place.
        Ok(account.text("id").filter(|id| account.text("tenantId") != Some(id)).map(str::to_owned))
    }

    async fn run(&self, arguments: &[&str]) -> Result<Json> {
        let path = self.surroundings.variable("PATH").unwrap_or_default();
        let mut places = std::env::split_paths(path).filter(|folder| folder.is_absolute());
        let program = places.find_map(|folder| Some(folder.join(PROGRAM)).filter(|file| file.is_file()));
        let mut command = Command::new(program.ok_or_else(|| failed("There is no `az` on PATH."))?);
        command.args(arguments).arg("--output=json").stdin(Stdio::null()).kill_on_drop(true);
        let output = wait::for_reply(command.output())
            .await?
            .map_err(|error| failed(format!("`az` did not start: {error}.")))?;
        if !output.status.success() {
            return Err(failed(format!(
                "`az` ended with {}. {}",
                output.status,
                String::from_utf8_lossy(&output.stderr).trim()
            )));
        }
        let printed = String::from_utf8_lossy(&output.stdout);
        serde_json::from_str(printed.trim_start_matches('\u{feff}'))
            .map_err(|_| failed("`az` printed something other than JSON."))
    }
}
