variable "kubeconfig" {
  type = string
}

resource "azuredevops_project" "this" {
  name = "harbour"
}

resource "azuredevops_serviceendpoint_kubernetes" "cluster" {
  project_id            = azuredevops_project.this.id
  service_endpoint_name = "cluster"
  apiserver_url         = "https://harbour.example.test:"
  authorization_type    = "Kubeconfig"

  kubeconfig {
    kube_config = var.kubeconfig
  }
}

resource "azuredevops_serviceendpoint_azurecr" "images" {
  project_id                = azuredevops_project.this.id
  service_endpoint_name     = "images"
  resource_group            = "harbour"
  azurecr_name              = "harbourimages"
  azurecr_spn_tenantid      = "7e4a4700-0000-4000-8000-000000000001"
  azurecr_subscription_id   = "5b5c4100-0000-4000-8000-000000000002"
  azurecr_subscription_name = "Simulated subscription"
}

resource "azuredevops_variable_group" "connections" {
  project_id = azuredevops_project.this.id
  name       = "connections"

  variable {
    name  = "CLUSTER"
    value = azuredevops_serviceendpoint_kubernetes.cluster.id
  }

  variable {
    name  = "IMAGES"
    value = azuredevops_serviceendpoint_azurecr.images.id
  }
}
