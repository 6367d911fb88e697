//! Optimised code, made by a worker: LLVM cannot be interrupted, and may exhaust the stack or the memory.

use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result, anyhow};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, WeakShared};
use tokio::sync::watch;

use super::threads::OPTIMISERS;
use crate::engine::Mode;
use crate::ide::{Listing, ViewKind};
use crate::process::{Cancellation, Limits};
use crate::sync::lock;
use crate::worker::{Confinement, Job, Module, Reply, Task};

const MAX_MEMORY: u64 = 4 << 30;

/// The optimised IR and then the assembly, or why there is none.
type Results = [Option<Result<Arc<Listing>, String>>; 2];

/// The listings of one version of a module. All who ask for them at one time share one compilation.
#[derive(Default)]
pub struct Listings {
    results: watch::Sender<Results>,
    /// It ends when nobody waits for it.
    compilation: Mutex<Option<WeakShared<BoxFuture<'static, ()>>>>,
}

impl Listings {
    /// `module` is called on a worker's thread, if the listing has to be made.
    pub async fn get(
        &self,
        kind: ViewKind,
        module: impl FnOnce() -> Result<Module> + Send + 'static,
    ) -> Result<Arc<Listing>> {
        let (mut results, slot) = (self.results.subscribe(), usize::from(kind == ViewKind::Asm));
        tokio::select! {
            biased;
            _ = results.wait_for(|results| results[slot].is_some()) => {}
            () = self.join(module) => {}
        }
        let result = self.results.borrow()[slot].clone();
        result.context("LLVM made no listing")?.map_err(|message| anyhow!(message))
    }

    fn join(
        &self,
        module: impl FnOnce() -> Result<Module> + Send + 'static,
    ) -> Shared<BoxFuture<'static, ()>> {
        let mut running = lock(&self.compilation);
        running.as_ref().and_then(WeakShared::upgrade).unwrap_or_else(|| {
            let compilation = make(module, self.results.clone()).boxed().shared();
            *running = compilation.downgrade();
            compilation
        })
    }
}

async fn make(module: impl FnOnce() -> Result<Module> + Send + 'static, results: watch::Sender<Results>) {
    let made = results.clone();
    let ending = OPTIMISERS.run(move |cancellation| {
        let mut slots = 0..2;
        compile(module()?, Task::Listings, &cancellation, |reply| {
            if let (Reply::Listing(listing), Some(slot)) = (reply, slots.next()) {
                made.send_modify(|results| results[slot] = Some(Ok(Arc::new(listing))));
            }
        })
    });
    let reason = match ending.await {
        Ok(Ok(_)) => return,
        Ok(Err(error)) => format!("{error:#}"),
        Err(panic) => panic.message.into(),
    };
    results.send_modify(|results| {
        results.iter_mut().for_each(|slot| _ = slot.get_or_insert(Err(reason.clone())))
    });
}

/// The object of a module that has no errors in its mode.
pub fn object(module: Module, cancellation: &Cancellation) -> Result<Vec<u8>> {
    compile(module, Task::Object, cancellation, drop)
}

/// Each function is compiled as it is displayed: repaired, if it needs that.
fn compile(
    module: Module,
    task: Task,
    cancellation: &Cancellation,
    on_reply: impl FnMut(Reply),
) -> Result<Vec<u8>> {
    let limits = Limits { time: None, memory: Some(MAX_MEMORY) };
    let confinement = Confinement { max_output: usize::MAX, limits, ..Confinement::default() };
    let job = Job { module: Module { mode: Mode::Lenient, ..module }, task };
    let finished = job.run(confinement, cancellation, on_reply, |_, _| {}).and_then(|it| it.succeeded());
    Ok(finished.context("LLVM could not compile this module")?.stdout.bytes)
}
