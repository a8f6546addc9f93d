//! Waiting for an object to reach a state: by a watch where there can be one, and else by looking again.

use std::time::Duration;

use http::Method;
use http_body_util::BodyExt;
use kube_client::client::Body;
use tfkeel_sdk::{
    Document, Json, Result,
    transport::MAX_REPLY_BYTES,
    wait::{Backoff, interruptible},
};
use tokio::time::{Instant, timeout};

use super::{ApiPath, Client, retry::Request};

/// A watch that is silent for this long may have been dropped on the way, so the object is read afresh.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

/// What a look at an object found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Progress<T> {
    /// The wait is over.
    Done(T),
    /// Not yet. The text says what was seen, such as "1 of 3 replicas are ready".
    Waiting(String),
}

impl Client {
    /// Shows `judge` each version of the object, or `None` while there is none, until it is done or fails.
    ///
    /// `awaited` completes "waiting for ...". The error of a timeout also says what `judge` saw last.
    pub async fn wait_until<T>(
        &self,
        path: &ApiPath,
        awaited: &str,
        mut judge: impl FnMut(Option<&Json>) -> Result<Progress<T>> + Send,
    ) -> Result<T> {
        let (mut backoff, mut watch, mut awaiting) = (Backoff::default(), None::<Watch>, awaited.to_owned());
        let (mut changed, mut last_try) = (None, Instant::now());
        loop {
            let object = match changed.take() {
                Some(object) => Some(object),
                None => interruptible(&awaiting, self.get(path)).await??,
            };
            match judge(object.as_ref())? {
                Progress::Done(outcome) => return Ok(outcome),
                Progress::Waiting(seen) => awaiting = format!("{awaited} ({seen})"),
            }
            match &mut watch {
                Some(open) => match interruptible(&awaiting, open.next()).await? {
                    Some(event) => changed = event,
                    None => watch = None,
                },
                None => {
                    // Pauses grow only while watches fail at once.
                    if std::mem::replace(&mut last_try, Instant::now()).elapsed() >= LONGEST_SILENCE {
                        backoff = Backoff::default();
                    }
                    backoff.pause(&awaiting).await?;
                    // The read that follows sees whatever happened before the watch began.
                    watch = interruptible(&awaiting, self.watch(path)).await?;
                }
            }
        }
    }

    /// Waits until the object is gone, or another with a different `uid` has its name.
    pub async fn wait_until_gone(&self, path: &ApiPath) -> Result<()> {
        let mut first_uid = None;
        self.wait_until(path, &format!("the deletion of {path}"), |object| {
            let Some(object) = object else { return Ok(Progress::Done(())) };
            let uid = object.at("metadata.uid");
            Ok(if first_uid.get_or_insert_with(|| uid.clone()) == uid {
                Progress::Waiting(what_holds(object))
            } else {
                Progress::Done(())
            })
        })
        .await
    }

    async fn watch(&self, path: &ApiPath) -> Option<Watch> {
        let name = path.name()?.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=");
        let watched = path.collection().query("watch", "true").query("fieldSelector", format!("metadata.name={name}"));
        let request = Request::new(Method::GET, watched.route().ok()?, format!("watch {path}"));
        let body = timeout(LONGEST_SILENCE, self.link.stream(&request)).await.ok()??;
        Some(Watch { body, unread: Vec::new() })
    }
}

fn what_holds(object: &Json) -> String {
    let finalizers = ["metadata.finalizers", "spec.finalizers"].into_iter().flat_map(|path| object.items(path));
    let finalizers: Vec<_> = finalizers.filter_map(Json::as_str).collect();
    let remaining = object.items("status.conditions").iter().filter(|condition| {
        condition.text("status") == Some("True") && condition.text("type").is_some_and(|ty| ty.ends_with("Remaining"))
    });
    let held = match finalizers.is_empty() {
        true => "it is still there".to_owned(),
        false => format!("it is held by the finalizers {}", finalizers.join(", ")),
    };
    remaining.filter_map(|condition| condition.text("message")).fold(held, |all, message| format!("{all}; {message}"))
}

struct Watch {
    body: Body,
    unread: Vec<u8>,
}

impl Watch {
    /// The object's next version, or `Some(None)` when it was deleted. `None` once the watch has ended or expired.
    async fn next(&mut self) -> Option<Option<Json>> {
        let end = loop {
            match self.unread.iter().position(|byte| *byte == b'\n') {
                Some(end) => break end,
                None if self.unread.len() > MAX_REPLY_BYTES => return None,
                None => {
                    let frame = timeout(LONGEST_SILENCE, self.body.frame()).await.ok()??.ok()?;
                    self.unread.extend_from_slice(frame.data_ref()?);
                }
            }
        };
        let mut event: Json = serde_json::from_slice(self.unread.drain(..=end).as_slice()).ok()?;
        match event.text("type")? {
            "ADDED" | "MODIFIED" => Some(Some(event.take_at("object")).filter(Json::is_object)),
            "DELETED" => Some(None),
            _ => None,
        }
    }
}
