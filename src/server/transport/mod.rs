//! Carries messages between the standard streams and the service.
//!
//! The protocol library's own loop stops at the first message that it cannot decode, refuses the URIs of
//! some editors, and leaves some requests unanswered. So this one feeds its service instead.

mod frames;
mod outbox;
mod spelling;

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use frames::Incoming;
pub use outbox::Outbox;
use spelling::Spellings;

/// How long the requests that came before the end of the input may still take.
pub const GRACE: Duration = Duration::from_secs(2);
const MAX_QUEUED: usize = 64;

pub struct Transport {
    incoming: mpsc::Receiver<Incoming>,
    outbox: Outbox,
    spellings: Arc<Spellings>,
    running: JoinSet<()>,
}

impl Transport {
    pub fn start() -> (Self, Outbox) {
        let (sender, incoming) = mpsc::channel(MAX_QUEUED);
        std::thread::spawn(move || {
            let mut stdin = std::io::stdin().lock();
            std::iter::from_fn(|| frames::read(&mut stdin))
                .try_for_each(|message| sender.blocking_send(message).ok())
        });
        let spellings = Arc::new(Spellings::default());
        let outbox = Outbox::start(Arc::clone(&spellings));
        (Self { incoming, outbox: outbox.clone(), spellings, running: JoinSet::new() }, outbox)
    }

    /// Returns after `exit`, or soon after the input has ended.
    pub async fn serve(&mut self, mut service: LspService<impl LanguageServer>, socket: ClientSocket) {
        let (requests, mut responses) = socket.split();
        let outbox = self.outbox.clone();
        tokio::spawn(requests.for_each(move |request| {
            outbox.send(request);
            async {}
        }));
        while let Some(message) = self.incoming.recv().await {
            match message {
                Incoming::Call { method, id, params } => {
                    let is_last = method == "exit";
                    self.call(&mut service, method, id, params);
                    if is_last {
                        return;
                    }
                }
                Incoming::Response(response) => _ = responses.send(response).await,
                Incoming::Malformed(id, error) => {
                    tracing::warn!("a message was refused: {}", error.message);
                    self.outbox.send(Response::from_error(id, error));
                }
            }
            while self.running.try_join_next().is_some() {}
        }
        let _ =
            tokio::time::timeout(GRACE, async { while self.running.join_next().await.is_some() {} }).await;
    }

    /// Runs a method up to its first `await` at once, so that methods take effect in the order of their messages.
    fn call(
        &mut self,
        service: &mut LspService<impl LanguageServer>,
        method: String,
        id: Option<Id>,
        params: Option<Value>,
    ) {
        let mut request = Request::build(method.clone());
        if let Some(id) = &id {
            request = request.id(id.clone());
        }
        // Some clients send `{}` where a method takes nothing.
        if let Some(mut params) = params.filter(|_| !matches!(&*method, "shutdown" | "exit")) {
            self.spellings.mend(&mut params);
            request = request.params(params);
        }
        let (outcome, outbox, started) =
            (service.call(request.finish()), self.outbox.clone(), Instant::now());
        let mut answer = Box::pin(async move {
            let unknown = || id.map(|id| Response::from_error(id, Error::method_not_found()));
            let response = outcome.await.ok().flatten().or_else(unknown);
            let error = response.as_ref().and_then(Response::error).map(|error| &*error.message);
            tracing::debug!(took = ?started.elapsed(), error, "{method}");
            response.into_iter().for_each(|response| outbox.send(response));
        });
        if answer.as_mut().now_or_never().is_none() {
            self.running.spawn(answer);
        }
    }

    /// Waits for what has been sent to be written, but not for a client that has stopped reading.
    pub fn flush(self, patience: Duration) {
        self.outbox.flush(patience);
    }
}
