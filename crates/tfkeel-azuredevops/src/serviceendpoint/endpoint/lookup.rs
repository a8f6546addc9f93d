//! The data sources that find a connection by its ID or name.

use tfkeel_sdk::prelude::*;

use super::{ENDPOINTS, description, fields::authorization};
use crate::{client::Client, fields::project_id};

/// The data source for the resource `type_name`, which also gives the fields `shown`.
pub(crate) fn data_source(
    doc: &'static str,
    type_name: &str,
    shown: impl IntoIterator<Item = Field>,
) -> DataSource<Client> {
    let find = Find { id: "service_endpoint_id", name: "service_endpoint_name" };
    let fields = find.fields(type_name).and([authorization()]).and(shown.into_iter().map(output));
    DataSource::new(doc, fields.exactly_one_of(&["service_endpoint_name", "service_endpoint_id"]), find)
}

/// The fields of `block` that have these names.
pub(crate) fn picked(block: &Block, names: &[&str]) -> Vec<Field> {
    block.fields.iter().filter(|field| names.contains(&field.name)).cloned().collect()
}

/// A resource's field as a data source has it.
pub(crate) fn output(field: Field) -> Field {
    field.env(&[]).computed()
}

/// Finds a connection by the one of these two fields that is set.
pub(crate) struct Find {
    pub id: &'static str,
    pub name: &'static str,
}

impl Find {
    /// Those two fields, the project and the description.
    pub(crate) fn fields(&self, type_name: &str) -> Block {
        let key =
            |name, at| string(name).optional_computed().at(at).refers_to(type_name, if at == "id" { at } else { name });
        Block::new([
            project_id(),
            key(self.id, "id").format(&format::UUID).doc("The connection's ID."),
            key(self.name, "name").format(&format::NOT_BLANK).doc("The connection's name."),
            output(description()),
        ])
    }
}

#[async_trait]
impl Lookup<Client> for Find {
    async fn read(&self, client: &Client, call: &mut Call) -> Result<Json> {
        let (field, found) = match call.text(self.id).map(str::to_owned) {
            Some(id) => {
                call.set("id", id);
                (self.id, Vec::from_iter(client.find(&ENDPOINTS.item(call.values())?).await?))
            }
            None => {
                let name = call.required(self.name)?;
                let mut listed = ENDPOINTS.list(client, call.values(), Some(name)).await?;
                listed.retain(|it| it.text("name").is_some_and(|own| own.to_lowercase() == name.to_lowercase()));
                (self.name, listed)
            }
        };
        let given = call.required(field)?.to_owned();
        let endpoint = match <[Json; 1]>::try_from(found) {
            Ok([endpoint]) => endpoint,
            Err(none) if none.is_empty() => {
                let detail =
                    format!("The project has no connection {given:?} that this identity may see. Check {field}.");
                return Err(Error::new("No such service connection", detail).at(field));
            }
            Err(several) => {
                let detail = format!("{} connections are called {given:?}. Give {} instead.", several.len(), self.id);
                return Err(Error::new("The name is ambiguous", detail).at(field));
            }
        };
        let Some(id) = endpoint.text("id").filter(|_| endpoint.text("type").is_some()) else {
            let detail = format!("Give the identity the User role on the connection {given:?}.");
            return Err(Error::new("The service connection's settings are hidden", detail));
        };
        call.set("id", id);
        Ok(endpoint)
    }
}
