//! Posts JSON to a planner's server, with a timeout, retries and cancellation, and without ever showing its key.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;
use tactum_desktop::Cancel;
use tactum_engine::is_loopback;
use tactum_scene::text::{printable, quote, shorten};
use ureq::http::{Response, Uri};
use ureq::tls::TlsConfig;

use crate::PlannerError;

const ATTEMPTS: u32 = 5;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
const REPLY_LIMIT: u64 = 16 << 20;
/// A shorter key is a placeholder, such as local servers take, and may well be an ordinary word.
const SHORTEST_SECRET: usize = 8;

/// Where a model is served. It has no `Debug`, so that the key cannot be printed by accident.
#[derive(Clone)]
pub struct Server {
    /// The API's base, with or without `/v1`, or the endpoint itself.
    pub url: String,
    pub model: String,
    pub key: Option<String>,
    /// For each attempt.
    pub timeout: Duration,
}

impl Server {
    /// For messages: without the password or query that a URL can hold.
    pub fn host(&self) -> String {
        let uri: Uri = self.url.trim().parse().unwrap_or_default();
        format!("{}{}", uri.host().unwrap_or_default(), uri.port().map(|port| format!(":{port}")).unwrap_or_default())
    }
}

pub struct Endpoint {
    agent: ureq::Agent,
    uri: Uri,
    name: String,
    headers: Vec<(&'static str, String)>,
    key: Option<String>,
    timeout: Duration,
}

/// `path` is what follows `/v1`.
fn endpoint_of(url: &str, path: &str) -> String {
    let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let base = base.trim_end_matches('/');
    let has_version = base
        .split('/')
        .skip(3)
        .any(|part| part.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())));
    match (base.ends_with(path), has_version) {
        (true, _) => format!("{base}{query}"),
        (_, true) => format!("{base}{path}{query}"),
        _ => format!("{base}/v1{path}{query}"),
    }
}

#[cfg(target_os = "linux")]
fn tls() -> TlsConfig {
    #[allow(deprecated, reason = "it lacks only post-quantum key exchange")]
    let cryptography = std::sync::Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build()
}

#[cfg(target_os = "macos")]
fn tls() -> TlsConfig {
    use ureq::tls::{RootCerts, TlsProvider};
    TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier).build()
}

impl Endpoint {
    /// `authorize` makes the header that carries the key.
    pub fn new(
        server: &Server,
        path: &str,
        authorize: fn(&str) -> (&'static str, String),
    ) -> Result<Self, PlannerError> {
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host().is_some();
        let uri = endpoint_of(server.url.trim(), path).parse().ok().filter(is_web);
        let uri = uri.ok_or_else(|| PlannerError("the planner's URL must be like http://127.0.0.1:11434/v1".into()))?;
        let is_local = is_loopback(uri.host().unwrap_or_default());
        // A key that was meant for a provider must not cross a network in the clear.
        let key = server
            .key
            .as_deref()
            .map(str::trim)
            .filter(|key| !key.is_empty() && (is_local || uri.scheme_str() == Some("https")));
        let config = ureq::Agent::config_builder()
            .tls_config(tls())
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local))
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(concat!("tactum/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(server.timeout));
        Ok(Self {
            agent: config.build().into(),
            name: format!("the planner at {}", server.host()),
            headers: key.map(authorize).into_iter().collect(),
            key: key.map(Into::into),
            timeout: server.timeout,
            uri,
        })
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn fault(&self, what: impl AsRef<str>) -> PlannerError {
        PlannerError(format!("{} {}", self.name, self.without_key(what.as_ref())))
    }

    fn without_key(&self, text: &str) -> String {
        self.key
            .iter()
            .filter(|key| key.len() >= SHORTEST_SECRET)
            .fold(text.into(), |text, key| text.replace(key, "[key]"))
    }

    pub fn post(&self, body: &Value, cancel: &Cancel) -> Result<Value, PlannerError> {
        let (body, mut attempt) = (body.to_string(), 0);
        loop {
            attempt += 1;
            let reply = self.send(body.clone(), cancel)?;
            let (status, text) = (reply.status().as_u16(), self.without_key(&String::from_utf8_lossy(reply.body())));
            if reply.status().is_success() {
                let unreadable = |error| self.fault(format!("sent no JSON ({error}): {}", quote(&shorten(&text, 120))));
                return serde_json::from_str(&text).map_err(unreadable);
            }
            let asked =
                reply.headers().get("retry-after").and_then(|seconds| seconds.to_str().ok()?.trim().parse().ok());
            let backoff = asked
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
                .unwrap_or(FIRST_BACKOFF * (1 << (attempt - 1)));
            let may_pass = status == 429 || reply.status().is_server_error();
            if !may_pass || attempt == ATTEMPTS || backoff > LONGEST_BACKOFF || !cancel.pause(backoff) {
                return Err(self.refusal(status, attempt, &text));
            }
        }
    }

    fn refusal(&self, status: u16, attempts: u32, text: &str) -> PlannerError {
        let body: Value = serde_json::from_str(text).unwrap_or_default();
        let said = body["error"]["message"].as_str().or(body["error"].as_str()).unwrap_or(text);
        let advice = match status {
            401 | 403 if self.key.is_none() => {
                ". No key was sent: set its variable, and use https or a local address".into()
            }
            401 | 403 => ". Check the key".into(),
            300..=399 | 404 => ". Check --url and --model".into(),
            _ if attempts > 1 => format!(". It was tried {attempts} times"),
            _ => String::new(),
        };
        self.fault(format!("answered {status}: {}{advice}", quote(&shorten(said, 300))))
    }

    /// A request cannot be interrupted, so on cancellation its thread is left to run into the timeout.
    fn send(&self, body: String, cancel: &Cancel) -> Result<Response<Vec<u8>>, PlannerError> {
        let request = self.agent.post(&self.uri).content_type("application/json");
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (sender, outcome) = mpsc::channel();
        let interrupter = sender.clone();
        cancel.on_cancel(move || _ = interrupter.send(None));
        if !cancel.is_cancelled() {
            let exchange = move || {
                let (head, body) = request.send(body)?.into_parts();
                Ok(Response::from_parts(head, body.into_with_config().limit(REPLY_LIMIT).read_to_vec()?))
            };
            std::thread::spawn(move || sender.send(Some(exchange())));
        }
        match outcome.recv().ok().flatten() {
            Some(Ok(reply)) => Ok(reply),
            Some(Err(ureq::Error::Timeout(_))) => {
                Err(self.fault(format!("timed out: no answer in {} s. Raise --timeout", self.timeout.as_secs_f64())))
            }
            Some(Err(error)) => {
                Err(self.fault(format!("cannot be reached: {}. Is it running?", printable(&error.to_string()))))
            }
            None => Err(self.fault("was not waited for")),
        }
    }
}

pub(super) fn bearer(key: &str) -> (&'static str, String) {
    ("authorization", format!("Bearer {key}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_base_url_may_end_anywhere_before_the_endpoint() {
        for (url, endpoint) in [
            ("http://vm1:1", "http://vm1:1/v1/chat"),
            ("http://v1.example/", "http://v1.example/v1/chat"),
            ("http://h/v1/", "http://h/v1/chat"),
            ("http://h/v1/chat", "http://h/v1/chat"),
            ("http://h/gateway", "http://h/gateway/v1/chat"),
            ("http://h/v1beta/openai?version=2", "http://h/v1beta/openai/chat?version=2"),
        ] {
            assert_eq!(super::endpoint_of(url, "/chat"), endpoint);
        }
    }
}
