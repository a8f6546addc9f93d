//! The real network.

use std::{error::Error as _, time::Duration};

use tfkeel_sdk::{
    Error, Result, async_trait,
    transport::{Bytes, MAX_REPLY_BYTES, NoReply, Transport, http},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Azure's gateways give up on a request well before this.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(300);

pub(crate) struct Network(reqwest::Client);

impl Network {
    pub(crate) fn new() -> Result<Self> {
        Self::built(reqwest::Client::builder())
    }

    pub(crate) fn without_proxy() -> Result<Self> {
        Self::built(reqwest::Client::builder().no_proxy())
    }

    fn built(builder: reqwest::ClientBuilder) -> Result<Self> {
        // A redirect could lead a body that holds secrets to another host.
        let builder = builder.redirect(reqwest::redirect::Policy::none()).retry(reqwest::retry::never());
        let client = builder.connect_timeout(CONNECT_TIMEOUT).read_timeout(SILENCE_TIMEOUT).build();
        client.map(Self).map_err(|error| Error::new("Cannot set up HTTPS", causes(&error)))
    }
}

/// The chain of causes, without the URL, whose query may hold a signature.
fn causes(error: &reqwest::Error) -> String {
    let chain: Vec<String> =
        std::iter::successors(error.source(), |cause| (*cause).source()).map(ToString::to_string).collect();
    if chain.is_empty() { "the request failed".to_owned() } else { chain.join(": ") }
}

fn no_reply(error: reqwest::Error) -> NoReply {
    let cause = causes(&error);
    match error.is_connect() {
        _ if error.is_builder() || cause.contains("certificate") => NoReply::Refused(cause),
        true => NoReply::NotSent(cause),
        false => NoReply::Lost(cause),
    }
}

#[async_trait]
impl Transport for Network {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, NoReply> {
        let mut response = self.0.execute(request.try_into().map_err(no_reply)?).await.map_err(no_reply)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(no_reply)? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(NoReply::Refused(format!("the reply is larger than {} MiB", MAX_REPLY_BYTES >> 20)));
            }
            body.extend_from_slice(&chunk);
        }
        let mut reply = http::Response::new(Bytes::from(body));
        (*reply.status_mut(), *reply.headers_mut()) = (response.status(), std::mem::take(response.headers_mut()));
        Ok(reply)
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncWriteExt;

    use super::*;

    #[tokio::test]
    async fn a_reply_without_end_is_refused() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let request = http::Request::get(format!("http://{}/", listener.local_addr().unwrap())).body(Bytes::new());
        tokio::spawn(async move {
            let (mut stream, _) = listener.accept().await.unwrap();
            tokio::io::AsyncReadExt::read(&mut stream, &mut [0; 1024]).await.unwrap();
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
            let filler = vec![b' '; 1 << 20];
            while stream.write_all(&filler).await.is_ok() {}
        });
        let network = Network(reqwest::Client::builder().no_proxy().build().unwrap());
        let refused = network.send(request.unwrap()).await.map(drop).unwrap_err();
        assert!(
            matches!(&refused, NoReply::Refused(cause) if cause == "the reply is larger than 128 MiB"),
            "{refused:?}"
        );
    }
}
