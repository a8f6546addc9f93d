//! `azuredevops_environment_resource_kubernetes`.

use tfkeel_sdk::prelude::*;

use crate::{
    client::{Client, Route},
    fields::project_id,
    rest::{Collection, Steps, Stock, import_in_project, invalid_import_id},
};

const ENVIRONMENT: Route = Route::new("{project_id}/_apis/distributedtask/environments/{environment_id}", 1);
const RESOURCES: Collection = Collection::at(Route::new(
    "{project_id}/_apis/distributedtask/environments/{environment_id}/providers/kubernetes",
    1,
))
.listed_in(ENVIRONMENT, ("expands", "resourceReferences"), "resources");

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([
        project_id(),
        integer("environment_id")
            .required()
            .unmapped()
            .refers_to("azuredevops_environment", "id")
            .doc("The environment's ID."),
        string("service_endpoint_id")
            .required()
            .format(&format::UUID)
            .refers_to("azuredevops_serviceendpoint_kubernetes", "id")
            .doc("The service connection to the cluster."),
        string("name").required().doc("The resource's name."),
        string("namespace").required().doc("The namespace in the cluster."),
        string("cluster_name").default("").always_sent().doc("The cluster's name."),
        string_set("tags").not_empty().always_sent().doc("Tags by which deployment jobs choose it."),
    ]);
    Resource::new("A Kubernetes namespace in an environment.", fields.map_fields(Field::replaces), Stock(Namespace))
        .timeouts(Timeouts::minutes(10, 5, 10, 10))
        .import_form("PROJECT/ENVIRONMENT-ID/ID")
        .import_id(|state| {
            Some(format!(
                "{}/{}/{}",
                state.text("project_id")?,
                state.at("environment_id").as_i64()?,
                state.text("id")?
            ))
        })
}

struct Namespace;

#[async_trait]
impl Steps for Namespace {
    fn collection(&self) -> &Collection {
        &RESOURCES
    }

    async fn import(&self, client: &Client, call: &mut Call) -> Result<()> {
        let invalid = invalid_import_id(call.id()?, "PROJECT/ENVIRONMENT-ID/ID");
        let parts = call.id()?.split('/').map(str::to_owned).collect::<Vec<_>>();
        let [_, environment, id] = parts.as_slice() else { return Err(invalid) };
        let environment: i64 = environment.parse().map_err(|_| invalid)?;
        import_in_project(client, call).await?;
        call.set("environment_id", environment);
        call.set("id", id.as_str());
        Ok(())
    }
}
