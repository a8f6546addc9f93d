use http::{HeaderMap, HeaderName, HeaderValue, Method, header::CONTENT_TYPE};
use tfkeel_sdk::{Error, Json, Result, transport::Bytes};
use url::Url;

/// A request that can be sent more than once.
#[derive(Clone)]
#[must_use]
#[non_exhaustive]
pub struct Request {
    /// The method.
    pub method: Method,
    /// The whole URL.
    pub url: Url,
    /// The headers.
    pub headers: HeaderMap,
    /// The body.
    pub body: Bytes,
    /// Whether sending it twice does no more than sending it once. That is taken to be so but for POST and PATCH.
    pub repeatable: bool,
    /// Whether it changes something, and so does not start after a timeout or Ctrl-C.
    pub writes: bool,
}

impl Request {
    /// A request with no body.
    pub fn new(method: Method, url: Url) -> Self {
        let repeatable = !matches!(method, Method::POST | Method::PATCH);
        Self { writes: !method.is_safe(), method, url, headers: HeaderMap::new(), body: Bytes::new(), repeatable }
    }

    /// Sets a body of this content type.
    pub fn body(mut self, content_type: &'static str, body: impl Into<Bytes>) -> Self {
        self.headers.insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
        Self { body: body.into(), ..self }
    }

    /// Sets a JSON body.
    pub fn json(self, body: &Json) -> Self {
        self.body("application/json", body.to_string())
    }

    /// Sets a form as the body.
    pub fn form<'a>(self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let form = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        self.body("application/x-www-form-urlencoded", form)
    }

    /// Says whether it may be sent again when its reply is lost or is a server error.
    pub fn repeatable(self, repeatable: bool) -> Self {
        Self { repeatable, ..self }
    }

    /// Says that it changes nothing, whatever its method: a sign-in, or a listing of keys.
    pub fn only_reading(self) -> Self {
        Self { repeatable: true, writes: false, ..self }
    }

    /// Sets a header, whose name is in lower case. A value that would not stay one header is refused.
    pub fn header(mut self, name: &'static str, value: &str) -> Result<Self> {
        let refused = |_| {
            Error::new(
                "Invalid text",
                format!("The text for the header {name} holds a line break or control character. Remove it."),
            )
        };
        let mut value = HeaderValue::from_str(value).map_err(refused)?;
        value.set_sensitive(name == "authorization");
        self.headers.insert(HeaderName::from_static(name), value);
        Ok(self)
    }

    /// The method, host and path, for messages. The query may hold a signature.
    pub fn describe(&self) -> String {
        format!("{} {}{}", self.method, self.url.origin().ascii_serialization(), self.url.path())
    }
}
