//! The life of an entitlement. Its routes answer 200 to a write that failed, and say so in the body.

use tfkeel_sdk::prelude::*;
use uuid::Uuid;

use super::LICENCE;
use crate::{
    client::{Address, Area, Client, Route, malformed, unless_missing},
    graph::{
        identity,
        subject::{self, GROUPS, SERVICE_PRINCIPALS, USERS, needed, not_found, says},
    },
    rest::create_unique,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    User,
    ServicePrincipal,
    Group,
}

impl Holder {
    /// Where an entitlement has its subject, which is also the subject's kind.
    pub(super) fn subject(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::ServicePrincipal => "servicePrincipal",
            Self::Group => "group",
        }
    }

    /// Where an entitlement has its licence.
    pub(super) fn level(self) -> &'static str {
        if self == Self::Group { "licenseRule" } else { "accessLevel" }
    }

    fn collection(self) -> Result<Address> {
        let route = match self {
            Self::User => Route::new("_apis/userentitlements", 3),
            Self::ServicePrincipal => Route::new("_apis/serviceprincipalentitlements", 1),
            Self::Group => Route::new("_apis/groupentitlements", 1),
        };
        route.in_area(Area::ENTITLEMENTS).fixed()
    }

    fn body(self, call: &Call) -> Result<Json> {
        let mut body = call.body()?;
        body.put(&format!("{}.subjectKind", self.subject()), self.subject());
        Ok(body)
    }

    /// The service keeps the entitlement of a subject that was removed.
    fn is_removed(self, entitlement: &Json) -> bool {
        let subject = entitlement.at(self.subject());
        match self {
            Self::Group => subject.flag("isDeleted"),
            Self::ServicePrincipal if subject.flag("isDeletedInOrigin") => true,
            _ => matches!(entitlement.text("accessLevel.status"), Some("deleted" | "none")),
        }
    }

    /// The ID of the entitlement of the subject that `values` name, if there is one.
    async fn existing(self, client: &Client, values: &Value) -> Result<Option<String>> {
        let id = match (self, values.text("origin_id")) {
            (Self::Group, origin_id) => {
                let is_wanted = |rule: &&Json| match origin_id {
                    Some(id) => says(rule, "group.originId", id),
                    None => {
                        says(rule, "group.origin", "vsts")
                            && says(rule, "group.displayName", values.text("display_name").unwrap_or_default())
                    }
                };
                let rules = client.list(&self.collection()?).await?;
                let rule = rules.iter().filter(|rule| !self.is_removed(rule)).find(is_wanted);
                return rule.map(|rule| needed(rule, "id").map(str::to_owned)).transpose();
            }
            (_, Some(origin_id)) => {
                let route = if self == Self::User { USERS } else { SERVICE_PRINCIPALS };
                let listed = client.list(&route.fixed()?).await?;
                let Some(found) = listed.iter().find(|it| says(it, "originId", origin_id)) else { return Ok(None) };
                subject::storage_key_of(client, needed(found, "descriptor")?).await?
            }
            (_, None) => {
                let Some(name) = values.text("principal_name") else { return Ok(None) };
                let found = identity::search(client, "General", name).await?;
                let Some(found) = found.iter().find(|it| says(it, ACCOUNT, name)) else { return Ok(None) };
                needed(found, "id")?.to_owned()
            }
        };
        let found = client.find(&self.collection()?.join(&id)?).await?;
        Ok(found.filter(|it| id_of(it).is_some() && !self.is_removed(it)).map(|_| id))
    }

    /// The group that was made for a rule, and that goes with it.
    fn own_group(self, call: &Call) -> Result<Option<Address>> {
        let descriptor = call.text("descriptor").filter(|_| self == Self::Group && call.text("origin") == Some("vsts"));
        descriptor.map(|descriptor| GROUPS.fixed()?.join(descriptor)).transpose()
    }
}

/// Where an identity has the name with which its user signs in.
const ACCOUNT: &str = "properties.Account.$value";

fn id_of(entitlement: &Json) -> Option<String> {
    let id = Uuid::try_parse(entitlement.text("id")?).ok()?;
    (!id.is_nil()).then(|| id.to_string())
}

/// The ID of the entitlement that a write's reply holds, or the reasons for which the write failed.
fn outcome(reply: &Json) -> Result<Option<String>> {
    let results =
        || reply.items("results").iter().chain(reply.items("operationResults")).chain([reply.at("operationResult")]);
    if results().chain([reply]).any(|result| result.at("isSuccess").as_bool() == Some(false)) {
        let errors = results().flat_map(|result| result.items("errors"));
        let reasons: Vec<_> = errors.filter_map(|error| error.text("value")).collect();
        let said = if reasons.is_empty() {
            "It gave no reason.".to_owned()
        } else {
            format!("It said: {}", reasons.join(" "))
        };
        return Err(Error::new("Azure DevOps refused the entitlement", said));
    }
    let entitlements = [reply.at("userEntitlement"), reply.at("servicePrincipalEntitlement")];
    Ok(entitlements.into_iter().chain(results().map(|result| result.at("result"))).find_map(id_of))
}

#[async_trait]
impl Lifecycle<Client> for Holder {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let name = ["origin_id", "principal_name", "display_name"].into_iter().find_map(|name| call.text(name));
        let what = format!("an entitlement for {:?}", name.unwrap_or_default());
        let (collection, body) = (self.collection()?, self.body(call)?);
        let find = || self.existing(client, call.values());
        let id = create_unique(client, &what, (&collection, &body), find, outcome).await?;
        call.created(id);
        client.catch_up(&collection.join(call.id()?)?, |it| id_of(it).is_some() && !self.is_removed(it)).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let address = self.collection()?.join(call.id()?)?;
        match client.find(&address).await? {
            Some(entitlement) if self.is_removed(&entitlement) => {}
            Some(entitlement) if id_of(&entitlement).is_some() => return Ok(Some(entitlement)),
            // A blank entitlement is one way to say that there is none, but only a listing makes that sure.
            Some(_) if self.existing(client, call.values()).await?.is_some() => {
                return Err(malformed(address.path(), "the entitlement's ID"));
            }
            _ => {}
        }
        // The rule is gone but its group is not: that must still be deleted, or be given its rule again.
        let Some(group) = self.own_group(call)? else { return Ok(None) };
        let group = client.find(&group).await?.filter(|group| !group.flag("isDeleted"));
        Ok(group.inspect(|_| call.mark_failed()).map(|group| json!({"group": group})))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (address, body) = (self.collection()?.join(call.id()?)?, self.body(call)?);
        let level = body.at(self.level());
        let reply = if call.is_retry() && self.existing(client, call.values()).await?.is_none() {
            client.post_once(&self.collection()?, &body).await?
        } else {
            client.json_patch(&address, &json!([{"op": "replace", "path": "/accessLevel", "value": level}])).await?
        };
        outcome(&reply)?;
        let licence = |level: &Json| level.text("accountLicenseType").unwrap_or_default().to_owned();
        client.catch_up(&address, |live| (LICENCE.same)(&licence(live.at(self.level())), &licence(level))).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        if let Some(reply) = unless_missing(client.delete(&self.collection()?.join(call.id()?)?).await)? {
            outcome(&reply)?;
        }
        match self.own_group(call)? {
            Some(group) => unless_missing(client.delete(&group).await).map(drop),
            None => Ok(()),
        }
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let given = call.id()?.to_owned();
        if (format::UUID.accepts)(&given) {
            return Ok(());
        }
        if *self != Self::User || !given.contains('@') {
            let or_name = if *self == Self::User { ", or the user's principal name" } else { "" };
            return Err(Error::new("Invalid import ID", format!("The ID is {given:?}. It must be a UUID{or_name}.")));
        }
        match identity::search(client, "General", &given).await?.as_slice() {
            [] => return Err(not_found("user called", &given)),
            [user] => call.set("id", needed(user, "id")?),
            _ => return Err(Error::new("Several users match", format!("{given:?} is not unique. Import by ID."))),
        }
        Ok(())
    }
}
