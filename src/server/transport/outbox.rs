//! Standard output. Messages leave in the order in which they were sent, and sending never waits.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::spelling::Spellings;
use crate::framing;

#[derive(Clone)]
pub struct Outbox(Sender<Order>);

enum Order {
    Write(Box<dyn FnOnce() -> serde_json::Result<Value> + Send>),
    Confirm(Sender<()>),
}

impl Outbox {
    pub(super) fn start(spellings: Arc<Spellings>) -> Self {
        let (sender, orders) = mpsc::channel();
        std::thread::spawn(move || -> io::Result<()> {
            let mut stdout = io::stdout().lock();
            for order in orders {
                match order {
                    Order::Write(message) => {
                        let mut message = message()?;
                        spellings.restore(&mut message);
                        framing::write(&mut stdout, &message)?;
                    }
                    Order::Confirm(waiter) => _ = waiter.send(()),
                }
            }
            Ok(())
        });
        Self(sender)
    }

    pub fn send(&self, message: impl Serialize + Send + 'static) {
        // A client that has closed its end has no use for the message.
        let _ = self.0.send(Order::Write(Box::new(|| serde_json::to_value(message))));
    }

    pub(super) fn flush(&self, patience: Duration) {
        let (sender, written) = mpsc::channel();
        let _ = self.0.send(Order::Confirm(sender));
        let _ = written.recv_timeout(patience);
    }
}
