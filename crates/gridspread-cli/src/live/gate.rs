//! Lets in only the page that has the token, and only with a small request.
//!
//! The library limits the headers to 8 kB, and leaves the body unread.

use oxhttp::model::header::{CONNECTION, CONTENT_TYPE, HOST, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};

const MOST_BODY_BYTES: u64 = 1 << 20;

/// No response may be stored, guessed at, framed or loaded by another site, or pass on its address.
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
];

pub struct Gate {
    port: u16,
    token: String,
}

/// A request that has been let in.
pub struct Admitted {
    pub method: Method,
    /// What follows the token and its slash.
    pub path: String,
    pub body: Vec<u8>,
}

pub struct Reply {
    pub status: StatusCode,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(status: StatusCode, text: impl Into<String>) -> Self {
        Self { status, media_type: "text/plain; charset=utf-8", body: text.into().into() }
    }
}

impl Gate {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        Ok(Self { port, token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub fn serve(
        &self,
        request: &mut Request<Body>,
        respond: impl FnOnce(Admitted) -> Reply,
    ) -> Response<Body> {
        let reply = self.admit(request).map(respond).unwrap_or_else(|refusal| {
            // The library would otherwise read all the rest, and wait for another request.
            *request.body_mut() = Body::empty();
            request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            refusal
        });
        let response =
            Response::builder().status(reply.status).header(CONTENT_TYPE, reply.media_type);
        let response = HEADERS.iter().fold(response, |all, &(name, value)| all.header(name, value));
        response.body(reply.body.into()).expect("the headers are well formed")
    }

    fn admit(&self, request: &mut Request<Body>) -> Result<Admitted, Reply> {
        let forbidden = |why| Reply::text(StatusCode::FORBIDDEN, why);
        let values = |name| request.headers().get_all(name).iter().map(|it| it.to_str().ok());
        // Another site can point a name of its own at this machine, but cannot hide that name.
        let host = match Vec::from_iter(values(HOST))[..] {
            [Some(host)] if self.is_own(host) => host,
            _ => return Err(forbidden("the Host is not this server")),
        };
        if !values(ORIGIN)
            .all(|origin| origin.and_then(|it| it.strip_prefix("http://")) == Some(host))
        {
            return Err(forbidden("the Origin is not this server"));
        }
        let path = self.after_token(request.uri().path());
        let path =
            path.ok_or_else(|| forbidden("open the whole address that gridspread printed"))?;
        let (method, path) = (request.method().clone(), path.to_owned());
        Ok(Admitted { method, path, body: read_body(request.body_mut())? })
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    /// The comparison takes the same time wherever a guess goes wrong.
    fn after_token<'p>(&self, path: &'p str) -> Option<&'p str> {
        let (given, rest) = path.strip_prefix('/')?.split_once('/')?;
        let wrong = given.bytes().zip(self.token.bytes()).fold(0, |wrong, (a, b)| wrong | (a ^ b));
        (given.len() == self.token.len() && wrong == 0).then_some(rest)
    }
}

fn read_body(body: &mut Body) -> Result<Vec<u8>, Reply> {
    match body.len() {
        None => Err(Reply::text(StatusCode::LENGTH_REQUIRED, "a request must give its length")),
        Some(..=MOST_BODY_BYTES) => std::mem::take(body)
            .to_vec()
            .map_err(|cause| Reply::text(StatusCode::BAD_REQUEST, cause.to_string())),
        Some(_) => Err(Reply::text(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("a request is limited to {} MB", MOST_BODY_BYTES >> 20),
        )),
    }
}
