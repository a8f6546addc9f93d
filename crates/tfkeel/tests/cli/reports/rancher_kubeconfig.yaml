apiVersion: v1
kind: Config
clusters:
- name: "meadow"
  cluster:
    server: "https://rancher.example.test/k8s/clusters/c-7x2kq"
- name: "meadow-control-1"
  cluster:
    server: "https://192.0.2.31:6443"
    certificate-authority-data: "bm90IGEgY2Vy\
      dGlmaWNhdGU="

users:
- name: "meadow"
  user:
    token: "kubeconfig-u-4fj2:rancher-token-issued"

contexts:
- name: "meadow"
  context:
    user: "meadow"
    cluster: "meadow"
- name: "meadow-control-1"
  context:
    user: "meadow"
    cluster: "meadow-control-1"

current-context: "meadow"
