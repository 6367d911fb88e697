//! A whole module, and what the lowering of one function may know about all the others.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::origins::{FunctionOrigin, Origins};
use crate::analysis::{
    Analysis, EntryArgument, FunctionKinds, Kind, ModuleIndex, NewObject, Root, Signature, Target,
    infer_program,
};
use crate::check::Verified;
use crate::mir::{Kinds, Name, Site};

/// What to do with a `const` or a `copy`, which need no instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Give each a `freeze`, so that every MIR value has a line and a name.
    Readable,
    /// Use the value itself, which is quicker to compile and hides nothing from the optimiser.
    #[default]
    Direct,
    /// The same without names, for IR that is only verified. Naming is a large part of lowering's cost.
    Nameless,
}

/// A module in which no function has an error.
pub struct Program<'a> {
    pub functions: Vec<Verified<'a>>,
    pub index: &'a ModuleIndex,
}

impl<'a> Program<'a> {
    /// The symbols that the program's own instructions call by name.
    pub fn externs(&self) -> impl Iterator<Item = &'a str> {
        let targets = self.functions.iter().flat_map(|function| function.analysis().targets.iter());
        targets.filter_map(|(_, target)| {
            if let Target::Runtime { symbol, .. } = target {
                Some(symbol.name)
            } else if let Target::Library { name, .. } = target {
                Some(name.as_str())
            } else {
                None
            }
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct ProgramOptions {
    pub style: Style,
    /// Functions that get a global `i64(i64...)` wrapper.
    pub exports: Vec<String>,
    /// Keeps every function whole and optimises it, whether or not it can run, for someone to read.
    pub for_reading: bool,
    /// The instruction of the entry that makes an empty `args`, and is to give the real arguments.
    pub inlined_arguments: Option<Site>,
    pub origins: Option<Arc<Origins>>,
    /// Whether the `origins` are written as DWARF.
    pub has_debug_info: bool,
}

/// A global symbol, and the function that it calls.
pub type Export<'a> = (&'a str, &'a Signature);

pub struct Scope<'a> {
    pub index: &'a ModuleIndex,
    /// Every kind that can occur in the program.
    pub universe: Kinds,
    /// Exports and externs, whose names no local function may take.
    pub global_symbols: FxHashSet<&'a str>,
    pub functions: Vec<&'a Analysis>,
    pub kinds: Vec<FunctionKinds>,
    /// The positions of the functions that are exported.
    pub exported: Vec<usize>,
    /// The classes of which the program can make an object, numbered from 1.
    pub class_numbers: FxHashMap<Name, usize>,
    options: &'a ProgramOptions,
    /// Whether run-time errors name a source's line.
    pub names_lines: bool,
    /// Whether a source's variables have homes on the stack.
    pub keeps_variables: bool,
    /// For each name of a field, those of them that declare it.
    declarers: FxHashMap<&'a str, Vec<Name>>,
}

impl<'a> Scope<'a> {
    pub fn new(
        program: &Program<'a>,
        exports: &[Export<'a>],
        options: &'a ProgramOptions,
        is_optimised: bool,
    ) -> Self {
        let index = program.index;
        let functions: Vec<_> = program.functions.iter().map(|function| function.analysis()).collect();
        let root = |callee: &Signature, args| Some((index.position(&callee.name)?, args));
        let kind = |argument: &EntryArgument| match argument {
            EntryArgument::Instance(class) => Kind::instance_of(class),
            EntryArgument::CommandLine => Kinds::ARRAY.into(),
        };
        let entry =
            index.entry().and_then(|entry| root(entry, entry.entry_arguments().iter().map(kind).collect()));
        let mut roots: Vec<Root> = exports
            .iter()
            .filter_map(|(_, callee)| root(callee, vec![Kinds::INTEGER.into(); callee.param_count()]))
            .collect();
        let exported = roots.iter().map(|&(position, _)| position).collect();
        roots.extend(entry);
        let has_arguments = options.inlined_arguments.is_some()
            || index.entry().is_some_and(|entry| entry.reads_command_line());
        let (kinds, universe) = infer_program(&functions, index, &roots, has_arguments);

        let live = functions.iter().zip(&kinds).filter(|(_, kinds)| kinds.is_live);
        let made = live.flat_map(|(analysis, _)| analysis.targets.iter()).filter_map(|(_, target)| {
            if let Target::New(NewObject::User(class)) = target { Some(class) } else { None }
        });
        let (mut class_numbers, mut declarers) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for class in made.chain(roots.iter().flat_map(|(_, args)| args).filter_map(|arg| arg.class.as_ref()))
        {
            if !class_numbers.contains_key(class) {
                class_numbers.insert(class.clone(), class_numbers.len() + 1);
                for field in index.fields(class) {
                    declarers.entry(field.as_str()).or_default().push(class.clone());
                }
            }
        }
        let global_symbols = program.externs().chain(exports.iter().map(|&(symbol, _)| symbol)).collect();
        let names_lines = options.origins.as_ref().is_some_and(|origins| origins.are_sources);
        let keeps_variables = names_lines && !is_optimised && options.style == Style::Direct;
        Self {
            index,
            universe,
            global_symbols,
            functions,
            kinds,
            exported,
            class_numbers,
            options,
            names_lines,
            keeps_variables,
            declarers,
        }
    }

    pub fn gives_arguments(&self, function: &str, site: Site) -> bool {
        self.options.inlined_arguments == Some(site)
            && self.index.entry().is_some_and(|entry| entry.name == function)
    }

    pub fn origin_of(&self, function: &str) -> Option<&'a FunctionOrigin> {
        self.options.origins.as_ref()?.functions.get(self.index.position(function)?)?.as_ref()
    }

    pub fn kinds_of(&self, function: &str) -> Option<&FunctionKinds> {
        self.index.position(function).map(|position| &self.kinds[position])
    }

    /// The kinds of a function's parameters and result.
    pub fn shape(&self, name: &str) -> Option<(Vec<Kinds>, Kinds)> {
        let position = self.index.position(name)?;
        let (analysis, kinds) = (self.functions[position], &self.kinds[position]);
        let params = analysis.function.params.iter().map(|param| kinds.values.get(analysis, param.id).set);
        Some((params.collect(), kinds.result.set))
    }

    pub fn slot(&self, class: &str, field: &str) -> Option<usize> {
        self.index.fields(class).iter().position(|declared| declared == field)
    }

    /// The classes that declare a field, of those that the program can make.
    pub fn declarers(&self, field: &str) -> &[Name] {
        self.declarers.get(field).map_or(&[], Vec::as_slice)
    }
}
