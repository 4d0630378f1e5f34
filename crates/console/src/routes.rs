//! Answers each request.

use std::sync::Arc;

use http_body_util::Full;
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Request, Response, StatusCode};
use tactum_consent::Revoked;
use tactum_scene::text::printable;
use tokio::sync::watch;

use crate::guard::Guard;
use crate::source::{Source, SourceResult};
use crate::view;

const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const SAFETY_HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

type Reply = Response<Full<Bytes>>;

pub struct Site {
    pub source: Arc<dyn Source>,
    pub guard: Guard,
    /// Goes up with every change in the source.
    pub revision: watch::Receiver<u64>,
}

impl Site {
    pub async fn respond(&self, request: Request<Incoming>) -> Reply {
        let mut response = self.route(&request).await;
        for (name, value) in SAFETY_HEADERS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    async fn route(&self, request: &Request<Incoming>) -> Reply {
        if !self.guard.is_same_origin(request) {
            return reply(StatusCode::FORBIDDEN, TEXT, "The console answers only its own page, at 127.0.0.1.");
        }
        if !request.body().is_end_stream() {
            return reply(StatusCode::PAYLOAD_TOO_LARGE, TEXT, "The console takes no request body.");
        }
        let path: Vec<_> = request.uri().path().split('/').skip(1).collect();
        match (request.method().as_str(), path.as_slice()) {
            ("GET", [""]) if self.guard.is_token_in_address(request) => ok(HTML, view::frame()),
            // The frame holds no data. A reloaded tab fills it by the token that it kept; any other is told what to do.
            ("GET", [""]) => reply(StatusCode::FORBIDDEN, HTML, view::frame()),
            ("GET", ["timeline.css"]) => ok(CSS, tactum_journal::report::STYLE),
            ("GET", ["console.css"]) => ok(CSS, include_str!("../page/console.css")),
            ("GET", ["console.js"]) => ok(SCRIPT, include_str!("../page/console.js")),
            ("GET", ["icon.svg"]) => ok("image/svg+xml", include_str!("../page/icon.svg")),
            _ if !self.guard.is_token_in_header(request) => reply(
                StatusCode::FORBIDDEN,
                TEXT,
                "This page is locked. Open the whole address that “tactum console” printed.",
            ),
            ("GET", ["state"]) => self.state(None).await,
            ("GET", ["state", "after", seen]) => self.state(seen.parse().ok()).await,
            ("GET", ["approvals", id, "picture"]) => self.picture(id.to_string()).await,
            ("POST", ["approvals", id, "approve"]) => self.decide(id.to_string(), true).await,
            ("POST", ["approvals", id, "deny"]) => self.decide(id.to_string(), false).await,
            ("POST", ["revoke"]) => self.revoke().await,
            _ => not_found(),
        }
    }

    /// Holds the reply back until there is something newer than `seen`.
    async fn state(&self, seen: Option<u64>) -> Reply {
        let Ok(revision) = self.revision.clone().wait_for(|now| Some(*now) != seen).await.map(|now| *now) else {
            return reply(StatusCode::SERVICE_UNAVAILABLE, TEXT, "The console has stopped following changes.");
        };
        self.with_source(move |source| Ok(ok(HTML, view::state(source, revision)))).await
    }

    async fn picture(&self, id: String) -> Reply {
        self.with_source(move |source| Ok(source.picture(&id)?.map_or_else(not_found, |png| ok("image/png", png))))
            .await
    }

    async fn decide(&self, id: String, yes: bool) -> Reply {
        let verdict = if yes { "Approved" } else { "Denied" };
        self.with_source(move |source| source.decide(&id, yes).map(|()| ok(TEXT, verdict))).await
    }

    async fn revoke(&self) -> Reply {
        self.with_source(|source| {
            let Revoked { grants, approvals, running } = source.revoke()?;
            Ok(ok(
                TEXT,
                format!("Stopped. Calls cancelled: {running}. Approvals voided: {approvals}. Grants ended: {grants}."),
            ))
        })
        .await
    }

    async fn with_source(&self, work: impl FnOnce(&dyn Source) -> SourceResult<Reply> + Send + 'static) -> Reply {
        let source = self.source.clone();
        match tokio::task::spawn_blocking(move || work(&*source)).await {
            Ok(Ok(response)) => response,
            Ok(Err(refusal)) => reply(StatusCode::CONFLICT, TEXT, printable(&refusal.to_string())),
            Err(panic) => reply(StatusCode::INTERNAL_SERVER_ERROR, TEXT, panic.to_string()),
        }
    }
}

fn ok(content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    reply(StatusCode::OK, content_type, body)
}

fn not_found() -> Reply {
    reply(StatusCode::NOT_FOUND, TEXT, "There is nothing at this address.")
}

fn reply(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
