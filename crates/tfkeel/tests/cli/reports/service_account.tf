variable "namespace" {
  type = string
}

provider "azurerm" {
  features {}
}

provider "kubernetes" {
  host                   = azurerm_kubernetes_cluster.this.kube_config[0].host
  cluster_ca_certificate = base64decode(azurerm_kubernetes_cluster.this.kube_config[0].cluster_ca_certificate)
  client_certificate     = base64decode(azurerm_kubernetes_cluster.this.kube_config[0].client_certificate)
  client_key             = base64decode(azurerm_kubernetes_cluster.this.kube_config[0].client_key)
}

resource "azurerm_resource_group" "this" {
  name     = "lantern"
  location = "northeurope"
}

resource "azurerm_kubernetes_cluster" "this" {
  name                = "lantern"
  resource_group_name = azurerm_resource_group.this.name
  location            = azurerm_resource_group.this.location
  dns_prefix          = "lantern"

  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D4s_v5"
    node_count = 1

    upgrade_settings {
      max_surge = "10%"
    }
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "kubernetes_service_account_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = var.namespace
  }
}

resource "kubernetes_secret_v1" "token" {
  type = "kubernetes.io/service-account-token"

  metadata {
    name        = "deployer-token"
    namespace   = var.namespace
    annotations = { "kubernetes.io/service-account.name" = kubernetes_service_account_v1.deployer.metadata[0].name }
  }
}

# The read waits for the apply. Until then Terraform takes the placeholder in binary_data as the known token.
data "kubernetes_secret" "token" {
  binary_data = { token = "" }

  metadata {
    name      = kubernetes_secret_v1.token.metadata[0].name
    namespace = var.namespace
  }
}

resource "azuredevops_project" "this" {
  name = "lantern"
}

resource "azuredevops_serviceendpoint_kubernetes" "cluster" {
  project_id            = azuredevops_project.this.id
  service_endpoint_name = "cluster"
  apiserver_url         = azurerm_kubernetes_cluster.this.kube_config[0].host
  authorization_type    = "ServiceAccount"

  service_account {
    token   = data.kubernetes_secret.token.binary_data["token"]
    ca_cert = base64encode(data.kubernetes_secret.token.data["ca.crt"])
  }
}
