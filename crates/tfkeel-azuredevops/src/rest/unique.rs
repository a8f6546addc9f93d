//! Creating an object that no [`Collection`](super::Collection) describes, and of which there is one per name.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::client::{Address, Client, LAG, Refusal, even_if_over, malformed};

/// Posts `body` and returns the new object's ID, which `id_in` takes from the reply.
///
/// `find` gives the ID of the object that `body` asks for, if it exists. One that exists beforehand is refused, since
/// some routes would hand it over as if it were new. `what` names it, as in `the team "web"`.
pub(crate) async fn create_unique<F: Future<Output = Result<Option<String>>>>(
    client: &Client,
    what: &str,
    (address, body): (&Address, &Json),
    find: impl Fn() -> F,
    id_in: impl Fn(&Json) -> Result<Option<String>>,
) -> Result<String> {
    let _turn = client.locks.hold([format!("{what} at {}", address.path())]).await?;
    if let Some(id) = find().await? {
        let detail = format!("Azure DevOps has {what} already, with the ID {id}. Import it to manage it.");
        return Err(Error::new("The object exists", detail));
    }
    let (mut backoff, mut is_uncertain) = (Backoff::default(), false);
    loop {
        let refusal = match client.post_once(address, body).await {
            Ok(reply) => match id_in(&reply)? {
                Some(id) => return Ok(id),
                None => Refusal::unreadable(malformed(address.path(), "the new object's ID")),
            },
            Err(refusal) => refusal,
        };
        is_uncertain |= refusal.may_have_taken_effect;
        if is_uncertain && let Some(id) = even_if_over(find()).await? {
            return Ok(id);
        }
        if !(refusal.may_have_taken_effect || is_uncertain && refusal.is_conflict()) || backoff.elapsed() > LAG {
            return Err(refusal.into());
        }
        backoff.pause(&format!("Azure DevOps to take {what}")).await?;
    }
}
