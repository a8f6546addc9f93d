//! The server's version, and the names of the namespaces.

use aws_lc_rs::digest;
use tfkeel_sdk::prelude::*;

use crate::{Client, client::ApiPath};

pub fn server_version() -> DataSource<Client> {
    let fields = Block::new([
        string("version").at("gitVersion").read_by(|info, _| number(info).map(Json::from)).doc("Such as `1.34.0`."),
        string("major").doc("The major version."),
        string("minor").doc("The minor version, which some clusters end with `+`."),
        string("git_version").doc("The release's tag."),
        string("git_commit").doc("The commit that it was built from."),
        string("git_tree_state").doc("Whether that had local changes."),
        string("build_date").doc("When it was built."),
        string("go_version").doc("The version of Go that it was built with."),
        string("compiler").doc("The compiler."),
        string("platform").doc("Its operating system and architecture."),
    ]);
    DataSource::new("The version of the API server.", fields.map_fields(Field::computed), Version)
}

fn number(info: &Json) -> Option<&str> {
    info.text("gitVersion").map(|tag| tag.trim_start_matches('v'))
}

struct Version;

#[async_trait]
impl Lookup<Client> for Version {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let info = client.get_route("/version").await?;
        let version = number(&info).ok_or_else(|| {
            Error::new(
                "Cannot read the version",
                "The reply has none. Check that the provider's host is the API server.",
            )
        })?;
        call.set("id", version);
        Ok(info)
    }
}

pub fn all_namespaces() -> DataSource<Client> {
    let names = string_list("namespaces").computed().doc("Their names.");
    DataSource::new("Every namespace of the cluster.", Block::new([names]), Namespaces)
}

struct Namespaces;

#[async_trait]
impl Lookup<Client> for Namespaces {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let namespaces = client.list(&ApiPath::new("v1", "namespaces")).await?;
        call.set("id", id_of_listing(&namespaces));
        Ok(json!({"namespaces": names(&namespaces).collect::<Vec<_>>()}))
    }
}

fn names(objects: &[Json]) -> impl Iterator<Item = &str> {
    objects.iter().filter_map(|object| object.text("metadata.name"))
}

/// The SHA-256 of the objects' names.
pub fn id_of_listing(objects: &[Json]) -> String {
    let sum = digest::digest(&digest::SHA256, names(objects).collect::<String>().as_bytes());
    sum.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
