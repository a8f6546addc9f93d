//! The protocol's encoding of values: msgpack that follows the schema's type.

use rmp::{Marker, encode as put};

use crate::{Error, Key, MAX_DEPTH, Map, Number, Step, Type, Value};

/// An extension of type 0 with one zero byte.
const UNKNOWN: [u8; 3] = [0xd4, 0, 0];

/// Encodes `value` as one of type `ty`.
pub fn encode(value: &Value, ty: &Type) -> Result<Vec<u8>, Error> {
    let mut out = put::ByteBuf::new();
    write(&mut out, value, ty, 0)?;
    Ok(out.into_vec())
}

/// Decodes a value of type `ty`. What Terraform says about an unknown (its refinements) is dropped.
pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value, Error> {
    let mut reader = Reader(bytes);
    let value = reader.value(ty, 0)?;
    if reader.0.is_empty() { Ok(value) } else { Err(Error::new("bytes follow the value")) }
}

fn mismatch(ty: &Type) -> Error {
    Error::new(format!("expected {}", ty.noun()))
}

fn length(count: usize) -> Result<u32, Error> {
    u32::try_from(count).map_err(|_| Error::new("too long for msgpack"))
}

// Writing to memory cannot fail, so the results of `put` say nothing.
fn write(out: &mut put::ByteBuf, value: &Value, ty: &Type, depth: usize) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(Error::too_deep());
    }
    match (ty, value) {
        (_, Value::Null) => _ = put::write_nil(out),
        (_, Value::Unknown) => out.as_mut_vec().extend(UNKNOWN),
        (Type::Dynamic, _) => match Type::of(value) {
            Type::Dynamic => write(out, value.untyped(), ty, depth + 1)?,
            own => {
                _ = put::write_array_len(out, 2);
                _ = put::write_bin(out, &own.to_json());
                write(out, value.untyped(), &own, depth)?;
            }
        },
        (_, Value::Typed(typed)) => write(out, &typed.1, ty, depth)?,
        (Type::Bool, Value::Bool(flag)) => _ = put::write_bool(out, *flag),
        (Type::String, Value::String(text)) => _ = put::write_str(out, text),
        (Type::Number, Value::Number(number)) => match number.as_i64() {
            Some(integer) => _ = put::write_sint(out, integer),
            None if number.is_infinite() => _ = put::write_f64(out, number.as_f64()),
            None => _ = put::write_str(out, &number.to_string()),
        },
        (Type::List(element) | Type::Set(element), Value::List(items)) => {
            write_items(out, items, std::iter::repeat(&**element), depth)?;
        }
        (Type::Tuple(types), Value::List(items)) if types.len() == items.len() => {
            write_items(out, items, types.iter(), depth)?;
        }
        (Type::Map(element), Value::Map(entries)) => {
            _ = put::write_map_len(out, length(entries.len())?);
            for (key, value) in entries {
                _ = put::write_str(out, key);
                write(out, value, element, depth + 1).map_err(|error| error.within(Step::Key(key.to_string())))?;
            }
        }
        (Type::Object(attributes), Value::Map(_)) => {
            _ = put::write_map_len(out, length(attributes.len())?);
            for (name, ty) in attributes.iter() {
                _ = put::write_str(out, name);
                write(out, value.get(name), ty, depth + 1)
                    .map_err(|error| error.within(Step::Attribute(name.clone())))?;
            }
        }
        _ => return Err(mismatch(ty)),
    }
    Ok(())
}

fn write_items<'a>(
    out: &mut put::ByteBuf,
    items: &[Value],
    types: impl Iterator<Item = &'a Type>,
    depth: usize,
) -> Result<(), Error> {
    _ = put::write_array_len(out, length(items.len())?);
    items.iter().zip(types).enumerate().try_for_each(|(index, (item, ty))| {
        write(out, item, ty, depth + 1).map_err(|error| error.within(Step::Index(index)))
    })
}

/// One msgpack item; a collection's elements follow it.
enum Token<'a> {
    Nil,
    Extension,
    Bool(bool),
    Number(Number),
    Bytes(&'a [u8]),
    Array(usize),
    Map(usize),
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or_else(|| Error::new("the value is cut short"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.take(N)?.try_into().map_err(|_| Error::new("the value is cut short"))
    }

    /// A big-endian length of `width` bytes.
    fn length(&mut self, width: usize) -> Result<usize, Error> {
        Ok(self.take(width)?.iter().fold(0, |length, byte| length << 8 | usize::from(*byte)))
    }

    fn bytes(&mut self, width: usize) -> Result<Token<'a>, Error> {
        let length = self.length(width)?;
        self.take(length).map(Token::Bytes)
    }

    fn extension(&mut self, length: usize) -> Result<Token<'a>, Error> {
        self.take(length.saturating_add(1)).map(|_| Token::Extension)
    }

    fn token(&mut self) -> Result<Token<'a>, Error> {
        let integer = |integer: i64| Ok(Token::Number(integer.into()));
        let number = |number: Option<Number>| number.map(Token::Number).ok_or_else(|| Error::new("not a number"));
        match Marker::from_u8(u8::from_be_bytes(self.array()?)) {
            Marker::Null => Ok(Token::Nil),
            Marker::True => Ok(Token::Bool(true)),
            Marker::False => Ok(Token::Bool(false)),
            Marker::FixPos(small) => integer(small.into()),
            Marker::FixNeg(small) => integer(small.into()),
            Marker::U8 => integer(u8::from_be_bytes(self.array()?).into()),
            Marker::U16 => integer(u16::from_be_bytes(self.array()?).into()),
            Marker::U32 => integer(u32::from_be_bytes(self.array()?).into()),
            Marker::U64 => number(Number::parse(&u64::from_be_bytes(self.array()?).to_string())),
            Marker::I8 => integer(i8::from_be_bytes(self.array()?).into()),
            Marker::I16 => integer(i16::from_be_bytes(self.array()?).into()),
            Marker::I32 => integer(i32::from_be_bytes(self.array()?).into()),
            Marker::I64 => integer(i64::from_be_bytes(self.array()?)),
            Marker::F32 => number(Number::from_f64(f32::from_be_bytes(self.array()?).into())),
            Marker::F64 => number(Number::from_f64(f64::from_be_bytes(self.array()?))),
            Marker::FixStr(length) => self.take(length.into()).map(Token::Bytes),
            Marker::Str8 | Marker::Bin8 => self.bytes(1),
            Marker::Str16 | Marker::Bin16 => self.bytes(2),
            Marker::Str32 | Marker::Bin32 => self.bytes(4),
            Marker::FixArray(length) => Ok(Token::Array(length.into())),
            Marker::Array16 => self.length(2).map(Token::Array),
            Marker::Array32 => self.length(4).map(Token::Array),
            Marker::FixMap(length) => Ok(Token::Map(length.into())),
            Marker::Map16 => self.length(2).map(Token::Map),
            Marker::Map32 => self.length(4).map(Token::Map),
            Marker::FixExt1 => self.extension(1),
            Marker::FixExt2 => self.extension(2),
            Marker::FixExt4 => self.extension(4),
            Marker::FixExt8 => self.extension(8),
            Marker::FixExt16 => self.extension(16),
            Marker::Ext8 => self.length(1).and_then(|length| self.extension(length)),
            Marker::Ext16 => self.length(2).and_then(|length| self.extension(length)),
            Marker::Ext32 => self.length(4).and_then(|length| self.extension(length)),
            Marker::Reserved => Err(Error::new("not msgpack")),
        }
    }

    fn text(&mut self) -> Result<&'a str, Error> {
        match self.token()? {
            Token::Bytes(bytes) => utf8(bytes),
            _ => Err(mismatch(&Type::String)),
        }
    }

    fn items<'t>(&mut self, types: impl Iterator<Item = &'t Type>, depth: usize) -> Result<Value, Error> {
        let item = |(index, ty)| self.value(ty, depth + 1).map_err(|error| error.within(Step::Index(index)));
        types.enumerate().map(item).collect()
    }

    fn value(&mut self, ty: &Type, depth: usize) -> Result<Value, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::too_deep());
        }
        match (ty, self.token()?) {
            (_, Token::Nil) => Ok(Value::Null),
            (_, Token::Extension) => Ok(Value::Unknown),
            (Type::Dynamic, Token::Array(2)) => match Type::from_json(self.text()?.as_bytes())? {
                Type::Dynamic => self.value(ty, depth + 1),
                own => self.value(&own, depth).map(|value| Value::typed(own, value)),
            },
            (Type::Bool, Token::Bool(flag)) => Ok(Value::Bool(flag)),
            (Type::String, Token::Bytes(bytes)) => Ok(Value::String(utf8(bytes)?.to_owned())),
            (Type::Number, Token::Number(number)) => Ok(Value::Number(number)),
            (Type::Number, Token::Bytes(bytes)) => {
                Number::parse(utf8(bytes)?).map(Value::Number).ok_or_else(|| mismatch(ty))
            }
            (Type::List(element) | Type::Set(element), Token::Array(count)) => {
                self.items(std::iter::repeat_n(&**element, count), depth)
            }
            (Type::Tuple(types), Token::Array(count)) if types.len() == count => self.items(types.iter(), depth),
            (Type::Map(element), Token::Map(count)) => {
                let entry = |_| {
                    let key = self.text()?.to_owned();
                    let value = self.value(element, depth + 1).map_err(|error| error.within(Step::Key(key.clone())))?;
                    Ok((Key::Owned(key), value))
                };
                (0..count).map(entry).collect::<Result<Map, Error>>().map(Value::Map)
            }
            (Type::Object(attributes), Token::Map(count)) => {
                let entry = |_| {
                    let name = self.text()?;
                    let (name, ty) =
                        attributes.get_key_value(name).ok_or_else(|| Error::new(format!("no attribute {name:?}")))?;
                    let value =
                        self.value(ty, depth + 1).map_err(|error| error.within(Step::Attribute(name.clone())))?;
                    Ok((name.clone(), value))
                };
                (0..count).map(entry).collect::<Result<Map, Error>>().map(Value::Map)
            }
            _ => Err(mismatch(ty)),
        }
    }
}

fn utf8(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|_| Error::new("text that is not UTF-8"))
}
