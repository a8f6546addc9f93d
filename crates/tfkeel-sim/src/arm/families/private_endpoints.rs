//! Private endpoints, the network interface that each brings, and their DNS zone groups.

use ipnet::IpNet;
use serde_json::{Value, json};

use super::network_parts::with_siblings;
use super::virtual_networks::{NETWORKING, new_etag};
use crate::arm::groups;
use crate::arm::kind::{Kind, Placement};
use crate::arm::rule::Rule::{Fixed, ReadOnly, Reference, Required};
use crate::arm::target::{group_of, name_of};
use crate::arm::write::Write;
use crate::generate;
use crate::json::{Json, each};
use crate::reply::{Refusal, ensure};

pub(super) const KINDS: &[Kind] = &[ENDPOINT, INTERFACE, ZONE_GROUP];

/// Each list of connections, and the status of one that is new in it.
const LISTS: [(&str, &str); 2] =
    [("privateLinkServiceConnections", "Approved"), ("manualPrivateLinkServiceConnections", "Pending")];
const ADDRESSES: &str = "properties.ipConfigurations.*.properties.privateIPAddress";
const OWN_INTERFACE: &str = "properties.networkInterfaces.0.id";
const CONFIGS: &str = "properties.privateDnsZoneConfigs";

pub(super) const ENDPOINT: Kind = Kind {
    name: "Microsoft.Network/privateEndpoints",
    rules: &[
        Required("subnet"),
        Reference("subnet.id"),
        Fixed("subnet.id"),
        Fixed("customNetworkInterfaceName"),
        ReadOnly("customDnsConfigs"),
        ReadOnly("networkInterfaces"),
        ReadOnly("resourceGuid"),
    ],
    accept: accept_endpoint,
    present: |store, endpoint| {
        if store.list(&ZONE_GROUP.collection(endpoint.text("id"))).next().is_some() {
            endpoint.set("properties.customDnsConfigs", json!([]));
        }
    },
    removed: |store, endpoint| endpoint.at(OWN_INTERFACE).into_iter().for_each(|id| drop(store.remove(id.text("")))),
    ..NETWORKING
};

/// Only an endpoint makes one.
const INTERFACE: Kind = Kind {
    name: "Microsoft.Network/networkInterfaces",
    accept: |_| Err(Refusal::new(400, "InvalidResourceType", "The simulator has only the interfaces of endpoints.")),
    may_delete: |_, _| Err(Refusal::new(400, "NicInUseWithPrivateEndpoint", "A private endpoint uses the interface.")),
    ..NETWORKING
};

const ZONE_GROUP: Kind = Kind {
    name: "Microsoft.Network/privateEndpoints/privateDnsZoneGroups",
    placement: Placement::Child,
    rules: &[
        Required("privateDnsZoneConfigs.*.name"),
        Required("privateDnsZoneConfigs.*.properties.privateDnsZoneId"),
        Reference("privateDnsZoneConfigs.*.properties.privateDnsZoneId"),
    ],
    accept: accept_zone_group,
    ..NETWORKING
};

fn accept_endpoint(write: &mut Write) -> Result<(), Refusal> {
    let connections: Vec<_> = LISTS.iter().flat_map(|(list, _)| write.properties().items(list)).collect();
    let [connection] = connections.as_slice() else {
        return Err(Refusal::new(400, "PrivateEndpointMustHaveOneConnection", "An endpoint has one connection."));
    };
    let service = connection.text("properties.privateLinkServiceId").to_owned();
    if !service.ends_with(".azure.privatelinkservice") {
        write.check_reference(&service)?;
    }
    for (list, status) in LISTS {
        for connection in write.body.items_mut(&format!("properties.{list}")) {
            connection.fill(json!({
                "id": format!("{}/{list}/{}", write.id, connection.text("name")),
                "properties": {"provisioningState": "Succeeded", "privateLinkServiceConnectionState": {"status": status}},
            }));
        }
    }
    new_etag(write);
    write.fill(json!({
        "resourceGuid": generate::guid(), "customNetworkInterfaceName": "", "ipConfigurations": [],
        "privateLinkServiceConnections": [], "manualPrivateLinkServiceConnections": [],
    }));
    if write.is_new() {
        add_interface(write, name_of(&service))?;
    }
    Ok(())
}

fn add_interface(write: &mut Write, service: &str) -> Result<(), Refusal> {
    let name = match write.properties().text("customNetworkInterfaceName") {
        "" => format!("{}.nic.{}", write.name, write.properties().text("resourceGuid")),
        chosen => chosen.to_owned(),
    };
    let id = format!("{}/providers/{}/{name}", groups::id(group_of(&write.id)), INTERFACE.name);
    let free = !name.contains('/') && write.store.get(&id).is_none();
    ensure(free, 400, "InvalidResourceName", format!("The name '{name}' is taken or invalid."))?;
    let mut addresses: Vec<Value> = each(&write.body, ADDRESSES).into_iter().cloned().collect();
    if addresses.is_empty() {
        addresses.extend(free_address(write).map(Value::from));
    }
    let configurations = addresses.iter().map(|address| json!({"properties": {"privateIPAddress": address}}));
    write.effects.stored.push(json!({
        "id": id, "name": name, "type": INTERFACE.name, "location": write.body.text("location"),
        "properties": {
            "provisioningState": "Succeeded", "privateEndpoint": {"id": write.id},
            "ipConfigurations": Vec::from_iter(configurations),
        },
    }));
    write.set("networkInterfaces", json!([{"id": id}]));
    write.set("customDnsConfigs", json!([{"fqdn": format!("{service}.tfkeel.test"), "ipAddresses": addresses}]));
    Ok(())
}

/// Azure keeps the first four addresses of a subnet.
fn free_address(write: &Write) -> Option<String> {
    let subnet = write.store.get(write.properties().text("subnet.id"))?;
    let range = subnet.at("properties.addressPrefix").or(subnet.at("properties.addressPrefixes.0"))?;
    let taken: Vec<_> = INTERFACE.all(write.store).flat_map(|other| each(other, ADDRESSES)).collect();
    let hosts = range.text("").parse::<IpNet>().ok()?.hosts().skip(3);
    hosts.map(|host| host.to_string()).find(|host| !taken.iter().any(|other| other.is("", host)))
}

/// The records are only reported: nothing is written to the zones.
fn accept_zone_group(write: &mut Write) -> Result<(), Refusal> {
    let alone = with_siblings(write, &ZONE_GROUP).len() == 1;
    ensure(alone, 400, "MoreThanOnePrivateDnsZoneGroupPerPrivateEndpointNotAllowed", "An endpoint has one group.")?;
    let dns = write.parent.copy("properties.customDnsConfigs.0");
    let host = dns.text("fqdn").split('.').next().unwrap_or_default();
    for config in write.body.items_mut(CONFIGS) {
        let (name, zone) = (config.text("name").to_owned(), config.text("properties.privateDnsZoneId").to_owned());
        let earlier = write.earlier.items(CONFIGS).iter().find(|earlier| earlier.is("name", &name));
        let unmoved = earlier.is_none_or(|earlier| earlier.is("properties.privateDnsZoneId", &zone));
        let code = "UpdatingPrivateDnsZoneIdOnPrivateDnsZoneConfigNotAllowed";
        ensure(unmoved, 400, code, format!("The zone of {name} cannot change."))?;
        config.merge(json!({
            "id": format!("{}/privateDnsZoneConfigs/{name}", write.id),
            "properties": {"provisioningState": "Succeeded", "recordSets": [{
                "recordType": "A", "recordSetName": host, "fqdn": format!("{host}.{}", name_of(&zone)), "ttl": 10,
                "provisioningState": "Succeeded", "ipAddresses": dns.items("ipAddresses"),
            }]},
        }));
    }
    new_etag(write);
    write.set("provisioningState", "Succeeded");
    Ok(())
}
