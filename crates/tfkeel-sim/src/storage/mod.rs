//! Routes that are not served yet.

use crate::call::Call;
use crate::reply::{Answer, Refusal, Reply};
use crate::world::World;

pub(crate) fn handle(_: &mut World, _: &Call) -> Answer {
    Err(Refusal::new(501, "NotImplemented", "The simulator does not serve this yet."))
}

pub(crate) fn envelope(refusal: &Refusal) -> Reply {
    Reply::text(refusal.status, "text/plain", &refusal.message)
}
