//! Azure DevOps, Resource Manager and Entra on loopback.
