//! `tactum doctor --live`: drives real apps through the tools, and checks the result outside them.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};
use tactum_daemon::{Daemon, DesktopChoice};
use tactum_desktop::{Cancel, Check, Health};
use tactum_scene::text::printable;

/// Parts of the names of plain-text editors, in order of preference.
const EDITORS: [&str; 9] =
    ["TextEdit", "Mousepad", "FeatherPad", "Text Editor", "gedit", "KWrite", "Kate", "Pluma", "Xed"];
const FIRST_LINE: &str = "Tactum self-test";
const TYPED: &str = "café 你好 🎉";

#[derive(Serialize)]
pub struct Step {
    app: String,
    tool: &'static str,
    outcome: String,
    route: Option<String>,
    ms: f64,
}

struct Driver<'a> {
    daemon: &'a Daemon,
    app: String,
    steps: Vec<Step>,
    capture_fault: Option<anyhow::Error>,
}

/// The verdict, and the steps that were tried.
pub fn run(daemon: &Daemon, choice: &DesktopChoice) -> Result<(Check, Vec<Step>)> {
    let mut driver = Driver { daemon, app: String::new(), steps: Vec::new(), capture_fault: None };
    let is_mac = cfg!(target_os = "macos") || matches!(choice, DesktopChoice::Sim(_));
    let tried = driver.edit_a_file().and_then(|()| if is_mac { driver.calculate() } else { Ok(()) });
    let check = match tried.and(driver.capture_fault.map_or(Ok(()), Err)) {
        Ok(()) => Check::fine("self-test", format!("all {} steps went through", driver.steps.len())),
        Err(fault) => {
            let fix = "Mend what is not fine above. If all is fine, report this output as a bug";
            Check::faulty("self-test", Health::Degraded, format!("{fault:#}"), fix)
        }
    };
    Ok((check, driver.steps))
}

pub fn table(steps: &[Step]) -> String {
    let row = |app: &str, tool: &str, outcome: &str, route: &str, ms: &str| {
        format!("{app:<14}{tool:<12}{outcome:<18}{route:<15}{ms:>7}")
    };
    let rows = steps.iter().map(|step| {
        row(
            &printable(&step.app),
            step.tool,
            &step.outcome,
            step.route.as_deref().unwrap_or("-"),
            &format!("{:.1}", step.ms),
        )
    });
    std::iter::once(row("App", "Tool", "Outcome", "Route", "ms")).chain(rows).collect::<Vec<_>>().join("\n")
}

impl Driver<'_> {
    /// Every step names the window by the file, and only that document is closed: the editor may hold the person's too.
    fn edit_a_file(&mut self) -> Result<()> {
        self.app = self.installed_editor()?;
        let file = tempfile::Builder::new().prefix("tactum-").suffix(".txt").tempfile()?;
        std::fs::write(&file, FIRST_LINE)?;
        let window = file.path().file_stem().unwrap_or_default().to_string_lossy();
        self.step("open", json!({"app": self.app, "path": file.path()}))?;
        self.step("wait", json!({"window": window, "target": "textbox", "value": FIRST_LINE}))?;
        self.step("observe", json!({"window": window, "fresh": true}))?;
        self.step("observe", json!({"window": window}))?;
        self.step("type", json!({"window": window, "target": "textbox", "text": TYPED}))?;
        let read = self.step("read", json!({"window": window, "target": "textbox"}))?;
        ensure!(read["text"].as_str().is_some_and(|text| text.contains(TYPED)), "the typed text cannot be read back");
        self.step("press", json!({"window": window, "keys": "mod+s"}))?;
        self.step("wait", json!({"window": window, "state": "stable"}))?;
        ensure!(std::fs::read_to_string(&file)?.contains(TYPED), "the typed text is not in the saved file");
        // Reading and acting work without leave to capture, so the test goes on.
        self.capture_fault = self.step("screenshot", json!({"window": window})).err();
        self.step("press", json!({"window": window, "keys": "mod+w"})).map(drop)
    }

    fn calculate(&mut self) -> Result<()> {
        self.app = "Calculator".into();
        self.step("open", json!({"app": self.app}))?;
        self.step("press", json!({"keys": "escape"}))?;
        for key in ["1", "2", "Multiply", "3", "4", "Equals"] {
            self.step("click", json!({"target": format!("button \"{key}\"")}))?;
        }
        let read = self.step("read", json!({}))?;
        ensure!(
            read["text"].as_str().is_some_and(|text| text.contains("408")),
            "Calculator does not show 408 for 12 × 34"
        );
        Ok(())
    }

    fn installed_editor(&self) -> Result<String> {
        let is_installed = |name: &&str| {
            let listed = self.call("list", json!({"what": "installed", "query": name}));
            listed.is_ok_and(|reply| reply["apps"].as_array().is_some_and(|apps| !apps.is_empty()))
        };
        let found = EDITORS.into_iter().find(is_installed);
        found.map(Into::into).with_context(|| format!("it needs one of these editors: {}", EDITORS.join(", ")))
    }

    fn step(&mut self, tool: &'static str, arguments: Value) -> Result<Value> {
        let reply = self.call(tool, arguments)?;
        let text = |field: &str| reply[field].as_str().map(str::to_owned);
        let (outcome, ms) = (text("outcome").unwrap_or_default(), reply["ms"].as_f64().unwrap_or_default());
        self.steps.push(Step { app: self.app.clone(), tool, outcome: outcome.clone(), route: text("route"), ms });
        let went_through = ["done", "unverified"].contains(&outcome.as_str());
        ensure!(went_through, "{tool} in {} gave {outcome}: {}", self.app, text("message").unwrap_or_default());
        Ok(reply)
    }

    fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        let request = crate::tool::request(tool, arguments)?;
        let reply = self.daemon.call(&crate::tool::caller("doctor", true), request, &Cancel::default());
        Ok(serde_json::from_str(&reply.text)?)
    }
}
