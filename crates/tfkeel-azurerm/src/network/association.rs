//! The associations. None is an object in Azure: each is a reference that one object, its holder, has to a member.

use tfkeel_sdk::{prelude::*, transport::http::Method};

use super::{VERSION, nat_gateway, subnet};
use crate::{
    Client,
    arm::{Arm, IdType, fields, id, ids},
};

const IPV4_ADDRESSES: &str = "properties.publicIpAddresses";
const IPV6_ADDRESSES: &str = "properties.publicIpAddressesV6";

pub(super) fn of_security_group() -> Resource<Client> {
    let member = ("network_security_group_id", &ids::NETWORK_SECURITY_GROUP);
    Association { member, place: Place::InSubnet("properties.networkSecurityGroup") }
        .resource("Filters a subnet's traffic by a network security group.", "azurerm_network_security_group")
}

pub(super) fn of_route_table() -> Resource<Client> {
    Association { member: ("route_table_id", &ids::ROUTE_TABLE), place: Place::InSubnet("properties.routeTable") }
        .resource("Steers a subnet's traffic by a route table.", "azurerm_route_table")
}

pub(super) fn of_nat_gateway() -> Resource<Client> {
    Association { member: ("nat_gateway_id", &ids::NAT_GATEWAY), place: Place::InSubnet("properties.natGateway") }
        .resource("Sends a subnet's traffic to the internet through a NAT gateway.", "azurerm_nat_gateway")
}

pub(super) fn of_public_ip() -> Resource<Client> {
    Association { member: ("public_ip_address_id", &ids::PUBLIC_IP), place: Place::InGateway }
        .resource("Gives a NAT gateway a public IP address.", "azurerm_public_ip")
}

struct Association {
    /// The argument that names the member, and its type.
    member: (&'static str, &'static IdType),
    place: Place,
}

/// Where the holder has the reference.
#[derive(Clone, Copy)]
enum Place {
    /// Alone at this path. The association's ID is the subnet's.
    InSubnet(&'static str),
    /// In a NAT gateway's list for the address's IP version. The association's ID is `GATEWAY|ADDRESS`.
    InGateway,
}

fn refers_to(reference: &Json, target: &str) -> bool {
    reference.text("id").is_some_and(|found| id::same(found, target))
}

impl Place {
    /// The argument that names the holder, and where that lives.
    fn holder(self) -> (&'static str, &'static Arm) {
        match self {
            Self::InSubnet(_) => ("subnet_id", &subnet::ARM),
            Self::InGateway => ("nat_gateway_id", &nat_gateway::ARM),
        }
    }

    /// The ID of `member` in `holder`, or of another that has its place.
    fn occupant<'a>(self, holder: &'a Json, member: &str) -> Option<&'a str> {
        match self {
            Self::InSubnet(at) => holder.at(at).text("id"),
            Self::InGateway => {
                let mut addresses = holder.items(IPV4_ADDRESSES).iter().chain(holder.items(IPV6_ADDRESSES));
                addresses.find(|address| refers_to(address, member))?.text("id")
            }
        }
    }

    fn holds(self, holder: &Json, member: &str) -> bool {
        self.occupant(holder, member).is_some_and(|found| id::same(found, member))
    }

    /// Whether the member's own document says that `holder` uses it.
    fn is_used_by(self, member: &Json, holder: &str) -> bool {
        match self {
            Self::InSubnet(_) => member.items("properties.subnets").iter().any(|user| refers_to(user, holder)),
            Self::InGateway => refers_to(member.at("properties.natGateway"), holder),
        }
    }

    async fn attach(self, client: &Client, holder: &mut Json, member: &str) -> Result<()> {
        let reference = json!({"id": member});
        match self {
            Self::InSubnet(at) => holder.put(at, reference),
            Self::InGateway => {
                let address = client.existing(member, VERSION).await?;
                let is_v6 = address.text("properties.publicIPAddressVersion") == Some("IPv6");
                let list = if is_v6 { IPV6_ADDRESSES } else { IPV4_ADDRESSES };
                holder.put(list, [holder.items(list), &[reference]].concat());
            }
        }
        Ok(())
    }

    fn detach(self, holder: &mut Json, member: &str) {
        match self {
            Self::InSubnet(at) => _ = holder.take_at(at),
            Self::InGateway => {
                for list in [IPV4_ADDRESSES, IPV6_ADDRESSES] {
                    if let Some(Json::Array(addresses)) = holder.at_mut(list) {
                        addresses.retain(|address| !refers_to(address, member));
                    }
                }
            }
        }
    }
}

impl Association {
    fn resource(self, doc: &'static str, member_type: &str) -> Resource<Client> {
        let (name, arm) = self.place.holder();
        let holder = match self.place {
            Place::InSubnet(_) => fields::parent_id(name, arm.kind).example("${azurerm_subnet.id}").doc("The subnet."),
            Place::InGateway => {
                fields::parent_id(name, arm.kind).refers_to("azurerm_nat_gateway", "id").doc("The NAT gateway.")
            }
        };
        let member = string(self.member.0)
            .required()
            .replaces()
            .format(self.member.1.format())
            .refers_to(member_type, "id")
            .at("member")
            .doc("What it is to use.");
        let mut resource =
            Resource::new(doc, Block::new([holder, member]), self).timeouts(Timeouts::minutes(30, 5, 30, 30));
        resource.block = resource.block.adjust("timeouts", |limits| limits.map_block(|all| all.without(&["update"])));
        resource
    }

    /// The IDs of the holder and the member.
    fn ends(&self, call: &Call) -> Result<(String, String)> {
        let (name, arm) = self.place.holder();
        Ok((arm.kind.canonical(call.required(name)?)?, self.member.1.canonical(call.required(self.member.0)?)?))
    }

    fn id(&self, holder: &str, member: &str) -> String {
        match self.place {
            Place::InSubnet(_) => holder.to_owned(),
            Place::InGateway => format!("{holder}|{member}"),
        }
    }

    /// Azure changes the member too, since that lists its users.
    fn locks(&self, holder: &str, member: &str) -> Vec<String> {
        [self.place.holder().1.locks(holder), vec![member.to_owned()]].concat()
    }

    /// The holder, ready to be sent back.
    async fn writable(&self, client: &Client, id: &str) -> Result<Option<Json>> {
        let mut holder = self.place.holder().1.at_rest(id, || client.get(id, VERSION)).await?;
        if holder.as_ref().is_some_and(|holder| !holder.at("properties").is_object()) {
            let detail = format!("Azure showed {id} without its properties, which a write would erase. Try again.");
            return Err(Error::new("Unexpected reply", detail));
        }
        holder.iter_mut().for_each(subnet::drop_users);
        Ok(holder)
    }
}

#[async_trait]
impl Lifecycle<Client> for Association {
    async fn create(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (holder_id, member) = self.ends(call)?;
        let id = self.id(&holder_id, &member);
        let _held = client.locks.hold(self.locks(&holder_id, &member)).await?;
        let missing = || self.place.holder().1.missing(&holder_id);
        let mut holder = self.writable(client, &holder_id).await?.ok_or_else(missing)?;
        if let Some(occupant) = self.place.occupant(&holder, &member) {
            let detail = format!("{holder_id} already uses {occupant}. To manage that, import it as {id}.");
            return Err(Error::new("The association already exists", detail));
        }
        self.place.attach(client, &mut holder, &member).await?;
        match client.start(client.request(Method::PUT, &holder_id, VERSION)?.json(&holder)).await {
            Ok(operation) => {
                call.created(id);
                operation.finish().await?;
                Ok(json!({"member": member}))
            }
            Err(refusal) => {
                if refusal.may_have_taken_effect
                    && let Ok(Some(now)) = client.get(&holder_id, VERSION).await
                    && self.place.holds(&now, &member)
                {
                    call.created(id);
                }
                Err(refusal.into())
            }
        }
    }

    async fn read(&self, client: &Client, call: &mut Call) -> Result<Option<Json>> {
        let (name, arm) = self.place.holder();
        let holder_id = arm.kind.canonical(call.required(name)?)?;
        let Some(holder) = client.get(&holder_id, VERSION).await? else { return Ok(None) };
        let member = call.text(self.member.0).unwrap_or_default();
        if let Some(occupant) = self.place.occupant(&holder, member) {
            return Ok(Some(json!({"member": occupant})));
        }
        // A reply may lack anything, so the member is asked too. Not everyone may read it.
        let Ok(member) = self.member.1.canonical(member) else { return Ok(None) };
        let is_used = match client.find(client.request(Method::GET, &member, VERSION)?).await {
            Err(refusal) if refusal.is_forbidden() => false,
            found => found?.is_some_and(|found| self.place.is_used_by(&found, &holder_id)),
        };
        Ok(is_used.then(|| json!({"member": member})))
    }

    async fn update(&self, _client: &Client, _call: &mut Call) -> Result<Json> {
        Err(Error::new("Internal error", "An association is replaced, never updated. Please report this."))
    }

    async fn delete(&self, client: &Client, call: &mut Call) -> Result<()> {
        let (holder_id, member) = self.ends(call)?;
        let _held = client.locks.hold(self.locks(&holder_id, &member)).await?;
        let holder = self.writable(client, &holder_id).await?;
        let Some(mut holder) = holder.filter(|holder| self.place.holds(holder, &member)) else { return Ok(()) };
        self.place.detach(&mut holder, &member);
        client.put(&holder_id, VERSION, &holder).await
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let (name, arm) = self.place.holder();
        let given = call.id()?;
        let (holder, member) = match (self.place, given.split_once('|')) {
            (Place::InSubnet(_), _) => (arm.kind.canonical(given)?, String::new()),
            (Place::InGateway, Some((gateway, address))) => {
                (arm.kind.canonical(gateway)?, self.member.1.canonical(address)?)
            }
            (Place::InGateway, None) => {
                let detail =
                    format!("{given:?} must be the NAT gateway's ID and the address's, with `|` between them.");
                return Err(Error::new("Invalid association ID", detail));
            }
        };
        call.set("id", self.id(&holder, &member));
        call.set(name, holder);
        call.set(self.member.0, member);
        Ok(())
    }
}
