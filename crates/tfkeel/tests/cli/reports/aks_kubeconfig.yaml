apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: bm90IGEgY2VydGlmaWNhdGU=
    server: https://harbour.example.test:443
  name: harbour
contexts:
- context:
    cluster: harbour
    user: clusterUser_harbour_harbour
  name: harbour
current-context: harbour
kind: Config
preferences: {}
users:
- name: clusterUser_harbour_harbour
  user:
    token: aks-user-token
