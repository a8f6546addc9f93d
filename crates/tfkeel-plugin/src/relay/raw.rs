//! A protobuf message as its fields, so that one can be changed while those we do not know stay.

use bytes::{Buf, Bytes};
use prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};

#[derive(Clone)]
enum Payload {
    Number(u64),
    Bytes(Bytes),
}

#[derive(Clone, Default)]
pub(super) struct Raw(Vec<(u32, Payload)>);

impl Raw {
    /// The protocol has only varints and lengths, so anything else ends the message.
    pub(super) fn parse(mut message: Bytes) -> Self {
        let field = || {
            let (tag, kind) = decode_key(&mut message).ok()?;
            let number = decode_varint(&mut message).ok()?;
            match kind {
                WireType::Varint => Some((tag, Payload::Number(number))),
                WireType::LengthDelimited => {
                    let length = usize::try_from(number).ok().filter(|length| *length <= message.remaining())?;
                    Some((tag, Payload::Bytes(message.split_to(length))))
                }
                _ => None,
            }
        };
        Self(std::iter::from_fn(field).collect())
    }

    pub(super) fn all(&self, tag: u32) -> impl Iterator<Item = &Bytes> {
        self.0.iter().filter_map(move |field| match field {
            (own, Payload::Bytes(bytes)) if *own == tag => Some(bytes),
            _ => None,
        })
    }

    /// Empty if it is absent, as protobuf has it.
    pub(super) fn bytes(&self, tag: u32) -> Bytes {
        self.all(tag).last().cloned().unwrap_or_default()
    }

    pub(super) fn text(&self, tag: u32) -> String {
        String::from_utf8_lossy(&self.bytes(tag)).into_owned()
    }

    pub(super) fn message(&self, tag: u32) -> Self {
        Self::parse(self.bytes(tag))
    }

    pub(super) fn number(&self, tag: u32) -> u64 {
        let own = self.0.iter().find_map(|field| match field {
            (own, Payload::Number(number)) if *own == tag => Some(*number),
            _ => None,
        });
        own.unwrap_or(0)
    }

    pub(super) fn push(&mut self, tag: u32, bytes: impl Into<Bytes>) {
        self.0.push((tag, Payload::Bytes(bytes.into())));
    }

    pub(super) fn without(mut self, tag: u32) -> Self {
        self.0.retain(|field| field.0 != tag);
        self
    }

    /// Replaces every field with this tag by one.
    pub(super) fn with(mut self, tag: u32, bytes: impl Into<Bytes>) -> Self {
        self = self.without(tag);
        self.push(tag, bytes);
        self
    }

    /// Changes each message with this tag.
    pub(super) fn edit(mut self, tag: u32, change: impl Fn(Self) -> Self) -> Self {
        for field in &mut self.0 {
            if let (true, Payload::Bytes(bytes)) = (field.0 == tag, &mut field.1) {
                *bytes = change(Self::parse(bytes.clone())).into();
            }
        }
        self
    }

    pub(super) fn retag(mut self, tag: impl Fn(u32) -> u32) -> Self {
        self.0.iter_mut().for_each(|field| field.0 = tag(field.0));
        self
    }
}

impl From<Raw> for Bytes {
    fn from(message: Raw) -> Self {
        let mut out = Vec::new();
        for (tag, payload) in message.0 {
            match payload {
                Payload::Number(number) => {
                    encode_key(tag, WireType::Varint, &mut out);
                    encode_varint(number, &mut out);
                }
                Payload::Bytes(bytes) => {
                    encode_key(tag, WireType::LengthDelimited, &mut out);
                    encode_varint(bytes.len() as u64, &mut out);
                    out.extend_from_slice(&bytes);
                }
            }
        }
        out.into()
    }
}
