//! Volume sources that turn keys or facts into files.

use tfkeel_sdk::prelude::*;

use super::environment;
use crate::{formats, shared::reference};

/// The keys of the config map or secret that the field `object` names.
pub fn keys(object: &'static str) -> Block {
    let item = Block::new([reference("key").needed().doc("The key."), path().needed(), own_mode()]);
    Block::new([
        reference(object).needed().doc("The object."),
        blocks("items", item).key(&["path"]).doc("The keys to show, and where; all of them, if there are none."),
        environment::optional(),
    ])
}

/// Facts about the pod.
pub fn facts() -> Block {
    let resource = environment::resource_field_ref().map_block(|inner| inner.adjust("container_name", Field::required));
    let item = Block::new([path().required(), own_mode(), environment::field_ref(), resource])
        .exactly_one_of(&["field_ref", "resource_field_ref"]);
    Block::new([blocks("items", item).key(&["path"]).doc("The files.")])
}

pub fn default_mode() -> Field {
    mode("default_mode").default("0644").doc("The permissions of the files, in octal.")
}

pub fn path() -> Field {
    string("path").format(&formats::RELATIVE_PATH).doc("The file's path in the volume.")
}

fn own_mode() -> Field {
    mode("mode").doc("The file's permissions in octal, if not the volume's.")
}

fn mode(name: &'static str) -> Field {
    string(name).format(&formats::FILE_MODE).sent_as(formats::file_mode())
}
