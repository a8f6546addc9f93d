resource "kubernetes_config_map_v1" "settings" {
  count = var.size

  metadata {
    name   = "settings-${count.index}"
    labels = { team = "platform" }
  }
  data = { level = "info", shard = count.index }
}
