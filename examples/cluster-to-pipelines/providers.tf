# An AKS cluster, a job in it, and an Azure DevOps project that can deploy to it, in one apply.
#
# `cargo xtask demo` runs this against a simulator. For the real services, which charge for it, set ARM_TENANT_ID,
# ARM_SUBSCRIPTION_ID, ARM_CLIENT_ID, ARM_CLIENT_SECRET, AZDO_ORG_SERVICE_URL and AZDO_PERSONAL_ACCESS_TOKEN.
# The principal must be allowed to assign roles.

terraform {
  required_providers {
    azuredevops = { source = "microsoft/azuredevops" }
    azurerm     = { source = "hashicorp/azurerm" }
    kubernetes  = { source = "hashicorp/kubernetes" }
  }
}

provider "azurerm" {
  features {}
}

provider "azuredevops" {}

# None of these is known until the cluster exists.
provider "kubernetes" {
  host                   = azurerm_kubernetes_cluster.main.kube_config[0].host
  cluster_ca_certificate = base64decode(azurerm_kubernetes_cluster.main.kube_config[0].cluster_ca_certificate)
  client_certificate     = base64decode(azurerm_kubernetes_cluster.main.kube_config[0].client_certificate)
  client_key             = base64decode(azurerm_kubernetes_cluster.main.kube_config[0].client_key)
}
