//! Turns each call's message into a method of [`Server`], and its result back.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use prost::Message;

use crate::{
    Calls, Change, Diagnostic, FunctionError, Instance, Server, Status, Stored, Subject,
    wire::{self, Codec},
};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Serves the protocol's calls from a [`Server`].
pub struct Dispatcher(pub Arc<dyn Server>);

fn decode<T: Message + Default>(request: Bytes) -> std::result::Result<T, Status> {
    T::decode(request).map_err(|error| Status::invalid_argument(error.to_string()))
}

/// The reply's bytes. A failure goes out as a diagnostic under `tag`, which is where that reply keeps them.
fn reply(result: Result<impl Message>, tag: u32) -> Vec<u8> {
    result.map(|reply| reply.encode_to_vec()).unwrap_or_else(|error| {
        let mut bytes = Vec::new();
        prost::encoding::message::encode_repeated(tag, &wire::diagnostics(vec![error]), &mut bytes);
        bytes
    })
}

#[async_trait]
impl Calls for Dispatcher {
    async fn call(&self, method: &str, request: Bytes) -> std::result::Result<Vec<Bytes>, Status> {
        let bytes = match method {
            "GetProviderSchema" => wire::provider_schema(self.0.schema()),
            "GetFunctions" => wire::functions(self.0.schema().functions).encode_to_vec(),
            "GetResourceIdentitySchemas" => wire::identity_schemas(self.0.identity_schemas()).encode_to_vec(),
            "ValidateProviderConfig" => reply(self.validate_provider(decode(request)?), 2),
            "ValidateResourceConfig" => {
                let wire::ValidateResourceRequest { type_name, config, client } = decode(request)?;
                let write_only_allowed = client.is_some_and(|client| client.write_only_allowed);
                reply(self.validate(Subject::Resource(&type_name), config, write_only_allowed), 1)
            }
            "ValidateDataResourceConfig" => {
                let wire::ConfigRequest { type_name, config } = decode(request)?;
                reply(self.validate(Subject::DataSource(&type_name), config, false), 1)
            }
            "ValidateEphemeralResourceConfig" => {
                let wire::ConfigRequest { type_name, config } = decode(request)?;
                reply(self.validate(Subject::Ephemeral(&type_name), config, false), 1)
            }
            "ConfigureProvider" => reply(self.configure(decode(request)?), 1),
            "UpgradeResourceState" => reply(self.upgrade_state(&decode(request)?), 2),
            "UpgradeResourceIdentity" => reply(self.upgrade_identity(&decode(request)?), 2),
            "MoveResourceState" => reply(self.move_state(decode(request)?), 2),
            "ReadResource" => reply(self.read(decode(request)?).await, 2),
            "PlanResourceChange" => reply(self.plan(decode(request)?).await, 4),
            "ApplyResourceChange" => reply(self.apply(decode(request)?).await, 3),
            "ImportResourceState" => reply(self.import(decode(request)?).await, 2),
            "ReadDataSource" => reply(self.read_data(decode(request)?).await, 2),
            "OpenEphemeralResource" => reply(self.open(decode(request)?).await, 1),
            "RenewEphemeralResource" => self.renew(decode(request)?).await.encode_to_vec(),
            "CloseEphemeralResource" => self.close(decode(request)?).await.encode_to_vec(),
            "CallFunction" => self.call_function(decode(request)?).encode_to_vec(),
            "StopProvider" => {
                self.0.stop();
                Vec::new()
            }
            _ => return Err(Status::unimplemented(method)),
        };
        Ok(vec![bytes.into()])
    }
}

fn stored(version: i64, raw: Option<&wire::RawState>) -> Stored<'_> {
    Stored { version, json: raw.map_or(&[], |raw| &raw.json) }
}

impl Dispatcher {
    fn codec(&self, subject: Subject<'_>) -> Result<Codec> {
        Codec::new(&*self.0, subject)
    }

    fn validate(
        &self,
        subject: Subject<'_>,
        config: Option<wire::DynamicValue>,
        write_only_allowed: bool,
    ) -> Result<wire::Diagnostics> {
        let config = self.codec(subject)?.decode(config)?;
        Ok(wire::Diagnostics { diagnostics: wire::diagnostics(self.0.validate(subject, &config, write_only_allowed)) })
    }

    fn validate_provider(&self, request: wire::ValidateProviderRequest) -> Result<wire::ValidateProviderReply> {
        let diagnostics = self.validate(Subject::Provider, request.config, false)?.diagnostics;
        Ok(wire::ValidateProviderReply { diagnostics })
    }

    fn configure(&self, request: wire::ConfigureRequest) -> Result<wire::Diagnostics> {
        let config = self.codec(Subject::Provider)?.decode(request.config)?;
        Ok(wire::Diagnostics { diagnostics: wire::diagnostics(self.0.configure(config)) })
    }

    fn upgrade_state(&self, request: &wire::UpgradeRequest) -> Result<wire::StateReply> {
        let subject = Subject::Resource(&request.type_name);
        let codec = self.codec(subject)?;
        let answer = self.0.upgrade(subject, stored(request.version, request.raw.as_ref()));
        Ok(wire::StateReply { state: codec.encode(&answer.value)?, diagnostics: wire::diagnostics(answer.diagnostics) })
    }

    fn upgrade_identity(&self, request: &wire::UpgradeRequest) -> Result<wire::UpgradeIdentityReply> {
        let subject = Subject::Identity(&request.type_name);
        let codec = self.codec(subject)?;
        let answer = self.0.upgrade(subject, stored(request.version, request.raw.as_ref()));
        let identity = Some(wire::Identity { data: codec.encode(&answer.value)? });
        Ok(wire::UpgradeIdentityReply { identity, diagnostics: wire::diagnostics(answer.diagnostics) })
    }

    fn move_state(&self, request: wire::MoveRequest) -> Result<wire::MoveReply> {
        let codec = self.codec(Subject::Resource(&request.target_type))?;
        let source = stored(request.source_version, request.source.as_ref());
        let answer = self.0.move_state(&request.target_type, &request.source_type, source, request.private);
        Ok(wire::MoveReply {
            state: codec.encode(&answer.value.state)?,
            identity: codec.encode_identity(&answer.value.identity)?,
            private: answer.value.private,
            diagnostics: wire::diagnostics(answer.diagnostics),
        })
    }

    async fn read(&self, request: wire::ReadRequest) -> Result<wire::ReadReply> {
        let codec = self.codec(Subject::Resource(&request.type_name))?;
        let current = Instance {
            state: codec.decode(request.state)?,
            identity: codec.decode_identity(request.identity)?,
            private: request.private,
        };
        let answer = self.0.read(&request.type_name, current).await;
        Ok(wire::ReadReply {
            state: codec.encode(&answer.value.state)?,
            identity: codec.encode_identity(&answer.value.identity)?,
            private: answer.value.private,
            diagnostics: wire::diagnostics(answer.diagnostics),
        })
    }

    async fn plan(&self, request: wire::PlanRequest) -> Result<wire::PlanReply> {
        let codec = self.codec(Subject::Resource(&request.type_name))?;
        let prior = Instance {
            state: codec.decode(request.prior)?,
            identity: codec.decode_identity(request.identity)?,
            private: request.private,
        };
        let answer = self.0.plan(&request.type_name, prior, codec.decode(request.config)?).await;
        Ok(wire::PlanReply {
            state: codec.encode(&answer.value.planned.state)?,
            identity: codec.encode_identity(&answer.value.planned.identity)?,
            private: answer.value.planned.private,
            requires_replace: answer.value.requires_replace.into_iter().map(wire::path).collect(),
            diagnostics: wire::diagnostics(answer.diagnostics),
            // Defaults and blocks that a service fills in are unlawful without it. The SDK checks the rules instead.
            legacy_type_system: true,
        })
    }

    async fn apply(&self, request: wire::ApplyRequest) -> Result<wire::ApplyReply> {
        let codec = self.codec(Subject::Resource(&request.type_name))?;
        let planned = Instance {
            state: codec.decode(request.planned)?,
            identity: codec.decode_identity(request.identity)?,
            private: request.private,
        };
        let change = Change { prior: codec.decode(request.prior)?, planned, config: codec.decode(request.config)? };
        let answer = self.0.apply(&request.type_name, change).await;
        Ok(wire::ApplyReply {
            state: codec.encode(&answer.value.state)?,
            identity: codec.encode_identity(&answer.value.identity)?,
            private: answer.value.private,
            diagnostics: wire::diagnostics(answer.diagnostics),
            legacy_type_system: true,
        })
    }

    async fn import(&self, request: wire::ImportRequest) -> Result<wire::ImportReply> {
        let codec = self.codec(Subject::Resource(&request.type_name))?;
        let answer = self.0.import(&request.type_name, &request.id, codec.decode_identity(request.identity)?).await;
        let mut imported = Vec::new();
        if !answer.failed() {
            imported.push(wire::Imported {
                type_name: request.type_name,
                state: codec.encode(&answer.value.state)?,
                identity: codec.encode_identity(&answer.value.identity)?,
                private: answer.value.private,
            });
        }
        Ok(wire::ImportReply { imported, diagnostics: wire::diagnostics(answer.diagnostics) })
    }

    async fn read_data(&self, request: wire::ConfigRequest) -> Result<wire::StateReply> {
        let codec = self.codec(Subject::DataSource(&request.type_name))?;
        let answer = self.0.read_data(&request.type_name, codec.decode(request.config)?).await;
        Ok(wire::StateReply { state: codec.encode(&answer.value)?, diagnostics: wire::diagnostics(answer.diagnostics) })
    }

    async fn open(&self, request: wire::ConfigRequest) -> Result<wire::OpenReply> {
        let codec = self.codec(Subject::Ephemeral(&request.type_name))?;
        let answer = self.0.open(&request.type_name, codec.decode(request.config)?).await;
        Ok(wire::OpenReply {
            result: codec.encode(&answer.value.result)?,
            renew_at: answer.value.renew_at.map(wire::timestamp),
            private: Some(answer.value.private),
            diagnostics: wire::diagnostics(answer.diagnostics),
        })
    }

    async fn renew(&self, request: wire::LeaseRequest) -> wire::RenewReply {
        let answer = self.0.renew(&request.type_name, request.private.unwrap_or_default()).await;
        wire::RenewReply {
            renew_at: answer.value.renew_at.map(wire::timestamp),
            private: Some(answer.value.private),
            diagnostics: wire::diagnostics(answer.diagnostics),
        }
    }

    async fn close(&self, request: wire::LeaseRequest) -> wire::Diagnostics {
        let diagnostics = self.0.close(&request.type_name, request.private.unwrap_or_default()).await;
        wire::Diagnostics { diagnostics: wire::diagnostics(diagnostics) }
    }

    fn call_function(&self, request: wire::CallRequest) -> wire::CallReply {
        let failed = |error: Diagnostic| FunctionError { text: error.to_string(), argument: None };
        let call = || {
            let unknown = || FunctionError { text: format!("there is no function {:?}", request.name), argument: None };
            let function = self.0.function(&request.name).ok_or_else(unknown)?;
            let arguments = function.parameters.into_iter().zip(request.arguments);
            let arguments = arguments.map(|(parameter, argument)| Codec::of(parameter.ty).decode(Some(argument)));
            let result = self.0.call(&request.name, &arguments.collect::<Result<Vec<_>>>().map_err(failed)?)?;
            Codec::of(function.returns).encode(&result).map_err(failed)
        };
        match call() {
            Ok(result) => wire::CallReply { result, error: None },
            Err(FunctionError { text, argument }) => {
                let argument = argument.and_then(|position| i64::try_from(position).ok());
                wire::CallReply { result: None, error: Some(wire::FunctionError { text, argument }) }
            }
        }
    }
}
