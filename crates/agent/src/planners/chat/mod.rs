//! A large model that calls Tactum's own tools, in a conversation that is the same whatever the provider.

mod anthropic;
mod openai;
mod prompt;

pub use anthropic::Anthropic;
pub use openai::OpenAi;
use serde_json::{Map, Value};
use tactum_desktop::Cancel;
use tactum_engine::reply::Outcome;
use tactum_scene::text::{quote, shorten};

use super::Server;
use super::http::Endpoint;
use crate::{Action, Decision, Planner, PlannerError, Seen, Situation};

/// When the tools' replies in a conversation pass this many bytes, the older ones are cut to their first line.
const REPLIES_KEPT: usize = 100_000;
const IMAGE_WEIGHT: usize = 8_000;

pub struct ToolCall {
    id: String,
    name: String,
    /// The error says why they cannot be read.
    arguments: Result<Map<String, Value>, String>,
}

/// One answer of the model's.
pub struct Said {
    /// To be sent back as it came, since it may hold signed reasoning.
    message: Value,
    text: String,
    calls: Vec<ToolCall>,
    /// It stopped for want of tokens.
    is_cut: bool,
    is_refusal: bool,
}

/// What the model is told, and then what it said.
#[derive(Default)]
pub struct Round {
    /// The ids of its last calls, with their results.
    results: Vec<(String, Seen)>,
    news: String,
    answer: Option<Value>,
}

/// A provider's wire format.
pub trait Dialect {
    fn endpoint(server: &Server) -> Result<Endpoint, PlannerError>;

    fn request(model: &str, system: &str, tools: Vec<Value>, rounds: &[Round]) -> Value;

    fn read(reply: Value) -> Result<Said, String>;
}

pub struct Chat<D> {
    endpoint: Endpoint,
    model: String,
    rounds: Vec<Round>,
    /// The ids of the calls whose results are owed.
    owed: Vec<String>,
    /// How many turns of the history the model knows of.
    told: usize,
    last_window: Option<String>,
    dialect: std::marker::PhantomData<D>,
}

impl<D: Dialect> Chat<D> {
    pub fn new(server: &Server) -> Result<Self, PlannerError> {
        let (rounds, owed, told, last_window, dialect) = Default::default();
        Ok(Self {
            endpoint: D::endpoint(server)?,
            model: server.model.clone(),
            rounds,
            owed,
            told,
            last_window,
            dialect,
        })
    }

    fn catch_up(&mut self, situation: &Situation) -> Round {
        let mut turns = situation.history.iter().skip(std::mem::replace(&mut self.told, situation.history.len()));
        let (mut round, mut has_stopped) = (Round::default(), false);
        for id in self.owed.drain(..) {
            let own = (!has_stopped).then(|| turns.next()).flatten().map(|turn| turn.result.clone());
            let result = own.unwrap_or_else(|| Seen::said(Outcome::Failed, "not run, since a call before it failed"));
            has_stopped = !result.outcome.went_through();
            self.last_window = result.window.as_ref().map(|window| window.id.clone()).or(self.last_window.take());
            round.results.push((id, result));
        }
        let others: Vec<_> = turns.map(|turn| format!("{}: {}", turn.action, turn.result.first_line())).collect();
        let mut news = Vec::new();
        if self.rounds.is_empty() {
            news.push(format!("The goal: {}", situation.goal.words));
        }
        if !others.is_empty() {
            news.push(format!("Meanwhile a helper took these steps:\n{}", others.join("\n")));
        }
        let window = situation.look.window.as_ref().map(|window| window.id.clone());
        if std::mem::replace(&mut self.last_window, window) != self.last_window || !news.is_empty() {
            news.push(format!("The current window:\n{}", situation.look.outline));
        }
        news.extend(situation.note.map(Into::into));
        round.news = news.join("\n\n");
        round
    }

    /// Cuts many at once, so that a provider's cache of the conversation's start is seldom lost.
    fn forget_old_replies(&mut self) {
        let weight = |(_, seen): &(String, Seen)| seen.outline.len() + seen.images.len() * IMAGE_WEIGHT;
        if self.rounds.iter().flat_map(|round| &round.results).map(weight).sum::<usize>() > REPLIES_KEPT {
            for (_, seen) in self.rounds.iter_mut().rev().skip(3).flat_map(|round| &mut round.results) {
                (seen.outline, seen.images) = (shorten(seen.first_line(), 200), Vec::new());
            }
        }
    }
}

fn action_of(ToolCall { name, arguments, .. }: ToolCall) -> Action {
    let action = arguments.and_then(|arguments| {
        let words = |key: &str| arguments.get(key).and_then(Value::as_str).map(String::from);
        match name.as_str() {
            prompt::ASK => words("question").map(Action::Ask).ok_or("`question` is missing".into()),
            prompt::GIVE_UP => Ok(Action::GiveUp(words("reason").unwrap_or_default())),
            _ => tactum_tools::request(&name, arguments).map(Action::from),
        }
    });
    action.unwrap_or_else(|why| Action::Malformed(format!("{}: {why}", quote(&shorten(&name, 60)))))
}

impl<D: Dialect> Planner for Chat<D> {
    fn decide(&mut self, situation: &Situation, cancel: &Cancel) -> Result<Decision, PlannerError> {
        let round = self.catch_up(situation);
        self.rounds.push(round);
        self.forget_old_replies();
        let goal = situation.goal;
        let reply = self
            .endpoint
            .post(&D::request(&self.model, &prompt::system(goal), prompt::tools(goal), &self.rounds), cancel)?;
        let said = D::read(reply).map_err(|why| self.endpoint.fault(format!("sent a reply that {why}")))?;
        if said.is_cut {
            return Err(self
                .endpoint
                .fault("ran out of tokens in the middle of its answer. A local server may need a larger context"));
        }
        if let Some(round) = self.rounds.last_mut() {
            round.answer = Some(said.message);
        }
        self.owed = said.calls.iter().map(|call| call.id.clone()).collect();
        Ok(match said.calls.is_empty() {
            _ if said.is_refusal => Action::GiveUp(format!("the model declined. {}", said.text)).into(),
            true => Action::Finish(said.text).into(),
            false => Decision { actions: said.calls.into_iter().map(action_of).collect(), confidence: 1.0 },
        })
    }
}
