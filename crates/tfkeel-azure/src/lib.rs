//! What both Azure providers share: Entra sign-in and HTTP.
