resource "kubernetes_deployment_v1" "worker" {
  count = var.size

  metadata {
    name = "worker-${count.index}"
  }
  spec {
    replicas = 0
    selector {
      match_labels = { worker = count.index }
    }
    template {
      metadata {
        labels = { worker = count.index }
      }
      spec {
        container {
          name  = "main"
          image = "simulated.invalid/worker:1"
          env {
            name  = "SHARD"
            value = count.index
          }
        }
      }
    }
  }
}
