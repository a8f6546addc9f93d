//! Values, paths and diagnostics as messages.

use std::time::SystemTime;

use tfkeel_value::{Path, Step, Type, Value, msgpack, state};

use super::calls as wire;
use crate::{Diagnostic, Server, Severity, Subject};

/// Encodes and decodes the values of one subject.
pub struct Codec {
    ty: Type,
    identity: Option<Type>,
}

impl Codec {
    pub fn of(ty: Type) -> Self {
        Self { ty, identity: None }
    }

    pub fn new(server: &dyn Server, subject: Subject<'_>) -> Result<Self, Diagnostic> {
        let ty = server.value_type(subject).ok_or_else(|| {
            Diagnostic::new(
                "Unsupported type",
                format!("This provider does not serve {subject:?}. Check its spelling."),
            )
        })?;
        let identity = match subject {
            Subject::Resource(name) => server.value_type(Subject::Identity(name)),
            _ => None,
        };
        Ok(Self { ty, identity })
    }

    pub fn decode(&self, value: Option<wire::DynamicValue>) -> Result<Value, Diagnostic> {
        decode(value, &self.ty)
    }

    pub fn encode(&self, value: &Value) -> Result<Option<wire::DynamicValue>, Diagnostic> {
        encode(value, &self.ty).map(Some)
    }

    pub fn decode_identity(&self, identity: Option<wire::Identity>) -> Result<Value, Diagnostic> {
        self.identity.as_ref().map_or(Ok(Value::Null), |ty| decode(identity.and_then(|identity| identity.data), ty))
    }

    pub fn encode_identity(&self, identity: &Value) -> Result<Option<wire::Identity>, Diagnostic> {
        let ty = self.identity.as_ref().filter(|_| !identity.is_null());
        ty.map(|ty| Ok(wire::Identity { data: Some(encode(identity, ty)?) })).transpose()
    }
}

fn decode(value: Option<wire::DynamicValue>, ty: &Type) -> Result<Value, Diagnostic> {
    let decoded = match value {
        Some(value) if !value.msgpack.is_empty() => msgpack::decode(&value.msgpack, ty),
        Some(value) if !value.json.is_empty() => state::decode(&value.json, ty),
        _ => Ok(Value::Null),
    };
    decoded.map_err(|error| Diagnostic::new("Cannot read a value from Terraform", error.to_string()))
}

fn encode(value: &Value, ty: &Type) -> Result<wire::DynamicValue, Diagnostic> {
    match msgpack::encode(value, ty) {
        Ok(bytes) => Ok(wire::DynamicValue { msgpack: bytes.into(), ..Default::default() }),
        Err(error) => Err(Diagnostic::new(
            "Internal error",
            format!("A result does not fit its type ({error}). Please report this."),
        )),
    }
}

pub fn path(path: Path) -> wire::AttributePath {
    let step = |step: Step| match step {
        Step::Attribute(name) => wire::PathStep { attribute: Some(name.into_owned()), ..Default::default() },
        Step::Key(key) => wire::PathStep { key: Some(key), ..Default::default() },
        Step::Index(index) => wire::PathStep { index: i64::try_from(index).ok(), ..Default::default() },
    };
    wire::AttributePath { steps: path.0.into_iter().map(step).collect() }
}

pub fn diagnostics(all: Vec<Diagnostic>) -> Vec<wire::Diagnostic> {
    let convert = |diagnostic: Diagnostic| wire::Diagnostic {
        severity: match diagnostic.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
        },
        summary: diagnostic.summary,
        detail: diagnostic.detail,
        attribute: (!diagnostic.path.is_empty()).then(|| path(diagnostic.path)),
    };
    all.into_iter().map(convert).collect()
}

pub fn timestamp(time: SystemTime) -> wire::Timestamp {
    let seconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
    wire::Timestamp { seconds: i64::try_from(seconds).unwrap_or(i64::MAX) }
}
