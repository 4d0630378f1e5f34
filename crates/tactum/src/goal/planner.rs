//! The flags that choose a planner, and the planner that they make.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use tactum_agent::Planner;
use tactum_agent::planners::{Anthropic, Chat, Hybrid, Null, OpenAi, Rules, Server, SystemOne};

use crate::Invalid;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Name {
    Systemone,
    Anthropic,
    Openai,
    Hybrid,
    Null,
}

#[derive(clap::Args)]
pub struct Choice {
    #[arg(long, value_name = "NAME")]
    planner: Name,
    /// The planner's server. For hybrid, the systemone server
    #[arg(long)]
    url: Option<String>,
    #[arg(long)]
    model: Option<String>,
    /// For systemone: a YAML file with the rule text and the synthetic controls' labels
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// For hybrid: the planner to escalate to
    #[arg(long, value_name = "NAME", default_value = "anthropic")]
    strong: Name,
    #[arg(long, value_name = "URL")]
    strong_url: Option<String>,
    #[arg(long, value_name = "MODEL")]
    strong_model: Option<String>,
    /// For hybrid: escalate when the fast planner's probability is below this
    #[arg(long, value_name = "P", default_value_t = 0.7)]
    escalate_below: f64,
    /// How long a planner may take to answer
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

/// The planner, and how to tell a person of it.
type Built = (Box<dyn Planner>, String);

impl Choice {
    pub fn build(&self) -> Result<Built, Invalid> {
        if self.planner != Name::Hybrid {
            return self.single(self.planner, &self.url, &self.model);
        }
        if !(0.0..=1.0).contains(&self.escalate_below) {
            return Err(Invalid("--escalate-below must be from 0 to 1".into()));
        }
        let (fast, first) = self.single(Name::Systemone, &self.url, &self.model)?;
        let (strong, second) = self.single(self.strong, &self.strong_url, &self.strong_model)?;
        Ok((
            Box::new(Hybrid { fast, strong, threshold: self.escalate_below }),
            format!("{first}, and when unsure {second}"),
        ))
    }

    fn single(&self, name: Name, url: &Option<String>, model: &Option<String>) -> Result<Built, Invalid> {
        let (provider, usual_url, usual_model) = match name {
            Name::Null => return Ok((Box::new(Null), "none".into())),
            Name::Hybrid => return Err(Invalid("--strong must be anthropic, openai or systemone".into())),
            Name::Systemone => ("SYSTEMONE", "http://127.0.0.1:8787", "jev-latest"),
            Name::Anthropic => ("ANTHROPIC", "https://api.anthropic.com", "claude-sonnet-4-5"),
            Name::Openai => ("OPENAI", "https://api.openai.com", "gpt-5"),
        };
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let key_name = format!("{provider}_API_KEY");
        let key = variable(&key_name).or_else(|| variable("TYPESAFE_API_KEY").filter(|_| name == Name::Systemone));
        let url = url.clone().or_else(|| variable(&format!("{provider}_BASE_URL")));
        if url.is_none() && key.is_none() && name != Name::Systemone {
            return Err(Invalid(format!("set {key_name}, or give the URL of a server that needs no key")));
        }
        let server = Server {
            url: url.unwrap_or_else(|| usual_url.into()),
            model: model.clone().unwrap_or_else(|| usual_model.into()),
            key,
            timeout: Duration::from_secs(self.timeout),
        };
        let planner = match name {
            Name::Anthropic => Chat::<Anthropic>::new(&server).map(boxed),
            Name::Openai => Chat::<OpenAi>::new(&server).map(boxed),
            _ => {
                let rules = self.rules.as_deref().map(Rules::load).transpose().map_err(Invalid)?;
                SystemOne::new(&server, rules.unwrap_or_default()).map(boxed)
            }
        };
        Ok((planner.map_err(|error| Invalid(error.0))?, format!("{} at {}", server.model, server.host())))
    }
}

fn boxed(planner: impl Planner + 'static) -> Box<dyn Planner> {
    Box::new(planner)
}
