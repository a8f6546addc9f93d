resource "azuredevops_project" "main" {
  name        = var.name
  description = "Builds ${var.name} and deploys it to its cluster."
}

# The whole cluster, by the kubeconfig that AKS hands out.
resource "azuredevops_serviceendpoint_kubernetes" "admin" {
  project_id            = azuredevops_project.main.id
  service_endpoint_name = "cluster-admin"
  apiserver_url         = azurerm_kubernetes_cluster.main.kube_config[0].host
  authorization_type    = "Kubeconfig"

  kubeconfig {
    kube_config = azurerm_kubernetes_cluster.main.kube_config_raw
  }
}

# One namespace, by the token that the cluster issues during this apply.
resource "azuredevops_serviceendpoint_kubernetes" "deployer" {
  project_id            = azuredevops_project.main.id
  service_endpoint_name = "cluster-deployer"
  apiserver_url         = azurerm_kubernetes_cluster.main.kube_config[0].host
  authorization_type    = "ServiceAccount"

  service_account {
    token   = base64encode(data.kubernetes_secret.deployer_token.data["token"])
    ca_cert = base64encode(data.kubernetes_secret.deployer_token.data["ca.crt"])
  }
}

resource "azuredevops_serviceendpoint_azurecr" "images" {
  project_id                = azuredevops_project.main.id
  service_endpoint_name     = "images"
  resource_group            = azurerm_resource_group.main.name
  azurecr_name              = azurerm_container_registry.images.name
  azurecr_spn_tenantid      = data.azurerm_subscription.current.tenant_id
  azurecr_subscription_id   = data.azurerm_subscription.current.subscription_id
  azurecr_subscription_name = data.azurerm_subscription.current.display_name
}

resource "azuredevops_variable_group" "deployment" {
  project_id   = azuredevops_project.main.id
  name         = "deployment"
  allow_access = true

  variable {
    name  = "NAMESPACE"
    value = local.namespace
  }

  variable {
    name  = "REGISTRY"
    value = azurerm_container_registry.images.login_server
  }

  variable {
    name  = "INGRESS_ADDRESS"
    value = azurerm_public_ip.ingress.ip_address
  }

  variable {
    name         = "STORAGE_KEY"
    is_secret    = true
    secret_value = azurerm_storage_account.files.primary_access_key
  }
}
