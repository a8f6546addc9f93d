provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "main" {
  name     = "identities"
  location = "swedencentral"
}

resource "azurerm_user_assigned_identity" "workload" {
  count = var.size

  name                = "workload-${count.index}"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
}
