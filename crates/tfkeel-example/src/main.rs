//! A small provider to start from. Its "service" is a folder of JSON files, so it runs anywhere.
//!
//! `shelf` is the client, and `note` a resource with a data source and an ephemeral resource beside it.

mod note;
mod shelf;

use std::process::ExitCode;

use tfkeel_sdk::{Function, FunctionError, Provider, prelude::*};

use crate::shelf::Shelf;

fn main() -> ExitCode {
    let settings =
        Block::new([string("folder").required().env(&["NOTES_FOLDER"]).doc("The folder that holds the notes.")]);
    Provider::new("tfkeel/notes", settings, Shelf::open)
        .resource("notes_note", note::resource)
        .resource("notes_memo", || note::resource().deprecated("Use `notes_note`, with a `moved` block."))
        .data_source("notes_note", note::data_source)
        .ephemeral("notes_pin", note::pin)
        .function(Function::new("word_count", "Counts words.", Type::Number, word_count).parameter(
            "text",
            Type::String,
            "The text.",
        ))
        .serve()
}

fn word_count(arguments: &[Value]) -> Result<Value, FunctionError> {
    let words = arguments.first().and_then(Value::as_str).unwrap_or_default().split_whitespace().count();
    i64::try_from(words)
        .map(Value::from)
        .map_err(|_| FunctionError { text: "the text is too long".into(), argument: Some(0) })
}
