//! Proves the functions of a checked module against a reference: its source, or another compile.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::module::CheckedModule;
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic, FileSpan};
use crate::imports::Program;
use crate::mir::{Name, Span};
use crate::prove::report::{self, Subject, Written};
use crate::prove::{self, Cache, Module, Obstacle, Prover, Side};
use crate::read::Syntax;
use crate::reference::{Reference, Refusal, Translated};
use crate::run::explain::Miswiring;
use crate::run::interpret::{Call, StandIns};

/// What functions are proved against.
pub struct Standard<'a> {
    module: &'a CheckedModule,
    /// The functions that get a verdict.
    originals: Vec<Original<'a>>,
    /// The functions that a source has from other files.
    imported: FxHashSet<Name>,
    /// After a syntax error, what we take for a function may never have been one.
    is_garbled: bool,
    /// What sentences call it.
    name: &'a str,
}

struct Original<'a> {
    position: usize,
    source: Option<Written<'a>>,
    /// Why it has no translation.
    refusal: Option<&'a Refusal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Proved,
    Differs,
    Unknown,
}

/// What is known of one function.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    pub function: Name,
    /// Its name in the source.
    pub place: Option<FileSpan>,
    pub verdict: Verdict,
    /// One line, unless it is proved.
    pub reason: Option<String>,
    /// Unless it is proved. Without a `file` it lies in the compiled module, and is yet to be placed in a source.
    pub diagnostic: Option<Diagnostic>,
    /// If it differs: the call that shows it.
    pub witness: Option<Witness>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    pub call: Call,
    pub stand_ins: StandIns,
    pub miswiring: Miswiring,
}

impl<'a> Standard<'a> {
    /// Another compile, or a syntax tree. All of its functions count.
    pub fn of_module(module: &'a CheckedModule, name: &'a str) -> Self {
        let is_first = |&position: &usize| {
            module.index.position(&module.functions[position].function().name.node) == Some(position)
        };
        let originals = (0..module.functions.len()).filter(is_first).map(|position| Original {
            position,
            source: None,
            refusal: None,
        });
        Self {
            module,
            originals: originals.collect(),
            imported: FxHashSet::default(),
            is_garbled: false,
            name,
        }
    }

    /// The functions that are written in a program. `module` is its reference, checked.
    ///
    /// The preludes are left out: they are the compiler's, and only some compiles have them.
    pub fn of_source(program: &'a Program, reference: &'a Reference, module: &'a CheckedModule) -> Self {
        let functions = reference.functions.iter().enumerate();
        let written = functions.filter(|(_, it)| it.is_written && !program.is_prelude(it.at.file));
        let originals = written.map(|(position, Translated { at, refusal, .. })| {
            let source = Written { file: at.file, text: &program[at.file].text, origin: at.span.start };
            Original { position, source: Some(source), refusal: refusal.as_ref() }
        });
        let imported = reference
            .functions
            .iter()
            .filter(|it| it.at.file != program.main() && !program.is_prelude(it.at.file));
        let imported = imported.filter(|it| it.is_written).map(|it| it.name().clone()).collect();
        let is_garbled = program.faults.iter().any(|fault| fault.code == Code::SourceSyntax);
        Self { module, originals: originals.collect(), imported, is_garbled, name: "its source" }
    }

    /// Leaves out the functions that are not wanted. They can still be called.
    pub fn retain(&mut self, is_wanted: impl Fn(&Name) -> bool) {
        self.originals
            .retain(|original| is_wanted(&self.module.functions[original.position].function().name.node));
    }

    /// In the reference's order. `None` once it is no longer wanted.
    ///
    /// `command` runs both programs side by side, as `nyllvm-lsp --run app.hako --compare` does. A witness is added to it.
    pub fn validate(
        &self,
        compiled: &CheckedModule,
        command: &str,
        cache: &Cache,
        is_wanted: &(dyn Fn() -> bool + Sync),
    ) -> Option<Vec<Validation>> {
        let functions = self.module.functions.iter().map(|entry| &entry.unit.written);
        let mut module =
            Module::new(functions.map(|it| (&it.analysis, it.verified().is_some())), &self.module.index);
        module.is_source = self.module.root.syntax == Syntax::Tree;
        let validator = Validator {
            standard: self,
            compiled,
            command,
            prover: Prover::new(&module, &compiled.index.declarations, cache),
            has_imports: self.imported.iter().any(|name| compiled.function_named(name).is_some()),
        };
        self.originals
            .par_iter()
            .with_max_len(1)
            .map(|original| validator.validate(original, is_wanted))
            .collect()
    }
}

struct Validator<'a> {
    standard: &'a Standard<'a>,
    compiled: &'a CheckedModule,
    command: &'a str,
    prover: Prover<'a>,
    /// February's compiler leaves out all that a source imports, which is no fault of any one function.
    has_imports: bool,
}

impl Validator<'_> {
    fn validate(&self, original: &Original<'_>, is_wanted: &dyn Fn() -> bool) -> Option<Validation> {
        let reference = &self.standard.module.functions[original.position].unit.written.analysis;
        let name = &reference.function.name;
        let open = Validation {
            function: name.node.clone(),
            place: original.source.map(|it| it.file.at(name.span.shifted(it.origin))),
            verdict: Verdict::Unknown,
            reason: None,
            diagnostic: None,
            witness: None,
        };
        let Some(entry) = self.compiled.function_named(&name.node) else { return Some(self.missing(open)) };
        if let (Some(refusal), Some(source)) = (original.refusal, original.source) {
            return Some(
                open.not_tried(
                    Some(source.file.at(refusal.span)),
                    format!("its source has {}", refusal.cause),
                ),
            );
        }
        let verdict = if entry.unit.written.verified().is_some() && !entry.is_stale {
            self.prover.verdict(original.position, entry.function(), is_wanted)?
        } else {
            prove::Verdict::Unknown(Obstacle::Invalid(Side::Compiled))
        };
        let subject = Subject {
            position: original.position,
            reference,
            compiled: &entry.unit.written.analysis,
            source: original.source,
            reference_name: self.standard.name,
            command: self.command,
        };
        Some(match verdict {
            prove::Verdict::Proved => Validation { verdict: Verdict::Proved, ..open },
            prove::Verdict::Unknown(obstacle) => {
                let (reason, found) = report::not_proved(&subject, &obstacle);
                open.because(reason, found.shifted(entry.span.start))
            }
            prove::Verdict::Differs(witness) => {
                let (miswiring, found) = report::miscompiled(&self.prover, &subject, &witness);
                let call = Call { function: name.node.to_string(), arguments: witness.input.arguments };
                let witness = Some(Witness { call, stand_ins: witness.input.stand_ins, miswiring });
                let differs = Validation { verdict: Verdict::Differs, witness, ..open };
                differs.because(found.message.clone(), found.shifted(entry.span.start))
            }
        })
    }

    fn missing(&self, open: Validation) -> Validation {
        let (name, place) = (abridged(&open.function), open.place);
        if !self.has_imports && self.standard.imported.contains(&open.function) {
            return open.not_tried(place, "the MIR has none of the imported functions".to_owned());
        }
        if self.standard.is_garbled {
            return open.not_tried(place, "its source has syntax errors".to_owned());
        }
        let message = format!("the MIR has no function `{name}`, and {} has", self.standard.name);
        open.because("the MIR lacks it".to_owned(), finding(Code::MissingFunction, place, message))
    }
}

impl Validation {
    fn because(self, reason: String, mut found: Diagnostic) -> Self {
        found.place.function = Some(self.function.clone());
        Self { reason: Some(reason), diagnostic: Some(found), ..self }
    }

    fn not_tried(self, place: Option<FileSpan>, reason: String) -> Self {
        let message = format!("`{}` is not proved: {reason}", abridged(&self.function));
        self.because(reason, finding(Code::NotProved, place, message))
    }
}

fn finding(code: Code, place: Option<FileSpan>, message: String) -> Diagnostic {
    match place {
        Some(place) => Diagnostic::in_source(code, place, message),
        None => Diagnostic::new(code, Span::default(), message),
    }
}
