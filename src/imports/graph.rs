//! Which file imports which, and the order in which the compiler merges them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Program;
use super::file::{File, Using};
use super::resolve::{Resolver, fault};
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic, FileId, FileSpan};
use crate::mir::{Name, Span};

/// Files are numbered as they are found, until their order is known. The main file is found first.
const MAIN: FileId = FileId(0);

pub struct Graph<'a> {
    resolver: &'a Resolver<'a>,
    files: Vec<Arc<File>>,
    imports: Vec<Vec<FileId>>,
    by_path: FxHashMap<PathBuf, FileId>,
    preludes: Vec<FileId>,
    links: Vec<(FileSpan, FileId)>,
    /// Each alias's static box, and the line that first bound it.
    aliases: BTreeMap<Name, (Name, FileId, Span)>,
    faults: Vec<Diagnostic>,
}

impl<'a> Graph<'a> {
    /// `named` is the path by which the compiler is given `main`, from which that file's imports count.
    pub fn new(resolver: &'a Resolver<'a>, named: &Path, main: Arc<File>) -> Self {
        let by_path = FxHashMap::from_iter([(main.path.clone(), MAIN)]);
        let (imports, preludes, links, aliases, faults) = Default::default();
        let mut graph =
            Self { resolver, files: vec![main], imports, by_path, preludes, links, aliases, faults };
        for path in resolver.preludes(named) {
            match graph.open(&path) {
                Ok(prelude) => graph.preludes.push(prelude),
                Err(error) => {
                    let message = format!("cannot read the prelude {}: {error}", path.display());
                    let code = Code::ImportFailed;
                    graph.faults.push(Diagnostic::in_source(code, MAIN.at(Span::default()), message));
                }
            }
        }
        while let Some(file) = graph.files.get(graph.imports.len()).cloned() {
            let id = FileId(graph.imports.len() as u32);
            let imports = graph.follow(id, &file, if id == MAIN { named } else { &file.path });
            graph.imports.push(imports);
        }
        graph
    }

    fn open(&mut self, path: &Path) -> io::Result<FileId> {
        let real = self.resolver.disk.identify(path);
        if let Some(&known) = self.by_path.get(&real) {
            return Ok(known);
        }
        let id = FileId(self.files.len() as u32);
        self.files.push(self.resolver.disk.source(path)?);
        self.by_path.insert(real, id);
        Ok(id)
    }

    fn follow(&mut self, id: FileId, file: &File, path: &Path) -> Vec<FileId> {
        let (mut imports, mut imported, mut bound) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for using in &file.usings {
            let outcome = self.resolver.resolve(path, using).and_then(|found| {
                let Some(found) = found else { return Ok(()) };
                let unreadable = |error| fault(using, format!("cannot read {}: {error}", found.display()));
                let import = self.open(&found).map_err(unreadable)?;
                self.links.push((id.at(using.span), import));
                if let Some(earlier) = imported.insert(import, using.span) {
                    let twice = fault(using, "this file is imported twice");
                    return Err(twice.related_in_source(id.at(earlier), "already imported here").into());
                }
                imports.push(import);
                match using.written_alias.as_ref().and_then(|alias| bound.insert(alias, using.span)) {
                    Some(earlier) => {
                        Err(rebound(using).related_in_source(id.at(earlier), "also bound here").into())
                    }
                    None => self.bind(id, using, import),
                }
            });
            self.faults.extend(outcome.err().map(|fault| Diagnostic { file: Some(id), ..*fault }));
        }
        imports
    }

    fn bind(&mut self, importer: FileId, using: &Using, import: FileId) -> Result<(), Box<Diagnostic>> {
        let Some(meant) = self.files[import.index()].static_box(using.alias()) else { return Ok(()) };
        let (first, file, span) =
            self.aliases.entry(using.alias().into()).or_insert((meant.clone(), importer, using.span));
        if *first == meant {
            return Ok(());
        }
        let fault = rebound(using).label(format!("here it means `{meant}`"));
        let fault = fault.related_in_source(file.at(*span), format!("here it means `{first}`"));
        Err(fault.note("all files of a program share one table of aliases").into())
    }

    /// Each file after those that it imports, as far as circles allow.
    fn postorder(&self, starts: &[FileId]) -> Vec<FileId> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.files.len()]);
        let mut stack = vec![(None, starts.iter())];
        while let Some((file, imports)) = stack.last_mut() {
            if let Some(&next) = imports.find(|next| !is_seen[next.index()]) {
                is_seen[next.index()] = true;
                stack.push((Some(next), self.imports[next.index()].iter()));
            } else {
                order.extend(*file);
                stack.pop();
            }
        }
        order
    }

    pub fn into_program(self) -> Program {
        let asked = self.postorder(&self.imports[MAIN.index()]);
        // The compiler walks the graph a second time, from its first result. That turns circles round.
        let mut merged = self.postorder(&[&asked[..], &self.preludes].concat());
        let order: Vec<_> = merged.iter().copied().filter(|&file| file != MAIN).chain([MAIN]).collect();
        merged.push(MAIN);
        let mut ids = vec![MAIN; order.len()];
        order.iter().zip(0..).for_each(|(file, position)| ids[file.index()] = FileId(position));
        let renumber = |file: FileId| ids[file.index()];

        let mut faults = self.faults;
        faults.extend(self.files.iter().zip(0..).flat_map(|(file, id)| file.faults(FileId(id))));
        for fault in &mut faults {
            fault.file = fault.file.map(renumber);
            fault.related.iter_mut().for_each(|related| related.file = related.file.map(renumber));
        }
        faults.sort_by_key(|fault| (fault.file, fault.span));
        let unasked = self.preludes.into_iter().filter(|file| *file != MAIN && !asked.contains(file));
        Program {
            files: order.iter().map(|file| Arc::clone(&self.files[file.index()])).collect(),
            merged: merged.into_iter().map(renumber).collect(),
            preludes: unasked.map(renumber).collect(),
            links: self.links.iter().map(|&(at, to)| (renumber(at.file).at(at.span), renumber(to))).collect(),
            aliases: self.aliases.into_iter().map(|(alias, (meant, ..))| (alias, meant)).collect(),
            faults,
            dependencies: Vec::new(),
        }
    }
}

fn rebound(using: &Using) -> Diagnostic {
    fault(using, format!("the alias `{}` is given to two modules", abridged(using.alias())))
}
