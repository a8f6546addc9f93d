//! The functions `normalise_resource_id` and `parse_resource_id`.
//!
//! Both go by the structure that all IDs share, so they take one of any type.

mod resource_id;
mod words;

use tfkeel_sdk::{Function, FunctionError, Provider, Type, Value};

use self::resource_id::ResourceId;
use crate::Client;

const PARTS: [&str; 7] = [
    "full_resource_type",
    "resource_group_name",
    "resource_name",
    "resource_provider",
    "resource_scope",
    "resource_type",
    "subscription_id",
];

pub(crate) fn register(provider: Provider<Client>) -> Provider<Client> {
    let parts =
        PARTS.map(|name| (name, Type::String)).into_iter().chain([("parent_resources", Type::map(Type::String))]);
    let functions = [
        Function::new(
            "normalise_resource_id",
            "Gives the fixed words of a resource ID their usual case. Names, and words that it does not know, stay.",
            Type::String,
            |arguments| Ok(given(arguments)?.to_string().into()),
        ),
        Function::new(
            "parse_resource_id",
            "Splits a resource ID into its parts. A part that it does not have is empty.",
            Type::object(parts),
            |arguments| Ok(given(arguments)?.parts()),
        ),
    ];
    let with_id = |function: Function| function.parameter("id", Type::String, "The resource ID.");
    functions.map(with_id).into_iter().fold(provider, Provider::function)
}

fn given(arguments: &[Value]) -> Result<ResourceId<'_>, FunctionError> {
    let id = arguments.first().and_then(Value::as_str).unwrap_or_default();
    ResourceId::parse(id).ok_or_else(|| FunctionError {
        text: format!(
            "{id:?} is no resource ID. One starts with /subscriptions/ or /providers/, and has a name after each type."
        ),
        argument: Some(0),
    })
}
