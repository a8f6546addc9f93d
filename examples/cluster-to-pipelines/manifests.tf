# What the deployer may do. These are planned before there is a cluster to ask about their kinds.

resource "kubernetes_manifest" "deployer_role" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "Role"
    metadata   = { name = "deployer", namespace = local.namespace }
    rules = [{
      apiGroups = ["apps"]
      resources = ["deployments"]
      verbs     = ["get", "list", "watch", "create", "patch"]
    }]
  }
}

resource "kubernetes_manifest" "deployer_binding" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "RoleBinding"
    metadata   = { name = "deployer", namespace = local.namespace }
    roleRef = {
      apiGroup = "rbac.authorization.k8s.io"
      kind     = "Role"
      name     = kubernetes_manifest.deployer_role.manifest.metadata.name
    }
    subjects = [{
      kind      = "ServiceAccount"
      name      = kubernetes_service_account_v1.deployer.metadata[0].name
      namespace = local.namespace
    }]
  }
}
