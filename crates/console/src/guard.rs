//! Decides whether a request comes from the person's own page.

use std::io;

use hyper::header::{self, HeaderName};
use hyper::http::uri::Authority;
use hyper::{Method, Request};
use subtle::ConstantTimeEq;

const HTTP_PORT: u16 = 80;

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)?;
        Ok(Self { port, token: hex::encode(secret) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// The host keeps out a site whose name was pointed at this machine, and the origin keeps out any other page.
    pub fn is_same_origin<B>(&self, request: &Request<B>) -> bool {
        let Some(host) = text_of(request, header::HOST).filter(|host| self.is_our_host(host)) else { return false };
        match request.headers().get(header::ORIGIN) {
            Some(origin) => *origin == format!("http://{host}"),
            None => request.method() == Method::GET,
        }
    }

    /// The address that the person was given opens the page, and nothing else.
    pub fn is_token_in_address<B>(&self, request: &Request<B>) -> bool {
        self.is_token(request.uri().query().and_then(|query| query.strip_prefix("token=")))
    }

    /// A header and not a cookie, since a cookie would go to every other server on this machine too.
    pub fn is_token_in_header<B>(&self, request: &Request<B>) -> bool {
        self.is_token(text_of(request, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer ")))
    }

    fn is_token(&self, offered: Option<&str>) -> bool {
        offered.is_some_and(|offered| offered.as_bytes().ct_eq(self.token.as_bytes()).into())
    }

    fn is_our_host(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|host| {
            matches!(host.host(), "127.0.0.1" | "localhost") && host.port_u16().unwrap_or(HTTP_PORT) == self.port
        })
    }
}

fn text_of<B>(request: &Request<B>, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}
