//! `tactum mcp`: the tools over MCP on stdio, as a thin client of the daemon.

mod elicit;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tactum_daemon::protocol::{Caller, Rendered, Role};
use tactum_daemon::{Daemon, DesktopChoice, Folders};
use tactum_desktop::Cancel;
use tactum_engine::reply::Outcome;
use tactum_engine::request::Request;
use tactum_tools::{INSTRUCTIONS, REQUEST_LIMIT, TOOLS};

/// Leaves room for escapes, so that a request just past its limit still gets an `invalid` reply that says so.
const LINE_LIMIT: usize = 4 * REQUEST_LIMIT;

/// What the client may see.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Scope {
    /// Show only this app
    #[arg(long, value_name = "NAME")]
    app: Option<String>,
    /// Show only this process
    #[arg(long, value_name = "N")]
    pid: Option<u32>,
    /// Show only this window and its dialogs
    #[arg(long, value_name = "W")]
    window: Option<String>,
    /// Offer no synthetic controls
    #[arg(long)]
    no_projections: bool,
}

struct Server {
    daemon: Arc<Daemon>,
    scope: Scope,
    json: bool,
    open_forms: elicit::OpenForms,
}

type Context = RequestContext<RoleServer>;

pub fn serve(choice: DesktopChoice, scope: Scope, json: bool) -> Result<ExitCode> {
    crate::config::check(&Folders::of_user()?)?;
    let daemon = Arc::new(Daemon::new(choice, Role::Mcp));
    let warming = daemon.clone();
    // Whatever goes wrong here goes wrong again in the first call, which can tell the model.
    std::thread::spawn(move || warming.link().map(drop));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        let (input, output) = rmcp::transport::io::stdio_pipes();
        let transport = AsyncRwTransport::new_server(input, output).with_max_line_length(LINE_LIMIT);
        match (Server { daemon, scope, json, open_forms: Default::default() }).serve(transport).await {
            Ok(service) => _ = service.waiting().await?,
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(ExitCode::SUCCESS)
    });
    // Calls still under way are cancelled by the daemon when this process hangs up.
    runtime.shutdown_background();
    served
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tactum", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Context) -> Result<ListToolsResult, ErrorData> {
        let tools = TOOLS.iter().map(|tool| serde_json::from_value(tool.mcp_entry())).collect::<Result<_, _>>();
        Ok(ListToolsResult::with_all_items(tools.map_err(internal)?))
    }

    async fn call_tool(&self, call: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let request = match tactum_tools::request(&call.name, call.arguments.unwrap_or_default()) {
            Ok(request) => request,
            Err(fault) => return Ok(result(Rendered::refusal(Outcome::Invalid, fault, self.json)).into()),
        };
        let turn = match call.request_state {
            Some(state) => self.resume(&state, call.input_responses, &request, &context).await?,
            None => self.call(request.clone(), &context).await?.into(),
        };
        self.ask_if_held(request, turn, &context).await
    }
}

impl Server {
    async fn call(&self, request: Request, context: &Context) -> Result<Rendered, ErrorData> {
        let client = context.client_info().map_or("mcp".into(), |client| client.name);
        let caller = Caller {
            only_app: self.scope.app.clone().or(self.scope.pid.map(|pid| pid.to_string())),
            only_window: self.scope.window.clone(),
            leave: tactum_engine::Leave { no_projections: self.scope.no_projections, ..Default::default() },
            ..crate::tool::caller(&client, self.json)
        };
        self.with_daemon(context, move |daemon, cancel| daemon.call(&caller, request, cancel)).await
    }

    /// Runs blocking work beside the protocol, and cancels it if the client does, or if nobody awaits it any more.
    async fn with_daemon<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Daemon, &Cancel) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let guard = CancelOnDrop(Cancel::default());
        let (daemon, for_work) = (self.daemon.clone(), guard.0.clone());
        let mut task = tokio::task::spawn_blocking(move || work(&daemon, &for_work));
        tokio::select! {
            done = &mut task => return done.map_err(internal),
            () = context.ct.cancelled() => drop(guard),
        }
        task.await.map_err(internal)
    }
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn result(reply: Rendered) -> CallToolResult {
    let images = reply.images.into_iter().map(|image| ContentBlock::image(image.base64, image.mime_type));
    let content = std::iter::once(ContentBlock::text(reply.text)).chain(images).collect();
    match reply.outcome {
        Outcome::Done | Outcome::Unverified | Outcome::NeedsApproval | Outcome::NeedsForeground => {
            CallToolResult::success(content)
        }
        _ => CallToolResult::error(content),
    }
}

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}
