//! An MCP client of bare JSON-RPC, which shares no code with the server.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc;

use serde_json::{Value, json};

use super::{PATIENCE, World, eventually};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    /// Up to 2025-11-25: a session begins with `initialize`.
    Handshake,
    /// From 2026-07-28: each request carries the version and the capabilities.
    Stateless,
}

pub struct Mcp {
    server: Child,
    input: Option<ChildStdin>,
    output: mpsc::Receiver<Value>,
    meta: Option<Value>,
    last_id: u64,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
}

impl Mcp {
    pub fn start(mut command: Command, generation: Generation, capabilities: Value) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || lines.for_each(|line| _ = sender.send(serde_json::from_str(&line).unwrap())));
        let client = json!({"name": "test-client", "version": "1"});
        let meta = (generation == Generation::Stateless).then(|| {
            json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientInfo": client,
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            })
        });
        let mut mcp = Self { input: server.stdin.take(), server, output, meta, last_id: 0, greeting: Value::Null };
        if generation == Generation::Stateless {
            mcp.greeting = mcp.request("server/discover", json!({}));
        } else {
            let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client});
            mcp.greeting = mcp.request("initialize", hello);
            mcp.send(json!({"method": "notifications/initialized"}));
        }
        mcp
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.input.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    /// The server's next message.
    #[track_caller]
    pub fn receive(&mut self) -> Value {
        self.output.recv_timeout(PATIENCE).expect("the server says nothing")
    }

    /// Sends a request without waiting, and returns its id.
    pub fn begin(&mut self, method: &str, mut params: Value) -> u64 {
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The result of a request, whose response must be the next message.
    #[track_caller]
    pub fn result(&mut self, id: u64) -> Value {
        let mut response = self.receive();
        assert!(response["id"] == id && response["result"].is_object(), "no result for {id}: {response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.result(id)
    }

    /// A tool's whole result, with `content` and `isError`.
    #[track_caller]
    pub fn call_raw(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// A tool's reply, from a server that was started with `--json`.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        Self::reply_in(&self.call_raw(tool, arguments))
    }

    #[track_caller]
    pub fn reply_in(result: &Value) -> Value {
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}"));
        serde_json::from_str(text).unwrap()
    }

    /// Begins a call on the simulated Mac that will not end by itself, and waits until it is under way.
    pub fn begin_endless_wait(&mut self, world: &World) -> u64 {
        self.call("open", json!({"app": "TextEdit"}));
        world.wait_for_calls(0);
        let arguments = json!({"target": "button \"Never\"", "timeout_ms": 600_000});
        let id = self.begin("tools/call", json!({"name": "wait", "arguments": arguments}));
        world.wait_for_calls(1);
        id
    }

    /// Closes the server's stdin, and returns its exit code.
    pub fn close(mut self) -> Option<i32> {
        self.input = None;
        eventually("the server ends", || self.server.try_wait().unwrap()).code()
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
