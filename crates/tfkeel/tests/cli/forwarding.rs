//! Native and forwarded azurerm types in one apply. A second copy of our own binary plays upstream.

use tfkeel_testkit::Cloud;

use crate::stage;

const NETWORK: &str = r#"
provider "azurerm" {
  features {}
}
variable "stage" { type = number }
resource "azurerm_resource_group" "main" {
  name     = "mixed"
  location = "westeurope"
}
resource "azurerm_virtual_network" "main" {
  name                = "shared"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
  address_space       = ["10.0.0.0/16"]
  dns_servers         = ["10.0.0.${var.stage + 4}"]
}
# Named, not referred to, so that Terraform lets them run beside the network's update.
resource "azurerm_subnet" "each" {
  count                = var.stage * 6
  name                 = "subnet-${count.index}"
  resource_group_name  = "mixed"
  virtual_network_name = "shared"
  address_prefixes     = ["10.0.${count.index}.0/24"]
}"#;

#[test]
fn a_forwarded_write_and_native_ones_take_turns_at_their_network() {
    let cloud = Cloud::start().unwrap();
    cloud.set_operation_polls(4);
    let mut project = stage::project(&cloud, NETWORK).unwrap();
    let upstream = env!("CARGO_BIN_EXE_terraform-provider-azurerm");
    project.env([("TFKEEL_UPSTREAM_AZURERM", upstream), ("TFKEEL_FORWARD", "azurerm_virtual_network")]);
    project.var("stage", "0").apply().unwrap();
    project.var("stage", "1").apply().unwrap();
    project.expect_empty_plan().unwrap();
    let requests = cloud.requests();
    let clashes: Vec<&str> = requests.iter().filter(|it| it.status == Some(409)).map(|it| it.path.as_str()).collect();
    assert_eq!(clashes, [""; 0]);
}
