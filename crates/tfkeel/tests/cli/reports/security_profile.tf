# In the spelling of azurerm 3: enable_auto_scaling, enable_https_traffic_only and storage_account_name.

provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "this" {
  name     = "granary"
  location = "North Europe"
}

resource "azurerm_kubernetes_cluster" "this" {
  name                = "granary"
  resource_group_name = azurerm_resource_group.this.name
  location            = azurerm_resource_group.this.location
  dns_prefix          = "granary"

  default_node_pool {
    name                = "system"
    vm_size             = "Standard_D4s_v5"
    enable_auto_scaling = true
    min_count           = 1
    max_count           = 3

    upgrade_settings {
      max_surge = "10%"
    }
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_storage_account" "this" {
  name                      = "granaryfiles"
  resource_group_name       = azurerm_resource_group.this.name
  location                  = azurerm_resource_group.this.location
  account_tier              = "Standard"
  account_replication_type  = "LRS"
  enable_https_traffic_only = true
}

resource "azurerm_storage_share" "this" {
  for_each = toset(["reports", "exports"])

  name                 = each.key
  storage_account_name = azurerm_storage_account.this.name
  quota                = 50
}
