resource "kubernetes_manifest" "worker" {
  count = var.size

  manifest = provider::kubernetes::manifest_decode(<<-YAML
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: manifest-${count.index}, namespace: default}
    spec:
      replicas: 0
      selector: {matchLabels: {manifest: "${count.index}"}}
      template:
        metadata: {labels: {manifest: "${count.index}"}}
        spec:
          containers: [{name: main, image: "simulated.invalid/worker:1"}]
    YAML
  )
}
