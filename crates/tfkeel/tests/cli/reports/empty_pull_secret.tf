variable "namespace" {
  type = string
}

resource "kubernetes_job_v1" "seed" {
  metadata {
    name      = "seed"
    namespace = var.namespace
  }

  spec {
    template {
      metadata {}

      spec {
        image_pull_secrets {
          name = ""
        }

        container {
          name  = "seed"
          image = "seed:1"
        }
      }
    }
  }
}

resource "kubernetes_manifest" "settings" {
  for_each = toset(["blue", "green"])

  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = each.key, namespace = var.namespace }
    data       = { colour = each.key }
  }
}
