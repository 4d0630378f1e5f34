//! Headless Chromium, driven over its DevTools pipe and cut off from every host but the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: [&str; 12] = [
    "--headless",
    "--remote-debugging-pipe",
    "--window-size=1100,1000",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-extensions",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    has_loaded: bool,
    /// Uncaught exceptions, and whatever the content security policy blocked.
    pub faults: Vec<Value>,
    _home: TempDir,
}

impl Browser {
    pub fn at(url: &str) -> Self {
        let home = TempDir::new().unwrap();
        // Chromium wants its pipe on descriptors 3 and 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args(FLAGS)
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", home.path().display()))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", home.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, session: None, calls: 0, has_loaded: false, faults: Vec::new(), _home: home };
        browser.open_tab(url);
        browser
    }

    /// The new tab hides the last one, and takes the calls from now on.
    pub fn open_tab(&mut self, url: &str) {
        self.session = None;
        let tab = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = self.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        self.session = Some(attached["sessionId"].clone());
        for method in ["Page.enable", "Runtime.enable", "Log.enable"] {
            self.call(method, json!({}));
        }
        self.load("Page.navigate", json!({ "url": url }));
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn load(&mut self, method: &str, params: Value) {
        self.call(method, params);
        self.has_loaded = false;
        while !self.has_loaded {
            self.receive();
        }
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].clone()
    }

    /// Waits until `condition` holds, looking again whenever the page changes or a picture loads.
    pub fn until(&mut self, condition: &str) {
        self.eval(&format!(
            "new Promise((done, fail) => {{
                const look = () => ({condition}) && done(true);
                new MutationObserver(look).observe(document, {{ subtree: true, childList: true, attributes: true }});
                document.addEventListener('load', look, true);
                setTimeout(() => fail(new Error('gave up on: ' + document.body.innerText)), 60000);
                look();
            }})"
        ));
    }

    pub fn until_present(&mut self, selector: &str) {
        self.until(&format!("document.querySelector({selector:?})"));
    }

    pub fn until_text(&mut self, text: &str) {
        self.until(&format!("document.body.innerText.includes({text:?})"));
    }

    pub fn centre(&mut self, selector: &str) -> [f64; 2] {
        let rect = self.eval(&format!("document.querySelector({selector:?}).getBoundingClientRect().toJSON()"));
        [("left", "right"), ("top", "bottom")]
            .map(|(a, b)| rect[a].as_f64().unwrap().midpoint(rect[b].as_f64().unwrap()))
    }

    pub fn hover(&mut self, [x, y]: [f64; 2]) {
        self.call("Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": x, "y": y }));
    }

    /// Real mouse input, which goes to whatever is at that point.
    pub fn click(&mut self, selector: &str) {
        let [x, y] = self.centre(selector);
        self.hover([x, y]);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let reply = self.receive();
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].clone();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium is gone. These tests need `chromium` on the PATH");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        self.has_loaded |= message["method"] == "Page.loadEventFired";
        if message["method"] == "Runtime.exceptionThrown" || message["params"]["entry"]["source"] == "security" {
            self.faults.push(message.clone());
        }
        message
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes the pipe first, on which Chromium quits and takes its helpers with it.
        _ = self.process.wait();
    }
}
