//! `azuredevops_check_exclusive_lock`.

use tfkeel_sdk::prelude::*;

use super::check::{self, MONTH};
use crate::Client;

pub(super) fn resource() -> Resource<Client> {
    let fields = Block::new([check::timeout(MONTH, MONTH)]).constant("settings", json!({}));
    check::resource("Lets one run at a time use a resource.", "2ef31ad6-baa0-403a-8b45-2cbc9b4e5563", fields)
}
