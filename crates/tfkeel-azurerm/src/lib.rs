//! The azurerm provider.
