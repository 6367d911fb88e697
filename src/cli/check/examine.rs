//! From a checked module to its report: proofs, levels, the baseline and the format.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::baseline::Baselines;
use super::counterparts::Orphan;
use super::reference::Reference;
use crate::cli::command::Check;
use crate::cli::input::{Input, source_texts};
use crate::cli::report::{FileReport, Findings, Obstacle, Style, Texts};
use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::engine::baseline::{Extent, Files};
use crate::engine::discover::Claim;
use crate::engine::{CheckedModule, Config, KnownRoutes};
use crate::interrupt;
use crate::mir::{Name, Span, split_arity};
use crate::prove::Cache;

pub struct Examiner<'a> {
    pub check: &'a Check,
    pub baselines: &'a Baselines<'a>,
    /// A function that many sources import is proved once.
    pub proofs: &'a Cache,
    pub routes: KnownRoutes,
    pub style: Style,
}

impl Examiner<'_> {
    /// `path` is the argument that `input` was read from.
    pub fn report(
        &self,
        path: &Path,
        input: &Input,
        module: &CheckedModule,
        reference: Option<&Reference>,
    ) -> Result<FileReport> {
        let is_read =
            !module.root.is_unparsed() && (!module.functions.is_empty() || module.root.faults.is_empty());
        let only = if is_read { self.selection(module, reference)? } else { None };
        let is_selected = |name: &Name| only.as_ref().is_none_or(|only| only.contains(name));
        let (mut texts, mut found) = (input.texts(), input.placed(module, module.compiled_diagnostics()));
        found.retain(|found| found.place.function.as_ref().is_none_or(is_selected));
        if let Some(Reference::Source(path, unit)) = reference {
            let count = unit.program.files.len() as u32;
            found.iter_mut().for_each(|found| renumber_files(found, count));
            found.extend_from_slice(&unit.program.faults);
            texts.sources.splice(..0, source_texts(unit, path));
        }
        let mut verdicts = None;
        if let (Some(reference), true) = (reference, is_read) {
            let mut standard = reference.standard();
            standard.retain(is_selected);
            verdicts = standard.validate(module, &reference.replay(self.check, path), self.proofs, &|| true);
            let told =
                verdicts.iter_mut().flatten().filter_map(|verdict| verdict.diagnostic.take()).collect();
            found.extend(if let Reference::Source(..) = reference {
                told
            } else {
                input.placed(module, told)
            });
        }
        if let (Some(Reference::Own(unit)), true) = (reference, is_read) {
            found.extend(unit.idle_imports());
            interrupt::after(|signal| unit.name_routes(&mut found, &self.routes, signal))?;
        }
        found.sort_by_key(|found| (found.file, found.span));

        let functions =
            module.functions.iter().filter(|entry| is_selected(&entry.function().name.node)).count();
        let (mut findings, allowed) =
            Findings::at_levels(functions, found, &self.check.options.levels(&input.config));
        // A source that is held to another compile may well differ from what it means, as its baseline says.
        let is_usual_proof =
            verdicts.is_some() && (input.unit.is_none() || matches!(reference, Some(Reference::Own(_))));
        let extent = match (is_read, is_usual_proof) {
            (false, _) => Extent::Unread,
            (true, false) => Extent::Checked,
            (true, true) => Extent::Validated,
        };
        (findings.verdicts, findings.obstacle) = (verdicts, self.obstacle(input, is_read, reference));
        // What is found against another source says nothing of the imported files as they are compiled.
        let own = if let Some(Reference::Source(..)) = reference { None } else { input.unit.as_ref() };
        let files = own
            .and_then(|unit| unit.program.files.split_last())
            .into_iter()
            .flat_map(|(_, imported)| imported);
        let files = Files { checked: &input.path, imported: &Vec::from_iter(files.map(|file| &*file.path)) };
        self.baselines.take_known(&input.config, files, extent, &mut findings, allowed)?;
        Ok(FileReport::of(&texts, findings, self.style))
    }

    /// A whole module that the newer compile lacks. Gives nothing if it is not MIR, or would not be checked.
    pub fn report_orphan(&self, Orphan { old, new }: &Orphan) -> Result<Option<FileReport>> {
        let config = Config::for_path(new)?;
        if self.check.function.is_some() || !config.selects(new) {
            return Ok(None);
        }
        let input = Input::open(&self.check.options, old)?;
        if Claim::of(old).read_source(&input.source).is_none() {
            return Ok(None);
        }
        let message = format!("there is no {}, so none of this module's functions is there", new.display());
        let shown = vec![Diagnostic::new(Code::MissingFunction, Span::default(), message)];
        let mut findings = Findings { shown, verdicts: Some(Vec::new()), ..Findings::default() };
        let files = Files { checked: new, imported: &[] };
        self.baselines.take_known(&config, files, Extent::Validated, &mut findings, Vec::new())?;
        let texts = Texts { name: &input.name, text: &input.source.text, ..Texts::default() };
        Ok(Some(FileReport::of(&texts, findings, self.style)))
    }

    /// What `--function` means here. Among many files, most have no such function, and a part of a name is not enough.
    fn selection(
        &self,
        module: &CheckedModule,
        reference: Option<&Reference>,
    ) -> Result<Option<FxHashSet<Name>>> {
        let Some(wanted) = self.check.function.as_deref() else { return Ok(None) };
        let modules = [module].into_iter().chain(reference.map(Reference::module));
        let names =
            modules.clone().flat_map(|module| &module.functions).map(|entry| &entry.function().name.node);
        let mut selected = FxHashSet::from_iter(
            names.filter(|name| *name == wanted || split_arity(name).0 == wanted).cloned(),
        );
        let is_alone = matches!(&self.check.paths[..], [only] if !only.is_dir());
        if selected.is_empty() && (is_alone || wanted.contains(['*', '?', '['])) {
            for module in modules {
                let positions = module.index.positions_named_by_user(wanted).unwrap_or_default();
                selected.extend(
                    positions
                        .into_iter()
                        .map(|position| module.functions[position].function().name.node.clone()),
                );
            }
        }
        if selected.is_empty() && is_alone {
            module.index.positions_named_by_user(wanted)?;
        }
        Ok(Some(selected))
    }

    fn obstacle(
        &self,
        input: &Input,
        is_read: bool,
        reference: Option<&Reference>,
    ) -> Option<(Obstacle, Vec<Name>)> {
        match (&input.unit, &input.source.fault) {
            (Some(unit), Some(fault)) if input.compiled_from.is_none() => {
                let has_crashed = fault.code == Code::CompilerCrashed;
                let functions = unit.reference().functions.iter();
                let own = functions.filter(|it| it.is_written && it.at.file == unit.program.main());
                let obstacle = if has_crashed { Obstacle::CompilerCrashed } else { Obstacle::CompileFailed };
                Some((obstacle, own.map(|it| it.name().clone()).collect()))
            }
            _ if is_read && self.check.against.is_some() && reference.is_none() => {
                Some((Obstacle::NoReference, Vec::new()))
            }
            _ => None,
        }
    }
}

/// Makes room for the `count` files of another program in front.
fn renumber_files(found: &mut Diagnostic, count: u32) {
    let files = found.related.iter_mut().map(|related| &mut related.file).chain([&mut found.file]);
    files.flatten().for_each(|FileId(position)| *position += count);
}
