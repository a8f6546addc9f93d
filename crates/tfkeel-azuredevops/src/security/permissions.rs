//! The lifecycle of every `*_permissions` type: some bits of one principal's entry in one access list.

use std::collections::BTreeMap;

use tfkeel_sdk::prelude::*;

use super::{AccessList, Change, namespace, token::Secured};
use crate::{Client, graph::identity};

/// A type for permissions on what `fields` name. `examples` are two permissions of its namespace.
pub(super) fn resource(
    doc: &'static str,
    secured: Secured,
    [one, other]: [&str; 2],
    fields: impl IntoIterator<Item = Field>,
) -> Resource<Client> {
    let replace = match secured {
        Secured::Any => "Whether permissions that are not listed are unset too, whenever the listed ones are written.",
        _ => "Whether the principal's entry is written whole, or merged by the service. Unlisted permissions stay.",
    };
    let fields = Block::new(fields).and([
        string("principal")
            .required()
            .replaces()
            .format(&format::NOT_BLANK)
            .unmapped()
            .refers_to("azuredevops_group", "descriptor")
            .doc("The descriptor of the group or user."),
        string_map("permissions")
            .required()
            .one_of_any_case(&["allow", "deny", "notset"])
            .not_sent()
            .example(json!({one: "allow"}))
            .example(json!({other: "Deny"}))
            .doc("`allow`, `deny` or `notset`, by the name of the permission. One that is taken out becomes unset."),
        boolean("replace").default(true).unmapped().doc(replace),
    ]);
    Resource::new(doc, fields, Permissions(secured))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .exempt(Law::NothingStolen, "Permissions are bits of an entry that is there by default, and have no import.")
        .no_import("Permissions have no ID at the service. Apply the resource instead: that does no harm.")
}

struct Permissions(Secured);

/// A principal's entry in an access list.
struct Place {
    list: AccessList,
    identity: String,
    bits: BTreeMap<String, i64>,
}

impl Place {
    /// The bits of those `permissions` that the namespace has.
    fn covered(&self, permissions: &Value) -> i64 {
        permissions.entries().filter_map(|(name, _)| self.bits.get(name)).fold(0, |all, bit| all | bit)
    }

    fn change(&self, permissions: &Value) -> Result<Change> {
        let mut change = Change { covers: self.covered(permissions), ..Change::default() };
        for (name, setting) in permissions.entries() {
            let bit = self.bits.get(name).ok_or_else(|| {
                let names = self.bits.keys().map(String::as_str).collect::<Vec<_>>().join("`, `");
                let detail = format!("permissions has {name:?}. Each name must be one of `{names}`.");
                Error::new("No such permission", detail).at("permissions")
            })?;
            match setting.as_str().map(str::to_lowercase).as_deref() {
                Some("allow") => change.allow |= bit,
                Some("deny") => change.deny |= bit,
                _ => {}
            }
        }
        Ok(change)
    }
}

impl Permissions {
    /// The inner error says that the principal or the secured object does not exist.
    async fn place(&self, client: &Client, call: &Call) -> Result<Result<Place>> {
        let principal = call.required("principal")?;
        let token = match self.0.token(client, call.values()).await? {
            Ok(token) => token,
            Err(missing) => return Ok(Err(missing)),
        };
        let found = identity::of_subjects(client, &[principal]).await?.remove(principal);
        let Some(found) = found.filter(|found| found.is_active) else {
            return Ok(Err(identity::unknown(principal).at("principal")));
        };
        let namespace = self.0.namespace(call.values());
        let bits = namespace::bits(client, namespace).await?;
        Ok(Ok(Place { list: AccessList::new(namespace, token), identity: found.descriptor, bits }))
    }
}

#[async_trait]
impl Lifecycle<Client> for Permissions {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        self.update(client, call).await
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Ok(place) = self.place(client, call).await? else { return Ok(None) };
        let entry = place.list.entry(client, &place.identity).await?;
        let setting = |name| match place.bits.get(name)? {
            bit if entry.deny & bit != 0 => Some((name, "deny")),
            bit if entry.allow & bit != 0 => Some((name, "allow")),
            _ => Some((name, "notset")),
        };
        let settings: Json = call.values().at("permissions").entries().filter_map(|(name, _)| setting(name)).collect();
        Ok(Some(json!({"permissions": settings})))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let place = self.place(client, call).await??;
        let (is_any, replaces) = (matches!(self.0, Secured::Any), call.flag("replace"));
        let mut change = place.change(call.values().at("permissions"))?;
        change.covers |= if is_any && replaces { !0 } else { place.covered(call.prior().at("permissions")) };
        let written = place.list.write(client, &place.identity, change, !replaces).await;
        if call.prior().is_null() && written.as_ref().err().is_none_or(|refusal| refusal.may_have_taken_effect) {
            let id = format!("{}/{}", place.list.token, call.required("principal")?);
            call.created(if is_any { format!("{}/{id}", self.0.namespace(call.values()).to_lowercase()) } else { id });
        }
        written?;
        Ok(json!({"permissions": call.values().at("permissions").to_json()}))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let Ok(place) = self.place(client, call).await? else { return Ok(()) };
        let change = Change { covers: place.covered(call.values().at("permissions")), ..Change::default() };
        Ok(place.list.write(client, &place.identity, change, false).await?)
    }
}
