//! The facade's tools as an MCP server on standard input and output.

mod cancel;
mod indexer;
mod transport;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use orienteer::tools::{Definition, Toolbox};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value};
use tokio::sync::Mutex;

use super::worktree;
use crate::output::Outcome;
use crate::project;
use crate::user;
use indexer::Indexer;

/// Claude Code hides all other tools behind a search, which a model makes only for what it expects.
const ALWAYS_LOADED: [&str; 2] = ["brief", "code"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Offer no tool that writes
    #[arg(long)]
    read_only: bool,
    /// Offer only these tools
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    tools: Vec<String>,
    /// Let calls name this folder as their root, besides the project's git worktrees
    #[arg(long, value_name = "DIR")]
    allow_root: Vec<PathBuf>,
    /// Also give each reply as JSON, with an output schema for each tool
    #[arg(long)]
    structured: bool,
}

struct Server {
    root: PathBuf,
    toolbox: Toolbox,
    definitions: Vec<Definition>,
    /// Held by a call that writes. Its queue is fair, so writes happen in the order they were sent.
    writing: Mutex<()>,
    running: transport::Running,
    indexer: Indexer,
}

pub(crate) fn run(args: Args, root: Option<&Path>) -> Result<Outcome> {
    // A server that is registered for the user, not the project, may start in another folder.
    let project = project::named_root(root)
        .or_else(|| Some(project::nearest_root(&user::env_path("CLAUDE_PROJECT_DIR")?).to_owned()));
    let root = project::find_root(project.as_deref())?;
    let mut toolbox =
        super::toolbox_on(&project::open_disk(&root)?.cancel_when(cancel::is_requested))?
            .read(project::all_cores().progress(cancel::stop_if_requested))
            .structured(args.structured)
            .read_only(args.read_only)
            .allow_roots(args.allow_root);
    // What no tool can do, an agent can still do in its shell.
    toolbox = toolbox.wording(|remedy| {
        orienteer::tools::wording(remedy).or_else(|| crate::remedies::wording(remedy))
    });
    if !args.tools.is_empty() {
        toolbox = toolbox.only(args.tools)?;
    }
    let indexer = Indexer::start()?;
    // A server that is registered for the user may start in the home folder, which is no project.
    if user::home().is_none_or(|home| !home.starts_with(&root)) {
        indexer.request(toolbox.clone());
    }
    let running = transport::Running::default();
    let definitions = toolbox.definitions();
    let server = Server {
        root,
        toolbox,
        definitions,
        writing: Mutex::default(),
        running: running.clone(),
        indexer,
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        match server.serve(transport::Stdio::new(running)).await {
            Ok(service) => drop(service.waiting().await?),
            // The client left before it said anything.
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(Outcome::Done)
    });
    // After a failure, a read of standard input may still be waiting.
    runtime.shutdown_background();
    outcome
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("orienteer", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.toolbox.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.definitions.iter().map(tool).collect()))
    }

    // Calls run on other threads, so that this one can answer a ping and hear a cancellation.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let _running = self.running.read().await;
        let (name, mut arguments) = (request.name, request.arguments.unwrap_or_default());
        let Some(tool) = self.definitions.iter().find(|tool| tool.name == name) else {
            let refusal = self.toolbox.call(&name, Value::Null).text;
            return Err(ErrorData::invalid_params(refusal, None));
        };
        // A read waits for the writes that were sent before it, and holds nothing up.
        let _writing = Some(self.writing.lock().await).filter(|_| tool.writes);
        let (toolbox, root, indexer) =
            (self.toolbox.clone(), self.root.clone(), self.indexer.clone());
        let call = move || {
            let named = root_of(&mut arguments, &root);
            // Worktrees come and go while the server runs.
            let toolbox =
                toolbox.allow_roots(named.iter().flat_map(|_| worktree::counterparts(&root)));
            let call = || toolbox.call(&name, arguments.into());
            let reply = cancel::watching(move || context.ct.is_cancelled(), call);
            let used = named.and_then(|named| toolbox.at(named).ok()).unwrap_or(toolbox);
            if used.is_cache_behind() {
                indexer.request(used);
            }
            reply
        };
        let reply = tokio::task::spawn_blocking(call)
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let content = vec![ContentBlock::text(reply.text)];
        if reply.is_error {
            return Ok(CallToolResult::error(content).into());
        }
        let mut result = CallToolResult::success(content);
        result.structured_content = tool.output_schema.is_some().then_some(reply.data);
        Ok(result.into())
    }
}

/// The root that a call names, or else that of the worktree which the hook says the caller is in.
fn root_of(arguments: &mut Map<String, Value>, own: &Path) -> Option<String> {
    let cwd = arguments.remove(worktree::CWD);
    let named =
        arguments.get("root").and_then(Value::as_str).filter(|root| !root.trim().is_empty());
    let followed = || worktree::follow(own, cwd?.as_str()?.as_ref())?.to_str().map(str::to_owned);
    let root = named.map(str::to_owned).or_else(followed)?;
    arguments.insert("root".to_owned(), root.clone().into());
    Some(root)
}

fn tool(definition: &Definition) -> Tool {
    // Writes only add, or keep what they replace in the log.
    let annotations = ToolAnnotations::new()
        .read_only(!definition.writes)
        .destructive(false)
        .idempotent(definition.idempotent)
        .open_world(false);
    let object = |schema: &Value| Arc::new(schema.as_object().cloned().unwrap_or_default());
    let mut tool =
        Tool::new(definition.name, definition.description, object(&definition.input_schema))
            .with_annotations(annotations);
    if ALWAYS_LOADED.contains(&definition.name) {
        tool.meta.get_or_insert_default().insert("anthropic/alwaysLoad".to_owned(), true.into());
    }
    definition.output_schema.iter().map(object).fold(tool, Tool::with_raw_output_schema)
}
