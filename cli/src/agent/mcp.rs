//! The facade's tools as an MCP server on standard input and output.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orienteer::tools::{Definition, Toolbox};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use crate::output::Outcome;
use crate::project;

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
}

struct Server {
    root: PathBuf,
    toolbox: Toolbox,
}

pub(crate) fn run(args: Args, root: Option<&Path>) -> Result<Outcome> {
    // A server that is registered for the user, not the project, may start in another folder.
    let project = project::named_root(root).or_else(|| {
        Some(project::nearest_root(&project::env_path("CLAUDE_PROJECT_DIR")?).to_owned())
    });
    let root = project::find_root(project.as_deref())?;
    let mut toolbox = super::toolbox(&root)?.read_only(args.read_only).allow_roots(args.allow_root);
    // What no tool can do, an agent can still do in its shell.
    toolbox = toolbox.wording(|remedy| {
        orienteer::tools::wording(remedy).or_else(|| crate::remedies::wording(remedy))
    });
    if !args.tools.is_empty() {
        toolbox = toolbox.only(args.tools)?;
    }
    let server = Server { root, toolbox };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        match server.serve((mended_input(), tokio::io::stdout())).await {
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

/// Standard input, with text that Rust cannot hold replaced. The transport would drop such a request unanswered.
fn mended_input() -> DuplexStream {
    let (mut pipe, input) = tokio::io::duplex(64 << 10);
    tokio::spawn(async move {
        let mut lines = BufReader::new(tokio::io::stdin()).split(b'\n');
        while let Some(line) = lines.next_segment().await? {
            let line = String::from_utf8_lossy(&line) + "\n";
            pipe.write_all(plaintext::json::mend_surrogates(&line).as_bytes()).await?;
        }
        std::io::Result::Ok(())
    });
    input
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("orienteer", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.toolbox.definitions().into_iter().map(tool).collect(),
        ))
    }

    // Calls block the runtime's only thread, so each has finished before the end of input is noticed.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        // Worktrees come and go while the server runs.
        let worktrees =
            if arguments.contains_key("root") { worktrees(&self.root) } else { Vec::new() };
        let reply =
            self.toolbox.clone().allow_roots(worktrees).call(&request.name, arguments.into());
        let content = vec![ContentBlock::text(reply.text)];
        Ok(if reply.is_error {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
        .into())
    }
}

fn tool(definition: Definition) -> Tool {
    // Writes only add, or keep what they replace in the log.
    let annotations = ToolAnnotations::new()
        .read_only(!definition.writes)
        .destructive(false)
        .idempotent(definition.idempotent)
        .open_world(false);
    let schema = definition.input_schema.as_object().cloned().unwrap_or_default();
    Tool::new(definition.name, definition.description, schema).with_annotations(annotations)
}

/// The counterpart of `root` in each worktree of its repository. None without git.
fn worktrees(root: &Path) -> Vec<PathBuf> {
    let git = |args: &[&str]| {
        let output =
            std::process::Command::new("git").args(args).current_dir(root).output().ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    };
    let (Some(list), Some(prefix)) =
        (git(&["worktree", "list", "--porcelain"]), git(&["rev-parse", "--show-prefix"]))
    else {
        return Vec::new();
    };
    let tops = list.lines().filter_map(|line| line.strip_prefix("worktree "));
    tops.map(|top| Path::new(top).join(prefix.trim_end_matches(['\r', '\n']))).collect()
}
