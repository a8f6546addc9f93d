resource "azuredevops_project" "main" {
  name = "variables"
}

resource "azuredevops_variable_group" "large" {
  project_id = azuredevops_project.main.id
  name       = "large"

  dynamic "variable" {
    for_each = range(var.size)
    content {
      name  = "key${variable.key}"
      value = "value ${variable.key}"
    }
  }
}
