//! A set of subjects that the service keeps: the members of a group or a team, or a team's administrators.

use std::collections::BTreeSet;

use tfkeel_sdk::{prelude::*, wait::Backoff};
use uuid::Uuid;

use super::{
    identity::{self, IDENTITIES},
    subject::needed,
};
use crate::{
    client::{Area, Client, LAG, Method, Refusal, Route, unless_missing},
    security::{AccessList, Change, namespace},
    teams,
};

const MEMBERSHIPS: Route = Route::new("_apis/graph/memberships", 1).in_area(Area::GRAPH);

/// Read, Write, Delete, ManageMembership and CreateScope on a team's identity.
const ADMINISTER: i64 = 0b1_1111;

/// Subject descriptors.
pub(crate) type Subjects = BTreeSet<String>;

#[derive(Clone, Copy)]
pub(crate) enum Roster<'a> {
    Group { descriptor: &'a str },
    Team { id: &'a str },
    Administrators { project_id: &'a str, team_id: &'a str },
}

/// Who is to leave a roster when others are put on it.
#[derive(Clone, Copy)]
enum Leaving<'a> {
    AllOthers,
    /// Those of these who are not wanted.
    Only(&'a Subjects),
}

/// A group's direct members, in the service's order; `None` if the group is gone.
pub(super) async fn members_of(client: &Client, group: &str) -> Result<Option<Vec<String>>> {
    let address = MEMBERSHIPS.fixed()?.join(group)?.query("direction", "down").query("depth", "1");
    let member = |membership: &Json| needed(membership, "memberDescriptor").map(str::to_owned);
    unless_missing(client.list(&address).await)?.map(|listed| listed.iter().map(member).collect()).transpose()
}

impl Roster<'_> {
    /// Who is on it; `None` if the service says that it is gone.
    pub(crate) async fn read(self, client: &Client) -> Result<Option<Subjects>> {
        let descriptors: Vec<String> = match self {
            Self::Group { descriptor } => return Ok(members_of(client, descriptor).await?.map(Subjects::from_iter)),
            Self::Team { id } => {
                let address = IDENTITIES.fixed()?.join(id)?.join("members")?;
                let Some(listed) = unless_missing(client.list(&address).await)? else { return Ok(None) };
                listed.iter().map(|member| needed(member, "").map(str::to_owned)).collect::<Result<_>>()?
            }
            Self::Administrators { project_id, team_id } => {
                let entries = team_access(project_id, team_id).entries(client, None).await?;
                entries.into_iter().filter(|(_, entry)| entry.allow & ADMINISTER == ADMINISTER).map(|it| it.0).collect()
            }
        };
        identity::subjects_of(client, &descriptors.iter().map(String::as_str).collect::<Vec<_>>()).await.map(Some)
    }

    /// Who is on a roster that must exist, waited for while reads lag.
    pub(crate) async fn expect(self, client: &Client) -> Result<Subjects> {
        let mut backoff = Backoff::default();
        loop {
            match self.read(client).await? {
                Some(subjects) => return Ok(subjects),
                None if backoff.elapsed() < LAG => backoff.pause(&format!("{} to appear", self.name())).await?,
                None => return Err(Error::new("Not found", format!("Azure DevOps does not have {}.", self.name()))),
            }
        }
    }

    /// Makes it what the [`field`] called `name` says, if this create or update sets that.
    pub(crate) async fn follow(self, client: &Client, call: &Call, name: &str) -> Result<()> {
        let planned = call.values().at(name);
        if planned.is_null() || planned.is_unknown() || !(call.prior().is_null() || call.changed(name)) {
            return Ok(());
        }
        self.write(client, &subjects(call.values(), name), Leaving::AllOthers, &mut false).await
    }

    fn name(self) -> String {
        match self {
            Self::Group { descriptor } => format!("the members of the group {descriptor}"),
            Self::Team { id } => format!("the members of the team {id}"),
            Self::Administrators { team_id, .. } => format!("the administrators of the team {team_id}"),
        }
    }

    /// Writes what differs, and waits until it shows. `has_written` is set once anything may have changed.
    async fn write(
        self,
        client: &Client,
        wanted: &Subjects,
        leaving: Leaving<'_>,
        has_written: &mut bool,
    ) -> Result<()> {
        let turn = client.locks.hold([self.name()]).await?;
        let live = self.expect(client).await?;
        let leaves = |subject: &&String| match leaving {
            Leaving::AllOthers => true,
            Leaving::Only(these) => these.contains(*subject),
        };
        // Those who join come first, so that a failure leaves no team without an administrator.
        let joining = wanted.difference(&live).map(|subject| (subject.as_str(), true));
        let changes: Vec<_> = joining.chain(live.difference(wanted).filter(leaves).map(|it| (&**it, false))).collect();
        if changes.is_empty() {
            return Ok(());
        }
        for (key, is_on) in self.keyed(client, &changes).await? {
            let outcome = self.put(client, &key, is_on).await;
            *has_written |= outcome.as_ref().err().is_none_or(|refusal| refusal.may_have_taken_effect);
            if is_on { outcome? } else { unless_missing(outcome).map(drop)? }
        }
        drop(turn);
        let mut backoff = Backoff::default();
        loop {
            let live = self.expect(client).await?;
            let Some((late, _)) = changes.iter().find(|(subject, is_on)| live.contains(*subject) != *is_on) else {
                return Ok(());
            };
            backoff.pause(&format!("the change of {late} to show in {}", self.name())).await?;
        }
    }

    /// `changes`, with each subject named as [`put`](Self::put) needs it.
    async fn keyed(self, client: &Client, changes: &[(&str, bool)]) -> Result<Vec<(String, bool)>> {
        if let Self::Group { .. } = self {
            return Ok(changes.iter().map(|(subject, is_on)| ((*subject).to_owned(), *is_on)).collect());
        }
        let identities = identity::of_subjects(client, &changes.iter().map(|it| it.0).collect::<Vec<_>>()).await?;
        let keyed = |(subject, is_on): &(&str, bool)| {
            let found = identities.get(*subject).ok_or_else(|| identity::unknown(subject))?;
            Ok((if let Self::Team { .. } = self { found.id.clone() } else { found.descriptor.clone() }, *is_on))
        };
        changes.iter().map(keyed).collect()
    }

    async fn put(self, client: &Client, key: &str, is_on: bool) -> Result<(), Refusal> {
        let address = match self {
            Self::Group { descriptor } => MEMBERSHIPS.fixed()?.join(key)?.join(descriptor)?,
            Self::Team { id } => IDENTITIES.fixed()?.join(id)?.join("members")?.join(key)?,
            Self::Administrators { project_id, team_id } => {
                let allow = if is_on { ADMINISTER } else { 0 };
                let change = Change { covers: ADMINISTER, allow, deny: 0 };
                return team_access(project_id, team_id).write(client, key, change, false).await;
            }
        };
        if is_on {
            client.send(Method::PUT, &address, &json!({})).await.map(drop)
        } else {
            client.delete(&address).await.map(drop)
        }
    }
}

fn team_access(project_id: &str, team_id: &str) -> AccessList {
    AccessList::new(namespace::IDENTITY, format!("{project_id}\\{team_id}").to_lowercase())
}

fn subjects(values: &Value, name: &str) -> Subjects {
    values.texts(name).map(str::to_owned).collect()
}

/// A set of subject descriptors, which the lifecycle writes through a [`Roster`].
pub(crate) fn field(name: &'static str) -> Field {
    string_set(name).format(&format::NOT_BLANK).not_sent().refers_to("azuredevops_user_entitlement", "descriptor")
}

/// A resource that manages a roster alone, or a part of one.
pub(crate) struct Listing {
    /// The name of the [`field`].
    pub field: &'static str,
    pub roster: for<'a> fn(&'a Call) -> Result<Roster<'a>>,
}

impl Listing {
    pub(crate) fn resource(self, doc: &'static str, fields: Block) -> Resource<Client> {
        let mode = string("mode")
            .default("add")
            .one_of_any_case(&["add", "overwrite"])
            .unmapped()
            .exempt(Law::NothingIgnored, "It says what becomes of those who are not listed, and a new group has none.")
            .doc("`add` leaves alone those who are not listed, and `overwrite` removes them.");
        Resource::new(doc, fields.and([mode]), self)
            .no_import("It has no ID at the service. Apply it instead: those who are there already stay.")
    }

    async fn apply(&self, client: &Client, call: &Call, has_written: &mut bool) -> Result<Json> {
        let (wanted, earlier) = (subjects(call.values(), self.field), subjects(call.prior(), self.field));
        let leaving = if overwrites(call) { Leaving::AllOthers } else { Leaving::Only(&earlier) };
        (self.roster)(call)?.write(client, &wanted, leaving, has_written).await?;
        Ok(json!({self.field: wanted}))
    }

    /// An access list outlives its team, so the team is asked for first.
    async fn current(&self, client: &Client, call: &Call) -> Result<Option<Subjects>> {
        if let Some(team) = call.text("team_id")
            && client.find(&teams::address(call.values(), team)?).await?.is_none()
        {
            return Ok(None);
        }
        (self.roster)(call)?.read(client).await
    }
}

fn overwrites(call: &Call) -> bool {
    call.text("mode").is_some_and(|mode| mode.eq_ignore_ascii_case("overwrite"))
}

#[async_trait]
impl Lifecycle<Client> for Listing {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        if let Some(team) = call.text("team_id") {
            client.expect(&teams::address(call.values(), team)?).await?;
        }
        let mut has_written = false;
        let outcome = self.apply(client, call, &mut has_written).await;
        if has_written || outcome.is_ok() {
            // Upstream's ID is a random number too.
            call.created((Uuid::new_v4().as_u64_pair().0 >> 1).to_string());
        }
        outcome
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let Some(mut live) = self.current(client, call).await? else { return Ok(None) };
        let listed = subjects(call.values(), self.field);
        live.retain(|subject| overwrites(call) || listed.contains(subject));
        Ok(Some(json!({self.field: live})))
    }

    async fn update(&self, client: &Client, call: &mut Call) -> Result<Json> {
        self.apply(client, call, &mut false).await
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        if self.current(client, call).await?.is_none() {
            return Ok(());
        }
        let listed = subjects(call.values(), self.field);
        (self.roster)(call)?.write(client, &Subjects::new(), Leaving::Only(&listed), &mut false).await
    }
}
