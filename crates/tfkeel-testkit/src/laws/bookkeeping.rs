//! What a cluster adds to an object by timing or by chance, so that two creates of one configuration differ in it.

use std::sync::LazyLock;

use regex::Regex;
use tfkeel_sdk::{Document, Json};

const HISTORY: [&str; 4] = ["metadata.managedFields", "metadata.generation", "metadata.resourceVersion", "status"];

static TOKEN_VOLUME: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"kube-api-access-\w{5}").ok());

/// The text of `object` without it.
pub(super) fn stripped(mut object: Json) -> String {
    drop_annotations_of_controllers(&mut object);
    HISTORY.iter().for_each(|path| _ = object.take_at(path));
    TOKEN_VOLUME.iter().fold(object.to_string(), |text, name| name.replace_all(&text, "kube-api-access").into_owned())
}

/// A read may come before or after a controller's first look at the object.
fn drop_annotations_of_controllers(object: &mut Json) {
    let Json::Object(mut annotations) = object.take_at("metadata.annotations") else { return };
    let entries = object.items("metadata.managedFields").iter();
    let owned = entries
        .filter(|entry| entry.text("manager") == Some("kube-controller-manager"))
        .filter_map(|entry| entry.at("fieldsV1.f:metadata.f:annotations").as_object());
    for key in owned.flat_map(|fields| fields.keys()).filter_map(|field| field.strip_prefix("f:")) {
        annotations.remove(key);
    }
    if !annotations.is_empty() {
        object.put("metadata.annotations", annotations);
    }
}

#[cfg(test)]
mod tests {
    use tfkeel_sdk::json;

    use super::*;

    #[test]
    fn only_the_annotations_of_controllers_go() {
        let owns = |manager: &str, field: &str| json!({"manager": manager, "fieldsV1": {"f:metadata": {"f:annotations": {field: {}}}}});
        let managers = [owns("kube-controller-manager", "f:a.io/revision"), owns("Terraform", "f:team")];
        let with = |annotations| stripped(json!({"metadata": {"annotations": annotations, "managedFields": managers}}));
        assert_eq!(with(json!({"a.io/revision": "1"})), r#"{"metadata":{}}"#);
        assert_eq!(with(json!({"a.io/revision": "1", "team": "x"})), r#"{"metadata":{"annotations":{"team":"x"}}}"#);
    }
}
