//! From a server's probabilities to one decision.

use serde_json::Value;
use tactum_scene::text::{quote, shorten};

use super::menu::Menu;
use super::operation::Operation;
use crate::Decision;

/// Stopping is final, so below this a likely step is taken instead.
const SURE_ENOUGH_TO_STOP: f64 = 0.8;
const SURE_ENOUGH_OF_DONE: f64 = 0.5;
const RIVAL_TO_DONE: f64 = 0.2;
const RIVAL_TO_BLOCKED: f64 = 0.1;

/// The probability of each of `keys`, in their order.
fn probabilities(question: &str, answer: &Value, keys: &[&str]) -> Result<Vec<f64>, String> {
    if keys.len() == 1 {
        return Ok(vec![1.0]);
    }
    let fault = |what: String| format!("the answer to `{question}` {what}");
    let given: Vec<_> = match (answer["probabilities"].as_object(), answer["choice"].as_str()) {
        (Some(all), _) if !all.is_empty() => all.iter().map(|(key, share)| (key.as_str(), share.as_f64())).collect(),
        (_, Some(choice)) => vec![(choice, Some(1.0))],
        _ => return Err(fault("is missing".into())),
    };
    let mut shares = vec![0.0; keys.len()];
    for (key, share) in given {
        let place = keys.iter().position(|offered| *offered == key);
        let place = place.ok_or_else(|| fault(format!("names {}, which was not offered", quote(&shorten(key, 60)))))?;
        shares[place] = share
            .filter(|share| (0.0..=1.001).contains(share))
            .ok_or_else(|| fault("has a probability outside 0 to 1".into()))?;
    }
    // A server that scores only the chosen operation's questions leaves the others uniform.
    let is_uniform = shares.iter().all(|share| *share == shares[0]);
    if answer["scored"] == false || (is_uniform && shares[0] == 0.0) {
        return Err(fault("was not scored".into()));
    }
    Ok(shares)
}

/// Ties go to the first.
fn likeliest<T>(options: impl IntoIterator<Item = (T, f64)>) -> Option<(T, f64)> {
    options.into_iter().reduce(|best, other| if other.1 > best.1 { other } else { best })
}

/// With `strictly`, a question whose options are all equally likely counts as unanswered.
fn complete(
    menu: &Menu,
    answers: &Value,
    operation: Operation,
    share: f64,
    strictly: bool,
) -> Result<Decision, String> {
    let (mut chosen, mut confidence) = (Vec::new(), share);
    for question in operation.questions() {
        let choices = menu.choices(question);
        let keys: Vec<_> = choices.iter().map(|choice| choice.key.as_str()).collect();
        let shares = probabilities(question, &answers[question], &keys)?;
        let is_a_toss_up = keys.len() > 1 && shares.iter().all(|share| *share == shares[0]);
        let best = likeliest(choices.iter().zip(shares)).filter(|_| !(strictly && is_a_toss_up));
        let (choice, share) = best.ok_or_else(|| format!("`{question}` was not answered"))?;
        chosen.push(choice);
        confidence *= share;
    }
    Ok(Decision { actions: vec![menu.action(operation, &chosen)], confidence })
}

pub(super) fn decide(menu: &Menu, reply: &Value, done_has_led: &mut bool) -> Result<Decision, String> {
    let answers = &reply["answers"];
    let names: Vec<_> = menu.operations.iter().map(|operation| operation.name()).collect();
    let shares = probabilities("operation", &answers["operation"], &names)?;
    let scored = || menu.operations.iter().copied().zip(shares.iter().copied());
    let (operation, share) = likeliest(scored()).ok_or("no operation was offered")?;
    let led_before = std::mem::replace(done_has_led, operation == Operation::Done);
    let rival_needs = match operation {
        _ if share >= SURE_ENOUGH_TO_STOP || reply["routing"]["confirmed"] == true => None,
        Operation::Done if share < SURE_ENOUGH_OF_DONE && !led_before => Some(RIVAL_TO_DONE),
        Operation::Blocked => Some(RIVAL_TO_BLOCKED),
        _ => None,
    };
    let rival = rival_needs.and_then(|needed| {
        let steps = scored().filter(|(other, _)| !matches!(other, Operation::Done | Operation::Blocked));
        let decisions = steps.filter_map(|(other, share)| complete(menu, answers, other, share, true).ok());
        likeliest(decisions.map(|decision| (decision.clone(), decision.confidence)))
            .filter(|(_, share)| *share >= needed)
    });
    rival.map_or_else(|| complete(menu, answers, operation, share, false), |(decision, _)| Ok(decision))
}
