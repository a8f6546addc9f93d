//! Making an object so that it is neither orphaned nor another's.

use tfkeel_sdk::{prelude::*, wait};
use uuid::Uuid;

use super::{Kind, kind};
use crate::{
    Client,
    client::{ApiPath, Progress},
    formats,
};

/// The API's own rules for a generated name: no vowels, and room for five letters within a DNS label.
const SUFFIX_LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
const SUFFIX_LENGTH: usize = 5;
const LONGEST_PREFIX: usize = 63 - SUFFIX_LENGTH;
const NAMES_TO_TRY: usize = 8;

/// Posts the object, and records it in `call`.
pub async fn create(client: &Client, kind: Kind, call: &mut Call) -> Result<(ApiPath, Json)> {
    let path = vacant_place(client, kind, call).await?;
    let mut body = call.body()?;
    body.put("apiVersion", kind.api_version);
    body.put("kind", kind.name);
    body.put("metadata.name", path.name());
    let object = match client.create(&path.collection(), &body).await {
        Ok(object) => object,
        Err(failure) if failure.may_have_applied => {
            match wait::in_grace(async { Ok(client.get(&path).await?) }).await {
                Ok(Some(found)) if holds(&found, &body) => found,
                Ok(Some(_)) => return Err(taken(&path)),
                Ok(None) => return Err(failure.into()),
                Err(_) => return Err(uncertain(&path, failure.into())),
            }
        }
        Err(failure) if failure.is_already_exists() => return Err(taken(&path)),
        Err(failure) => return Err(failure.into()),
    };
    call.created(kind::id(&path));
    call.set("metadata.name", path.name());
    Ok((path, object))
}

/// Waits for the cluster to make the object, lays the configuration over it, and records it in `call`.
pub async fn adopt(client: &Client, kind: Kind, call: &mut Call) -> Result<(ApiPath, Json)> {
    let path = kind.collection(call.text("metadata.namespace")).named(call.required("metadata.name")?);
    let exists = |object: Option<&Json>| {
        Ok(object.map_or_else(|| Progress::Waiting("it does not exist yet".to_owned()), |_| Progress::Done(())))
    };
    client.wait_until(&path, &path.to_string(), exists).await?;
    let object = client.merge_patch(&path, &call.body()?).await?;
    call.created(kind::id(&path));
    Ok((path, object))
}

/// Where the object will be, once it is known that nothing is there.
///
/// A name is generated here and not by the server, so that the object can be found if the reply is lost.
async fn vacant_place(client: &Client, kind: Kind, call: &Call) -> Result<ApiPath> {
    let collection = kind.collection(call.text("metadata.namespace"));
    let (name, prefix) = (call.text("metadata.name"), call.text("metadata.generate_name"));
    let mut tries = 0;
    loop {
        let path = match (name, prefix) {
            (None, Some(prefix)) => collection.clone().named(&generated_name(prefix)),
            _ => collection.clone().named(call.required("metadata.name")?),
        };
        tries += 1;
        match client.get(&path).await? {
            None => return Ok(path),
            Some(_) if tries == NAMES_TO_TRY => return Err(taken(&path)),
            Some(_) if name.is_none() => {}
            Some(old) if old.text("metadata.deletionTimestamp").is_some() => client.wait_until_gone(&path).await?,
            Some(_) => return Err(taken(&path)),
        }
    }
}

fn generated_name(prefix: &str) -> String {
    let random = Uuid::new_v4().into_bytes().into_iter().take(SUFFIX_LENGTH);
    let suffix = random.filter_map(|byte| SUFFIX_LETTERS.get(usize::from(byte) % SUFFIX_LETTERS.len()).copied());
    prefix.chars().take(LONGEST_PREFIX).chain(suffix.map(char::from)).collect()
}

/// Whether `stored` can have come from `sent`. The server adds defaults, drops zeros and respells quantities.
pub(crate) fn holds(stored: &Json, sent: &Json) -> bool {
    match (stored, sent) {
        (_, Json::Object(entries)) => {
            entries.iter().all(|(key, sent)| holds(stored.get(key).unwrap_or(&Json::Null), sent))
        }
        (_, Json::Array(items)) => items.iter().all(|sent| stored.items("").iter().any(|item| holds(item, sent))),
        (Json::Null, _) => Value::from_json(sent).is_zero(),
        (Json::String(stored), Json::String(sent)) => {
            stored == sent || [&formats::AMOUNT, &formats::BYTES].iter().any(|format| (format.same)(stored, sent))
        }
        _ => stored == sent,
    }
}

fn taken(path: &ApiPath) -> Error {
    let detail = format!("It already exists. Import it with the ID {:?}, or choose another name.", kind::id(path));
    Error::new(format!("Cannot create {path}"), detail)
}

fn uncertain(path: &ApiPath, mut error: Error) -> Error {
    error.detail += &format!("\n\nIt may have been created. If so, import it with the ID {:?}.", kind::id(path));
    error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_is_recognised_through_what_the_server_does_to_it() {
        let sent = json!({"hostIPC": false, "containers": [{"name": "app", "limits": {"cpu": "0.5"}}]});
        let stored =
            |cpu| json!({"uid": "1", "containers": [{"name": "proxy"}, {"name": "app", "limits": {"cpu": cpu}}]});
        assert!(holds(&stored("500m"), &sent));
        assert!(!holds(&stored("600m"), &sent));
        assert!(!holds(&json!({}), &sent));
    }

    #[test]
    fn a_generated_name_fits_a_dns_label() {
        let name = generated_name(&"a".repeat(63));
        assert!(name.len() == 63 && (formats::DNS_LABEL.accepts)(&name), "{name}");
        assert!(!name.ends_with('a'));
    }
}
