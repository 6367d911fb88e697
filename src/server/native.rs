//! Optimised code, made in a child process: LLVM cannot be interrupted, and may exhaust the stack or the memory.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use inkwell::context::Context;
use tokio::sync::Semaphore;

use crate::emit::{self, Compilation, EmitOptions};
use crate::engine::{CheckedModule, Mode, Snapshot, discover};
use crate::ide::{Listing, ViewKind};
use crate::lower::ProgramOptions;
use crate::read::Source;
use crate::run::child::Job;
use crate::sync::lock;
use crate::write::{self, Written};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
const MAX_MEMORY: u64 = 4 << 30;
const STACK_BYTES: usize = 256 << 20;

/// Further compilations wait their turn.
static PROCESSES: Semaphore = Semaphore::const_new(2);

/// What a child process is to print.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Product {
    /// A line of JSON with the optimised IR, and then one with the assembly.
    Listings,
    Object,
}

/// In the end it holds a listing, or why there is none.
type Slot = OnceLock<Result<Arc<Listing>, String>>;

/// The listings of one version of a module. All who ask for them at one time share one compilation.
#[derive(Default)]
pub struct Listings {
    /// The optimised IR, and the assembly.
    results: Arc<[Slot; 2]>,
    /// Each who waits holds this, and the compilation ends when none does.
    interest: Mutex<Weak<()>>,
}

impl Listings {
    pub fn get(
        &self,
        snapshot: &Arc<Snapshot>,
        kind: ViewKind,
        gives_up: impl Fn() -> bool,
    ) -> Result<Arc<Listing>> {
        let mut interest = None;
        loop {
            if let Some(result) = self.results[usize::from(kind == ViewKind::Asm)].get() {
                return result.clone().map_err(|message| anyhow!(message));
            }
            ensure!(!gives_up(), "cancelled");
            interest.get_or_insert_with(|| self.join(snapshot));
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn join(&self, snapshot: &Arc<Snapshot>) -> Arc<()> {
        let mut shared = lock(&self.interest);
        shared.upgrade().unwrap_or_else(|| {
            let interest = Arc::new(());
            *shared = Arc::downgrade(&interest);
            let (watched, results, snapshot) =
                (shared.clone(), Arc::clone(&self.results), Arc::clone(snapshot));
            tokio::task::spawn_blocking(move || {
                let (mut line, mut cells) = (Vec::new(), results.iter());
                let hear = |bytes: &[u8]| {
                    for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                        line.extend(piece);
                        if let Some(cell) = piece.ends_with(b"\n").then(|| cells.next()).flatten() {
                            let listing = serde_json::from_slice(&std::mem::take(&mut line));
                            let _ = cell.set(listing.map(Arc::new).map_err(|error| error.to_string()));
                        }
                    }
                };
                let is_abandoned = || watched.strong_count() == 0;
                if let Err(error) = compile(&snapshot, Product::Listings, is_abandoned, hear)
                    && !is_abandoned()
                {
                    results.iter().for_each(|cell| _ = cell.set(Err(format!("{error:#}"))));
                }
            });
            interest
        })
    }
}

/// The object of a module that has no errors in its mode.
pub fn object(snapshot: &Snapshot, gives_up: impl Fn() -> bool) -> Result<Vec<u8>> {
    compile(snapshot, Product::Object, gives_up, |_| {})
}

fn compile(
    snapshot: &Snapshot,
    product: Product,
    gives_up: impl Fn() -> bool,
    hear: impl FnMut(&[u8]) + Send,
) -> Result<Vec<u8>> {
    let _turn = loop {
        ensure!(!gives_up(), "cancelled");
        match PROCESSES.try_acquire() {
            Ok(turn) => break turn,
            Err(_) => std::thread::sleep(POLL_INTERVAL),
        }
    };
    let last_readable = snapshot.root.is_unparsed().then(|| last_readable(snapshot));
    let job = Job {
        file_name: "module.mir.json",
        text: last_readable.as_deref().unwrap_or_else(|| snapshot.as_str()),
        flags: vec![format!("--for-server={product:?}").to_lowercase()],
        arguments: &[],
        stdin: b"",
        max_output: usize::MAX,
        max_memory: Some(MAX_MEMORY),
    };
    let started = Instant::now();
    let finished = job.run_and_listen(gives_up, hear, |_| {})?;
    tracing::debug!(took = ?started.elapsed(), status = ?finished.status, "LLVM made {product:?}");
    let status = finished.status.context("cancelled")?;
    if !status.success() {
        let complaint = String::from_utf8_lossy(&finished.stderr.bytes);
        tracing::error!("LLVM's process ended with {status}: {complaint}");
        let first_line = complaint.trim_start().lines().next().map(|line| format!(": {line}"));
        bail!(
            "LLVM could not compile this module, and ended with {status}{}",
            first_line.unwrap_or_default()
        );
    }
    Ok(finished.stdout.bytes)
}

/// Stands in for text that is half typed.
fn last_readable(module: &CheckedModule) -> String {
    let functions = module.functions.iter().map(|entry| Written { function: entry.function(), text: "" });
    write::module(&functions.collect::<Vec<_>>(), &module.root.declarations)
}

/// The child's side. The server has seen to it that whatever errors the module has can be repaired.
pub fn make(product: Product, path: &Path) -> Result<()> {
    let module = CheckedModule::new(discover::read_source(&Source::open(path)?), Mode::Lenient);
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
        let printed = worker.spawn_scoped(scope, || print(product, &module))?.join();
        printed.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn print(product: Product, module: &CheckedModule) -> Result<()> {
    let (program, mut stdout) =
        (module.program().context("the module has errors")?, std::io::stdout().lock());
    match product {
        Product::Object => stdout.write_all(&emit::object(&program, &EmitOptions::default())?)?,
        Product::Listings => {
            let readable = ProgramOptions { for_reading: true, ..ProgramOptions::default() };
            let (options, context) =
                (EmitOptions { program: readable, ..EmitOptions::default() }, Context::create());
            let compilation = Compilation::new(&context, &program, &options)?.optimize()?;
            let mut listing = Listing { symbols: compilation.symbols.clone(), text: compilation.ir() };
            writeln!(stdout, "{}", serde_json::to_string(&listing)?)?;
            listing.text = compilation.assembly()?;
            writeln!(stdout, "{}", serde_json::to_string(&listing)?)?;
        }
    }
    Ok(stdout.flush()?)
}
