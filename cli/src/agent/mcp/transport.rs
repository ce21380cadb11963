//! Standard input and output, with no request left unanswered.

use std::io;
use std::sync::Arc;

use plaintext::{Damage, FileError, Limits, Text, json};
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use rmcp::{ErrorData, RoleServer};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout};
use tokio::sync::{RwLock, mpsc};

/// Each running call holds this for reading.
pub(super) type Running = Arc<RwLock<()>>;

pub(super) struct Stdio {
    inner: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    refusals: mpsc::UnboundedReceiver<ServerJsonRpcMessage>,
    running: Running,
}

impl Stdio {
    pub(super) fn new(running: Running) -> Self {
        let (mut pipe, input) = tokio::io::duplex(64 << 10);
        let (refuse, refusals) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut lines = BufReader::new(tokio::io::stdin()).split(b'\n');
            while let Some(line) = lines.next_segment().await? {
                // rmcp would drop a request with text that Rust cannot hold.
                let line = String::from_utf8_lossy(&line) + "\n";
                let line = json::mend_surrogates(&line);
                match exceeded_limit(&line) {
                    Some(limit) => _ = refuse.send(refusal(&line, limit)),
                    None => pipe.write_all(line.as_bytes()).await?,
                }
            }
            io::Result::Ok(())
        });
        Self { inner: AsyncRwTransport::new_server(input, tokio::io::stdout()), refusals, running }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            tokio::select! {
                biased;
                Some(refusal) = self.refusals.recv() => {
                    let (sent, running) = (self.inner.send(refusal), self.running.clone());
                    tokio::spawn(async move { (running.read().await, sent.await).1 });
                }
                message = self.inner.receive() => match message {
                    Some(message) => return Some(message),
                    None => break,
                },
            }
        }
        // At the end of input rmcp waits only a few seconds, so report it once every call is done.
        tokio::task::yield_now().await;
        drop(self.running.write().await);
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}

fn exceeded_limit(line: &str) -> Option<String> {
    if line.len() > DEFAULT_MAX_LINE_LENGTH {
        return Some(format!("is larger than the limit of {} MiB", DEFAULT_MAX_LINE_LENGTH >> 20));
    }
    let limits = Limits::default();
    let text = Text::decode("", line, &mut Vec::new()).ok()?;
    matches!(json::parse(&text, &limits), Err(FileError::Damaged { damage: Damage::TooDeep, .. }))
        .then(|| format!("nests deeper than the limit of {} levels", limits.depth))
}

fn refusal(line: &str, limit: String) -> ServerJsonRpcMessage {
    /// Fields that serde skips may have any size and depth.
    #[derive(serde::Deserialize)]
    struct Request {
        id: RequestId,
    }
    let id = serde_json::from_str(line).ok().map(|Request { id }| id);
    ServerJsonRpcMessage::error(
        ErrorData::invalid_request(format!("the message {limit}"), None),
        id,
    )
}
