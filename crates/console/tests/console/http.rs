//! What the server lets through, and what it turns away.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use tactum_consent::TITLE_MARK;
use tactum_console::serve;

use crate::desk::{Desk, Local, approved, question};

/// Sends what the console's own page would, until a test changes a field.
#[derive(Clone)]
struct Client {
    address: String,
    host: String,
    origin: Option<String>,
    token: String,
    extra_headers: String,
}

impl Client {
    fn of(desk: &Desk) -> Self {
        let (address, token) = desk.console.url().strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        let origin = Some(format!("http://{address}"));
        Self {
            address: address.into(),
            host: address.into(),
            origin,
            token: token.into(),
            extra_headers: String::new(),
        }
    }

    fn start(&self, request: &str) -> TcpStream {
        let Self { host, token, extra_headers, .. } = self;
        let origin = self.origin.as_ref().map(|origin| format!("Origin: {origin}\r\n")).unwrap_or_default();
        let headers = format!("Host: {host}\r\nAuthorization: Bearer {token}\r\n{origin}{extra_headers}");
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // The server may hang up on a bad request before it has all been sent.
        _ = stream.write_all(format!("{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").as_bytes());
        stream
    }

    fn send(&self, request: &str) -> (u16, String) {
        finish(self.start(request))
    }
}

fn finish(mut stream: TcpStream) -> (u16, String) {
    let mut bytes = Vec::new();
    _ = stream.read_to_end(&mut bytes);
    let reply = String::from_utf8(bytes).unwrap();
    (reply.split(' ').nth(1).unwrap().parse().unwrap(), reply)
}

#[test]
fn wrong_token_host_or_origin_sees_and_changes_nothing() {
    let desk = Desk::open();
    let id = desk.raise("Pay now");
    desk.consent.attach_picture(&id, b"Pay now".into());
    let own = Client::of(&desk);
    let renamed = own.host.replace("127.0.0.1", "other.invalid");
    let strangers = [
        Client { token: String::new(), ..own.clone() },
        Client { token: own.token[1..].into(), ..own.clone() },
        Client { token: Client::of(&Desk::open()).token, ..own.clone() },
        Client { origin: Some(format!("http://{renamed}")), host: renamed, ..own.clone() },
        Client { host: "127.0.0.1".into(), origin: None, ..own.clone() },
        Client { origin: Some("http://127.0.0.1:1".into()), ..own.clone() },
        Client { origin: Some("null".into()), ..own.clone() },
    ];
    let approve = format!("POST /approvals/{id}/approve");
    for stranger in strangers {
        let open = format!("GET /?token={}", stranger.token);
        for request in [&open, "GET /state", &format!("GET /approvals/{id}/picture"), &approve, "POST /revoke"] {
            let (status, reply) = stranger.send(request);
            assert!(status == 403 && !reply.contains("Pay now") && !reply.contains(&own.token), "{request}: {reply}");
        }
    }
    assert_eq!(Client { origin: None, ..own.clone() }.send(&approve).0, 403);
    assert_eq!(own.send(&approve.replace("POST", "GET")).0, 404);
    assert!(desk.is_waiting(&id));

    assert_eq!(own.send(&approve).0, 200);
    assert_eq!(desk.consent.ask(question("Pay now")), approved());
    let (status, reply) = own.send(&approve);
    assert!(status == 409 && reply.contains("already approved"), "{reply}");
}

#[test]
fn page_has_the_mark_and_may_not_be_framed_or_referred_from() {
    let desk = Desk::open();
    let client = Client::of(&desk);
    let (status, reply) = client.send(&format!("GET /?token={}", client.token));
    assert_eq!(status, 200);
    for part in [TITLE_MARK, "default-src 'none'", "frame-ancestors 'none'", "referrer-policy: no-referrer"] {
        assert!(reply.contains(part), "{part} is not in {reply}");
    }
}

#[test]
fn bodies_and_huge_headers_are_refused() {
    let desk = Desk::open();
    let with = |extra_headers: String| Client { extra_headers, ..Client::of(&desk) }.send("POST /revoke").0;
    assert_eq!(with("Content-Length: 1000000000\r\n".into()), 413);
    assert_eq!(with(format!("Cookie: {}\r\n", "x".repeat(200_000))), 431);
}

#[test]
fn state_is_held_back_until_something_changes() {
    let desk = Desk::open();
    let client = Client::of(&desk);
    let held = client.start("GET /state/after/0");
    assert!(client.send("GET /state").1.contains("<p id=\"revision\">0</p>"));
    desk.raise("Pay now");
    assert!(finish(held).1.contains("Pay now"));
}

#[test]
fn unreadable_journal_is_reported_beside_the_approvals() {
    let desk = Desk::open();
    desk.raise("Pay now");
    fs::write(desk.journal.path(), "").unwrap();
    let (_, reply) = Client::of(&desk).send("GET /state");
    assert!(reply.contains("Pay now") && reply.contains("cannot read the journal"), "{reply}");
}

#[test]
fn port_is_refused_while_taken_and_free_after_a_drop() {
    let desk = Desk::open();
    let port = Client::of(&desk).address.strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
    let again = || serve(Local::over(&desk.consent, &desk.journal), Some(port));
    assert!(again().err().unwrap().to_string().contains("Choose another port"));
    drop(desk.console);
    assert!(again().unwrap().url().contains(&format!(":{port}/")));
}
