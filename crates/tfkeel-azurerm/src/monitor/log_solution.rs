//! `azurerm_log_analytics_solution`. Its name at Azure is `SOLUTION(WORKSPACE)`.

use tfkeel_sdk::prelude::*;

use super::log_workspace;
use crate::{
    Client,
    arm::{self, Arm, Steps, fields, id, ids},
};

static ARM: Arm = Arm::new(&ids::LOG_ANALYTICS_SOLUTION, "2015-11-01-preview").patched();

pub(super) fn resource() -> Resource<Client> {
    let fixed = |name| string(name).replaces().format(&format::ANY_CASE);
    let plan = Block::new([
        string("name").computed().doc("The solution's name at Azure."),
        fixed("publisher").required().example("Microsoft").example("Contoso").doc("Who offers it."),
        fixed("product")
            .required()
            .example("OMSGallery/ContainerInsights")
            .example("OMSGallery/Security")
            .doc("The offer, such as `OMSGallery/ContainerInsights`."),
        string("promotion_code").replaces().always_sent().doc("A promotion code."),
    ]);
    let fields = Block::new([
        fields::id_part("solution_name")
            .example("ContainerInsights")
            .example("Security")
            .doc("The solution, such as `ContainerInsights`."),
        log_workspace::name("workspace_name")
            .refers_to("azurerm_log_analytics_workspace", "name")
            .doc("The name of the workspace."),
        string("workspace_resource_id")
            .required()
            .replaces()
            .format(ids::LOG_ANALYTICS_WORKSPACE.format())
            .at("properties.workspaceResourceId")
            .refers_to("azurerm_log_analytics_workspace", "id")
            .doc("The ID of the workspace."),
        fields::resource_group_name(),
        fields::location(),
        fields::tags(),
        block("plan", plan).required().doc("The offer in the marketplace."),
    ]);
    arm::resource("A solution that adds queries and tables to a Log Analytics workspace.", fields, Solution)
        .import_form("/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationsManagement/solutions/{solution_name}({workspace_name})")
        .upgrade(id::respell)
}

struct Solution;

#[async_trait]
impl Steps for Solution {
    fn arm(&self) -> &Arm {
        &ARM
    }

    async fn id(&self, client: &Client, call: &mut Call) -> Result<String> {
        let name = format!("{}({})", call.required("solution_name")?, call.required("workspace_name")?);
        ARM.kind.build(&[client.subscription_id(), call.required("resource_group_name")?, &name])
    }

    async fn create(&self, client: &Client, call: &mut Call, id: &str, mut body: Json) -> Result<()> {
        body.put("plan.name", id::name(id));
        ARM.create(client, call, id, body).await
    }

    async fn import(&self, _client: &Client, call: &mut Call) -> Result<()> {
        let id = ARM.kind.canonical(call.id()?)?;
        let (solution, workspace) =
            id::name(&id).strip_suffix(')').and_then(|name| name.rsplit_once('(')).ok_or_else(|| {
                Error::new("Invalid Log Analytics solution ID", format!("{id:?} must end in SOLUTION(WORKSPACE)."))
            })?;
        call.set("solution_name", solution);
        call.set("workspace_name", workspace);
        call.set("resource_group_name", id::name(id::parent(&id)));
        call.set("id", id.as_str());
        Ok(())
    }
}
