//! Making an object exactly once, though replies get lost.

use tfkeel_sdk::{prelude::*, wait::Backoff};

use crate::client::{Address, Client, LAG, Refusal, even_if_over, malformed};

/// Runs `write` until it is answered. After one that may have arrived, `find` looks for what it made.
///
/// `find` must not give an object that was there before. If there was none (`was_absent`), a conflict may be with our
/// own object, which reads are yet to show. `what` completes "Azure DevOps to take ...".
pub(crate) async fn make_once<T, W, F>(
    what: &str,
    was_absent: bool,
    write: impl Fn() -> W,
    find: impl Fn() -> F,
) -> Result<T>
where
    W: Future<Output = Result<T, Refusal>>,
    F: Future<Output = Result<Option<T>>>,
{
    let (mut backoff, mut is_uncertain) = (Backoff::default(), false);
    loop {
        let refusal = match write().await {
            Ok(made) => return Ok(made),
            Err(refusal) => refusal,
        };
        is_uncertain |= refusal.may_have_taken_effect;
        if !is_uncertain {
            return Err(refusal.into());
        }
        if let Some(made) = even_if_over(find()).await.map_err(perhaps_made)? {
            return Ok(made);
        }
        if !(refusal.may_have_taken_effect || refusal.is_conflict() && was_absent) || backoff.elapsed() > LAG {
            return Err(refusal.into());
        }
        backoff.pause(&format!("Azure DevOps to take {what}")).await.map_err(perhaps_made)?;
    }
}

/// Posts `body` where there is one object per name, and returns the new one's ID, which `id_in` takes from the reply.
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
    let post = || async { id_in(&client.post_once(address, body).await?)?.ok_or_else(|| lacks_id(address)) };
    make_once(what, true, post, &find).await
}

pub(super) fn lacks_id(address: &Address) -> Refusal {
    Refusal::unreadable(malformed(address.path(), "the new object's ID"))
}

fn perhaps_made(mut error: Error) -> Error {
    error.detail.push_str(" An earlier reply was lost, so the object may exist. If it does, import it.");
    error
}
