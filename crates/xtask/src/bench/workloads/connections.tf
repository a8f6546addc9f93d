resource "azuredevops_project" "main" {
  name = "connections"
}

resource "azuredevops_serviceendpoint_generic" "service" {
  count = var.size

  project_id            = azuredevops_project.main.id
  service_endpoint_name = "service-${count.index}"
  server_url            = "https://service-${count.index}.tfkeel.test"
  username              = "pipeline"
  password              = "password-${count.index}"
}
