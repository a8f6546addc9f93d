# A definition and an object of its kind, both planned before the cluster exists.

resource "kubernetes_manifest" "release_train_definition" {
  manifest = yamldecode(<<-YAML
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: releasetrains.delivery.example.com
    spec:
      group: delivery.example.com
      scope: Namespaced
      names: {kind: ReleaseTrain, plural: releasetrains}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    branch: {type: string}
                    departures: {type: integer, default: 1}
    YAML
  )
}

resource "kubernetes_manifest" "release_train" {
  manifest = {
    apiVersion = "delivery.example.com/v1"
    kind       = "ReleaseTrain"
    metadata   = { name = "main", namespace = local.namespace }
    spec       = { branch = "main" }
  }

  depends_on = [kubernetes_manifest.release_train_definition]
}
