//! Declare a field once, and get its schema, validation, plan, request and state.
