//! Asks a grounding server on this machine where a described control is.

use std::io::Write;
use std::net::IpAddr;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tactum_desktop::Image;
use tactum_scene::{Rect, text};
use tactum_vision::{Format, Picture};
use ureq::http::Uri;

use super::Described;

const PATIENCE: Duration = Duration::from_secs(20);

/// Its address. It is handed a file's path, and pictures of the screen must not leave the machine.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Grounder(Uri);

impl TryFrom<String> for Grounder {
    type Error = &'static str;

    fn try_from(url: String) -> Result<Self, Self::Error> {
        let is_local = |uri: &Uri| uri.scheme_str() == Some("http") && is_loopback(uri.host().unwrap_or_default());
        let local = url.parse().ok().filter(is_local);
        local.map(Self).ok_or("`grounder` must be on this machine, such as http://127.0.0.1:8010/ground")
    }
}

/// Whether the host of a URL is this machine.
pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

impl Grounder {
    /// Where the control is, as shares of the width and height. `None` if the server does not see it.
    pub fn locate(&self, image: Image, area: Rect, control: Described) -> Result<Option<(f64, f64)>, String> {
        let failed =
            |cause| format!("the grounding server at {} failed: {}", self.0, text::printable(&format!("{cause}")));
        let answer = self.ask(image, area, control).map_err(failed)?;
        let share = |value: &Value| value.as_f64().filter(|share| (0.0..=1.0).contains(share));
        match answer.get("points").map(|points| &points[control.name]) {
            Some(Value::Null) => Ok(None),
            point => {
                let point = point.and_then(|point| share(&point[0]).zip(share(&point[1])));
                point.map(Some).ok_or_else(|| failed("its answer is not {points: {name: [x, y]}}, from 0 to 1".into()))
            }
        }
    }

    fn ask(&self, image: Image, area: Rect, control: Described) -> Result<Value, Box<dyn std::error::Error>> {
        let size = [image.width, image.height];
        let mut file = tempfile::Builder::new().prefix("tactum-").suffix(".png").tempfile()?;
        file.write_all(&Picture::new(image, area)?.encode(Format::Png)?.bytes)?;
        let question = json!({"image": file.path(), "size": size, "queries": {control.name: control.description}});
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(PATIENCE)).build();
        let request = config.new_agent().post(&self.0).content_type("application/json");
        Ok(serde_json::from_slice(&request.send(question.to_string())?.body_mut().read_to_vec()?)?)
    }
}
