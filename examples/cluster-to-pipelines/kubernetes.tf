resource "kubernetes_namespace_v1" "app" {
  metadata {
    name = var.name
  }
}

locals {
  namespace = kubernetes_namespace_v1.app.metadata[0].name
}

resource "kubernetes_service_account_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = local.namespace
  }
}

# The cluster fills this with a token for the account.
resource "kubernetes_secret_v1" "deployer_token" {
  type = "kubernetes.io/service-account-token"

  metadata {
    name      = "deployer-token"
    namespace = local.namespace
    annotations = {
      "kubernetes.io/service-account.name" = kubernetes_service_account_v1.deployer.metadata[0].name
    }
  }
}

data "kubernetes_secret" "deployer_token" {
  metadata {
    name      = kubernetes_secret_v1.deployer_token.metadata[0].name
    namespace = local.namespace
  }
}

resource "kubernetes_job_v1" "migration" {
  metadata {
    name      = "migration"
    namespace = local.namespace
  }

  spec {
    backoff_limit = 2

    template {
      metadata {}

      spec {
        restart_policy = "Never"

        container {
          name    = "migrate"
          image   = "busybox:1.37"
          command = ["echo", "The catalogue is up to date."]
        }
      }
    }
  }

  timeouts {
    create = "5m"
  }
}
