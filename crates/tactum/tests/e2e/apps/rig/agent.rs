//! An MCP client that may never take the foreground. A failed test shows all its calls.

use std::cell::RefCell;

use serde_json::{Value, json};

use crate::harness::{Mcp, PATIENCE, World};

pub struct Agent(RefCell<Mcp>);

impl Agent {
    pub fn new(world: &World) -> Self {
        Self(world.mcp().into())
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        let reply = self.0.borrow_mut().call(tool, arguments.clone());
        println!(
            "{tool} {:.200} → {} in {} ms {:.300}",
            arguments.to_string(),
            reply["outcome"],
            reply["ms"],
            reply["message"].to_string()
        );
        assert_ne!(reply["route"], "foreground", "{reply}");
        reply
    }

    /// For a call that must end in one of `outcomes`.
    #[track_caller]
    pub fn ends(&self, outcomes: &[&str], tool: &str, arguments: Value) -> Value {
        let reply = self.call(tool, arguments);
        assert!(
            outcomes.iter().any(|outcome| reply["outcome"] == *outcome),
            "not {outcomes:?}: {:.1500}",
            reply.to_string()
        );
        reply
    }

    #[track_caller]
    pub fn done(&self, tool: &str, arguments: Value) -> Value {
        self.ends(&["done"], tool, arguments)
    }

    /// For a step whose effect the test awaits by itself, and that a busy machine may show too late for the reply.
    #[track_caller]
    pub fn deliver(&self, tool: &str, arguments: Value) -> Value {
        self.ends(&["done", "unverified"], tool, arguments)
    }

    #[track_caller]
    pub fn held(&self, tool: &str, arguments: Value) -> Value {
        self.ends(&["needs_approval"], tool, arguments)
    }

    #[track_caller]
    pub fn click(&self, target: &str) -> Value {
        self.deliver("click", json!({"target": target}))
    }

    #[track_caller]
    pub fn set(&self, target: &str, value: &str) -> Value {
        self.done("set", json!({"target": target, "value": value}))
    }

    #[track_caller]
    pub fn press(&self, keys: &str) -> Value {
        self.deliver("press", json!({"keys": keys}))
    }

    #[track_caller]
    pub fn menu(&self, path: &str) -> Value {
        self.deliver("menu", json!({"path": path}))
    }

    /// Waits for `target` in the window last used, or in a dialog that blocks it.
    #[track_caller]
    pub fn see(&self, target: &str) -> Value {
        self.wait(json!({"target": target}))
    }

    /// Waits for `target` in a window, and turns to that window.
    #[track_caller]
    pub fn see_in(&self, window: &str, target: &str) -> Value {
        self.wait(json!({"window": window, "target": target}))
    }

    /// An app that is starting may be too busy to answer.
    #[track_caller]
    pub fn wait(&self, mut arguments: Value) -> Value {
        arguments["timeout_ms"] = json!(PATIENCE.as_millis() / 2);
        let answer = || Some(self.call("wait", arguments.clone())).filter(|reply| reply["outcome"] != "unresponsive");
        let reply = crate::harness::eventually("the app answers", answer);
        assert_eq!(reply["outcome"], "done", "{reply}\n{}", self.call("read", json!({}))["text"]);
        reply
    }

    /// The best match.
    #[track_caller]
    pub fn find(&self, target: &str) -> Value {
        self.done("find", json!({"target": target}))["elements"][0].take()
    }

    #[track_caller]
    pub fn id(&self, target: &str) -> String {
        self.find(target)["id"].as_str().unwrap().to_owned()
    }

    /// The middle of the best match, as arguments.
    #[track_caller]
    pub fn point(&self, target: &str) -> Value {
        let [x, y, w, h]: [i32; 4] = serde_json::from_value(self.find(target)["box"].take()).unwrap();
        json!({"x": x + w / 2, "y": y + h / 2})
    }
}
