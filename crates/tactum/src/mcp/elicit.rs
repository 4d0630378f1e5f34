//! Puts a held step to the person through the client's own form, in both generations of the protocol.

use std::collections::VecDeque;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use parking_lot::Mutex;
use rmcp::ErrorData;
use rmcp::model::{
    CallToolResponse, ClientResult, ElicitRequest, ElicitResult, ElicitationAction, InputRequest, InputRequiredResult,
    InputResponses, ProtocolVersion, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use serde_json::json;
use tactum_consent::{Kind, Pending, Resolution};
use tactum_daemon::protocol::{Answer, Ask, PersonAsk, Rendered, Surface};
use tactum_engine::reply::Outcome;
use tactum_engine::request::Request;

use super::{Context, Server, internal, result};

/// Names both the form among a result's input requests, and its one field.
const FIELD: &str = "approve";
/// Ends the asking when a target changes faster than it can be approved. The step then stays held.
const FORMS_PER_CALL: usize = 10;
/// How many unanswered forms are remembered before the oldest is forgotten.
const OPEN_FORM_LIMIT: usize = 64;

/// The forms that a stateless client has yet to answer. Its `requestState` is only a random key to one of them, which
/// works once: there is nothing in it to forge, and nothing to replay.
#[derive(Default)]
pub struct OpenForms(Mutex<VecDeque<OpenForm>>);

struct OpenForm {
    key: String,
    request: Request,
    held: Rendered,
}

impl OpenForms {
    fn open(&self, request: Request, held: Rendered) -> Result<String, ErrorData> {
        let mut random = [0; 24];
        getrandom::fill(&mut random).map_err(internal)?;
        let key = BASE64_URL_SAFE_NO_PAD.encode(random);
        let mut forms = self.0.lock();
        forms.truncate(OPEN_FORM_LIMIT - 1);
        forms.push_front(OpenForm { key: key.clone(), request, held });
        Ok(key)
    }

    fn take(&self, key: &str, request: &Request) -> Option<Rendered> {
        let mut forms = self.0.lock();
        let index = forms.iter().position(|form| form.key == key && form.request == *request)?;
        forms.remove(index).map(|form| form.held)
    }
}

/// A reply, and whether the person has just passed over its question, which is then not put again.
pub struct Turn {
    reply: Rendered,
    is_dismissed: bool,
}

impl From<Rendered> for Turn {
    fn from(reply: Rendered) -> Self {
        Self { reply, is_dismissed: false }
    }
}

impl Server {
    /// A step may be held more than once: for its cost, and then for the foreground.
    pub(super) async fn ask_if_held(
        &self,
        request: Request,
        mut turn: Turn,
        context: &Context,
    ) -> Result<CallToolResponse, ErrorData> {
        for _ in 0..FORMS_PER_CALL {
            let Some(pending) = self.question(&turn, context).await? else { break };
            let form = form(&pending)?;
            if context
                .protocol_version()
                .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
            {
                let forms = [(FIELD.to_owned(), InputRequest::Elicitation(form))].into();
                return Ok(
                    InputRequiredResult::new(Some(forms), Some(self.open_forms.open(request, turn.reply)?)).into()
                );
            }
            let verdict = self.show(form, pending.id, context).await?;
            turn = self.go_on(verdict, turn.reply, &request, context).await?;
        }
        Ok(result(turn.reply).into())
    }

    /// Takes up a call that a stateless client repeats with the person's answer.
    pub(super) async fn resume(
        &self,
        key: &str,
        responses: Option<InputResponses>,
        request: &Request,
        context: &Context,
    ) -> Result<Turn, ErrorData> {
        let Some(held) = self.open_forms.take(key, request) else {
            let fault = "this requestState was not issued for this call, or was used already. Call again without it";
            return Ok(Rendered::refusal(Outcome::Invalid, fault, self.json).into());
        };
        let filled = responses.and_then(|mut responses| serde_json::from_value(responses.remove(FIELD)?).ok());
        self.go_on(filled.as_ref().and_then(verdict), held, request, context).await
    }

    async fn question(&self, turn: &Turn, context: &Context) -> Result<Option<Pending>, ErrorData> {
        let Some(approval) = turn.reply.approval.as_ref().filter(|_| !turn.is_dismissed) else { return Ok(None) };
        // A capability that names no mode means forms.
        let modes = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        if !modes.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
            return Ok(None);
        }
        let waiting = self.with_daemon(context, |daemon, _| daemon.link()?.pending()).await?.unwrap_or_default();
        Ok(waiting.into_iter().find(|pending| pending.id == approval.id && pending.kind != Kind::PolicyChange))
    }

    /// Waits for the form's answer, and takes the form down if the approval is settled elsewhere or expires.
    async fn show(&self, form: ElicitRequest, id: String, context: &Context) -> Result<Option<bool>, ErrorData> {
        let sent =
            context.peer.send_cancellable_request(ServerRequest::ElicitRequest(form), PeerRequestOptions::no_options());
        let Ok(mut shown) = sent.await else { return Ok(None) };
        let wait = Ask::Person(PersonAsk::AwaitDecision { id });
        let elsewhere = tokio::select! {
            filled = &mut shown.rx => return Ok(match filled {
                Ok(Ok(ClientResult::ElicitResult(filled))) => verdict(&filled),
                _ => None,
            }),
            settled = self.with_daemon(context, move |daemon, cancel| daemon.ask(&wait, cancel)) => settled?,
        };
        _ = shown.cancel(Some("the approval is no longer waiting".into())).await;
        Ok(match elsewhere {
            Ok(Answer::Resolved(Some(Resolution::Approved))) => Some(true),
            Ok(Answer::Resolved(Some(Resolution::Denied))) => Some(false),
            _ => None,
        })
    }

    async fn go_on(
        &self,
        verdict: Option<bool>,
        held: Rendered,
        request: &Request,
        context: &Context,
    ) -> Result<Turn, ErrorData> {
        let Some((yes, approval)) = verdict.zip(held.approval.clone()) else {
            return Ok(Turn { reply: held, is_dismissed: true });
        };
        let decision = Ask::Person(PersonAsk::Decide { id: approval.id, yes, surface: Surface::Form });
        let reply = match self.with_daemon(context, move |daemon, cancel| daemon.ask(&decision, cancel)).await? {
            Ok(_) if yes => self.call(request.clone(), context).await?,
            Ok(_) => {
                let refusal = format!("the person said no to: {}. Do not try it another way", approval.summary);
                Rendered::refusal(Outcome::Denied, refusal, self.json)
            }
            Err(error) => Rendered::refusal(Outcome::Failed, error, self.json),
        };
        Ok(reply.into())
    }
}

/// Its field is required and has no default, so that a client which accepts forms by itself approves nothing.
fn form(pending: &Pending) -> Result<ElicitRequest, ErrorData> {
    let field = json!({"type": "boolean", "title": "Approve", "description": "Let the agent do this, once"});
    let params = json!({
        "mode": "form",
        "message": tactum_daemon::describe(pending),
        "requestedSchema": {"type": "object", "properties": {FIELD: field}, "required": [FIELD]},
    });
    serde_json::from_value(params).map(ElicitRequest::new).map_err(internal)
}

/// `None` for a form that was dismissed or left empty.
fn verdict(filled: &ElicitResult) -> Option<bool> {
    match filled.action {
        ElicitationAction::Accept => filled.content.as_ref()?[FIELD].as_bool(),
        ElicitationAction::Decline => Some(false),
        _ => None,
    }
}
