variable "name" {
  description = "What everything is named after: up to 14 lower-case letters and digits."
  type        = string
  default     = "bookshop"
}

variable "location" {
  description = "The Azure region."
  type        = string
  default     = "swedencentral"
}
