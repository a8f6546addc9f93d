provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "main" {
  name     = "storage"
  location = "swedencentral"
}

resource "azurerm_storage_account" "tenant" {
  count = var.size

  name                     = "tenant${count.index}"
  resource_group_name      = azurerm_resource_group.main.name
  location                 = azurerm_resource_group.main.location
  account_tier             = "Standard"
  account_replication_type = "ZRS"
}
