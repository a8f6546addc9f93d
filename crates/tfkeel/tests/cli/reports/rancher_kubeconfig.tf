variable "namespace" {
  type = string
}

variable "issued" {
  type = string
}

variable "stale" {
  type = string
}

# Stands for the cluster that Rancher is making: its kubeconfig exists only once this is applied.
resource "kubernetes_secret_v1" "kubeconfig" {
  data = { unknown = var.issued, empty = var.issued, stale = var.issued }

  metadata {
    name      = "meadow-kubeconfig"
    namespace = var.namespace
  }
}

# The read waits for the apply. Until then Terraform takes the values in binary_data as known.
data "kubernetes_secret" "kubeconfig" {
  binary_data = { empty = "", stale = base64encode(var.stale) }

  metadata {
    name      = kubernetes_secret_v1.kubeconfig.metadata[0].name
    namespace = var.namespace
  }
}

locals {
  names = toset(["unknown", "empty", "stale"])

  # Each is named for what it is in the plan.
  kubeconfigs = {
    unknown = data.kubernetes_secret.kubeconfig.data["unknown"]
    empty   = base64decode(data.kubernetes_secret.kubeconfig.binary_data["empty"])
    stale   = base64decode(data.kubernetes_secret.kubeconfig.binary_data["stale"])
  }
}

resource "azuredevops_project" "this" {
  name = "meadow"
}

resource "azuredevops_serviceendpoint_kubernetes" "cluster" {
  for_each = local.names

  project_id            = azuredevops_project.this.id
  service_endpoint_name = each.key
  apiserver_url         = "https://rancher.example.test/k8s/clusters/c-7x2kq"
  authorization_type    = "Kubeconfig"

  kubeconfig {
    kube_config = local.kubeconfigs[each.key]
  }
}

resource "azuredevops_resource_authorization" "cluster" {
  for_each = local.names

  project_id  = azuredevops_project.this.id
  resource_id = azuredevops_serviceendpoint_kubernetes.cluster[each.key].id
  authorized  = true
}
