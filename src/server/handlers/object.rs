//! The command `nyllvm.emitObject`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::diagnostic::Code;
use crate::diagnostic::wording::counted;
use crate::output::Guard;
use crate::server::native;
use crate::server::protocol::{EmitResult, Refusal, Remedy};
use crate::server::request::Request;
use crate::server::uri::stem;

/// MIR that differs from its source is still valid.
const OF_MEANING: [Code; 4] = [Code::RunsDiffer, Code::Miscompiled, Code::MissingFunction, Code::NotProved];

/// `input` is the file that the user named, which for a source is not the MIR.
pub fn emit(request: &Request, input: Option<&Path>, out: Option<PathBuf>) -> Result<EmitResult> {
    let path = object_path(input, out)?;
    let diagnostics = request.diagnostics();
    let errors: Vec<_> =
        diagnostics.iter().filter(|found| found.is_error() && !OF_MEANING.contains(&found.code)).collect();
    if let Some(first) = errors.first() {
        let in_source =
            first.related.first().filter(|it| it.file.is_some() && request.document.origin.is_some());
        let (file, span) = in_source.map_or((None, first.span), |related| (related.file, related.span));
        let location = request.converter().location(file, span);
        let (count, line) = (counted(errors.len(), "error"), location.range.start.line + 1);
        let message = format!("no object was written: {count}; on line {line}, {}", first.message);
        bail!(Refusal(message, Remedy { location: Some(location), ..Remedy::default() }));
    }
    ensure!(request.snapshot.program().is_some(), "no object was written: the file has errors");
    let object = native::object(request.document.for_worker(), &request.cancellation)?;
    request.cancellation.check()?;
    let read = request.document.source_files().into_iter().flat_map(|files| files.unit.dependencies.paths());
    Guard::default().sparing(read.filter(|path| path.is_file())).write(&path, &object)?;

    let repaired = || request.snapshot.functions.iter().filter_map(|entry| entry.unit.repaired());
    let repairs = repaired().map(|function| function.repairs.len()).sum();
    let zeros = repaired().map(|function| function.synthesized.len()).sum();
    let (path, bytes) = (path.to_string_lossy().into_owned(), object.len());
    announce(request, format!("Wrote {path} ({bytes} bytes)"), repairs, zeros);
    Ok(EmitResult { path, bytes, repairs: NonZeroUsize::new(repairs), zeros: NonZeroUsize::new(zeros) })
}

/// A lens shows no result, so this is all that its user sees.
fn announce(request: &Request, wrote: String, repairs: usize, zeros: usize) {
    let repaired = counted(repairs, "fault");
    if zeros > 0 {
        let zeros = counted(zeros, "zero");
        request.editor.warn(format!(
            "Lenient mode made up {zeros} to repair {repaired}, so the object may compute wrong results. {wrote}"
        ));
    } else if repairs > 0 {
        request.editor.inform(format!("{wrote}, after lenient mode repaired {repaired}"));
    } else {
        request.editor.inform(wrote);
    }
}

/// `a.mir.json` gives `a.o` beside it. A relative `out` counts from the same folder.
fn object_path(input: Option<&Path>, out: Option<PathBuf>) -> Result<PathBuf> {
    let path = match (input, out) {
        (_, Some(out)) if out.is_absolute() => out,
        (None, _) => bail!("the document is not a file, so the object needs an absolute path"),
        (Some(input), Some(out)) => input.with_file_name(out),
        (Some(input), None) => input.with_file_name(format!("{}.o", stem(input))),
    };
    Guard::default().sparing(input).permit(&path)?;
    Ok(path)
}
