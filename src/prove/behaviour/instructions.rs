//! The terms of instructions that stay within their block.

use smallvec::SmallVec;

use super::{Outline, Step};
use crate::analysis::{Analysis, Target, Type, transfer};
use crate::mir::{BlockIdx, Constant, Inst, Kinds, Name, Op, Site, ValueId};
use crate::prove::callees::{Callees, Impact};
use crate::prove::terms::{Action, Arguments, Operated, Query, Symbol, Term, Terms};

/// A load looks for its value among this many stores before it.
const MOST_STORES_PASSED: usize = 16;

#[derive(Clone)]
pub struct State {
    pub reach: Term,
    pub history: Term,
    pub heap: Term,
    /// The fields of private objects.
    pub fields: SmallVec<[Term; 4]>,
}

/// The values of the function, or of a callee that is seen through.
pub struct Frame<'a> {
    pub analysis: &'a Analysis,
    values: Vec<Term>,
}

impl<'a> Frame<'a> {
    /// Missing arguments are null.
    pub fn new(analysis: &'a Analysis, arguments: &[Term]) -> Self {
        let mut values = vec![Term::NULL; analysis.defs.count()];
        for (parameter, &argument) in analysis.function.params.iter().zip(arguments) {
            values[analysis.defs.number(parameter.id).expect("a parameter is defined")] = argument;
        }
        Self { analysis, values }
    }

    pub fn value(&self, id: ValueId) -> Term {
        self.values[self.analysis.defs.number(id).expect("a valid function defines what it reads")]
    }

    pub fn define(&mut self, inst: &Inst, value: Term) {
        if let Some(number) = inst.dst.and_then(|dst| self.analysis.defs.number(dst.id)) {
            self.values[number] = value;
        }
    }
}

pub struct Executor<'t> {
    pub terms: &'t mut Terms,
    pub callees: &'t Callees<'t>,
    pub outline: &'t Outline<'t>,
    pub state: State,
    pub steps: Vec<Step>,
    /// The instruction of the walked function that is being executed.
    pub site: Site,
}

impl<'t> Executor<'t> {
    pub fn new(terms: &'t mut Terms, callees: &'t Callees<'t>, outline: &'t Outline<'t>) -> Self {
        let fields = SmallVec::from_elem(Term::NULL, outline.private.count());
        let state = State { reach: Term::TRUE, history: Term::START, heap: Term::START, fields };
        Self {
            terms,
            callees,
            outline,
            state,
            steps: Vec::new(),
            site: Site { block: BlockIdx(0), position: 0 },
        }
    }

    /// Executes an instruction that is neither a PHI nor a terminator.
    pub fn execute(&mut self, frame: &mut Frame<'_>, site: Site) {
        let inst = &frame.analysis.function[site];
        let mut operands = Arguments::new();
        inst.op.for_each_use(|used| operands.push(frame.value(used.id)));
        let value = self.evaluate(&inst.op, &operands, frame.analysis.targets.get(site));
        frame.define(inst, value);
    }

    fn evaluate(&mut self, op: &Op, operands: &[Term], target: Option<&Target>) -> Term {
        let (first, heap) = (operands.first().copied().unwrap_or(Term::NULL), self.state.heap);
        match op {
            Op::Const(constant) => self.terms.constant(constant.clone()),
            Op::Copy { .. } => first,
            Op::Binary { .. } | Op::Compare { .. } | Op::Unary { .. } | Op::Select { .. } => {
                let tolerates_null = self.callees.reference.index.declarations.tolerates_null;
                let operated = self.terms.operate(op, operands, heap, tolerates_null);
                self.checked(operated.expect("these are the operators"))
            }
            Op::Call { callee, .. } => match self.outline.private.made_by(self.site) {
                Some(slots) => self.make_private(slots, callee.name().map(|class| class.node.clone())),
                None => self.call(callee, target.expect("every call has a target"), operands),
            },
            Op::TypeCheck { test, .. } => self.has_type(first, &test.name, target),
            Op::TypeCast { test, .. } => {
                let has_type = self.has_type(first, &test.name, target);
                self.need(has_type);
                first
            }
            Op::FieldGet { field, .. } => self.field(first, field),
            Op::FieldSet { field, .. } => {
                if let Some(&Target::ExactField(_, exact)) = target {
                    self.terms.within(exact, operands[1]).into_iter().for_each(|it| self.need(it));
                }
                self.set_field(first, field, operands[1])
            }
            Op::VariantMake { .. } if self.outline.private.made_by(self.site).is_some() => Term::NULL,
            Op::VariantMake { enum_name, variant, tag, .. } => {
                let action = Action::NewVariant(enum_name.clone(), variant.clone(), *tag);
                self.act(action, Impact::Makes, Kinds::ENUM, Term::START, &[first])
            }
            Op::VariantTag { .. } => match self.variant(first) {
                Some((tag, _)) => self.terms.constant(Constant::Integer(tag)),
                None => self.ask(Query::VariantTag, Kinds::INTEGER, operands),
            },
            Op::VariantProject { tag, .. } => match self.variant(first) {
                Some((own, payload)) if own == *tag => payload,
                _ => self.ask(Query::VariantPayload(*tag), Kinds::ANY, operands),
            },
            Op::StaticLoad { symbol, .. } => {
                self.ask(Query::Table(symbol.node.clone()), Kinds::INTEGER, operands)
            }
            Op::WeakNew { .. } => {
                self.need_kind(first, transfer::WEAK_TARGETS);
                self.act(Action::NewWeak, Impact::Outward, Kinds::WEAK, Term::START, operands)
            }
            Op::WeakLoad { .. } => {
                self.terms.apply(Symbol::Query(Query::WeakTarget, Kinds::ANY), &[first, heap])
            }
            Op::RefNew { .. } => {
                self.need_kind(first, Kinds::ANY.without(Kinds::INTEGRAL.or(Kinds::FLOAT).or(Kinds::NULL)));
                first
            }
            Op::Load { cell } => self.terms.apply(Symbol::Query(Query::Cell(cell.node), Kinds::ANY), &[heap]),
            Op::Store { cell, .. } => {
                self.act(Action::SetCell(cell.node), Impact::Heap, Kinds::NULL, heap, operands)
            }
            Op::Nop
            | Op::KeepAlive { .. }
            | Op::ReleaseStrong { .. }
            | Op::Safepoint { .. }
            | Op::Barrier { .. }
            | Op::Debug { .. } => Term::NULL,
            Op::Phi { .. }
            | Op::Jump { .. }
            | Op::Branch { .. }
            | Op::Return { .. }
            | Op::Closure { .. }
            | Op::LoopForm
            | Op::Throw { .. }
            | Op::Catch { .. }
            | Op::Invalid => unreachable!("the walk takes these, or the outline has refused them"),
        }
    }

    pub fn need(&mut self, condition: Term) {
        if condition != Term::TRUE {
            let State { reach, history, .. } = self.state;
            self.steps.push(Step { reach, history, needs: Some(condition), site: self.site });
        }
    }

    pub fn need_kind(&mut self, value: Term, kinds: Kinds) {
        let is_kind = self.terms.is_kind(value, kinds);
        self.need(is_kind);
    }

    pub fn checked(&mut self, operated: Operated) -> Term {
        operated.needs.into_iter().for_each(|condition| self.need(condition));
        operated.value
    }

    pub fn ask(&mut self, query: Query, kinds: Kinds, arguments: &[Term]) -> Term {
        let operated = self.terms.fallible(query, kinds, arguments);
        self.checked(operated)
    }

    /// Adds an event to the history, which it returns. An event that fails does so on both sides alike.
    pub fn event(&mut self, action: Action, heap: Term, arguments: &[Term]) -> Term {
        let all: Arguments = [self.state.history, heap].iter().chain(arguments).copied().collect();
        let history = self.terms.apply(Symbol::Event(action), &all);
        self.state.history = history;
        self.steps.push(Step { reach: self.state.reach, history, needs: None, site: self.site });
        history
    }

    /// Gives the result of an action, which is an event unless it only reads.
    pub fn act(
        &mut self,
        action: Action,
        impact: Impact,
        kinds: Kinds,
        heap: Term,
        arguments: &[Term],
    ) -> Term {
        if impact == Impact::None {
            return self.ask(Query::Call(action), kinds, &[arguments, &[heap]].concat());
        }
        let history = self.event(action, heap, arguments);
        if impact == Impact::Heap {
            self.state.heap = history;
        }
        if kinds == Kinds::NULL { Term::NULL } else { self.terms.apply(Symbol::Outcome(kinds), &[history]) }
    }

    pub fn field(&mut self, object: Term, field: &Name) -> Term {
        if let Some(slot) = self.outline.private.slot(self.site) {
            return self.state.fields[slot];
        }
        let mut heap = self.state.heap;
        for _ in 0..MOST_STORES_PASSED {
            match (self.terms.symbol(heap), self.terms.arguments(heap)) {
                (Symbol::Event(Action::SetField(stored)), &[_, before, ..]) if stored != field => {
                    heap = before
                }
                (Symbol::Event(Action::SetField(_)), &[.., owner, value]) if owner == object => return value,
                _ => break,
            }
        }
        self.terms.apply(Symbol::Query(Query::Field(field.clone()), Kinds::ANY), &[object, heap])
    }

    pub fn set_field(&mut self, object: Term, field: &Name, value: Term) -> Term {
        if let Some(slot) = self.outline.private.slot(self.site) {
            self.state.fields[slot] = value;
            return Term::NULL;
        }
        if self.outline.private.is_overwritten(self.site) {
            return Term::NULL;
        }
        self.act(
            Action::SetField(field.clone()),
            Impact::Heap,
            Kinds::NULL,
            self.state.heap,
            &[object, value],
        )
    }

    /// The class of an object that this function has made, or of `me`.
    pub fn class(&self, object: Term) -> Option<Name> {
        if *self.terms.symbol(object) == Symbol::Parameter(0) {
            let name = &self.outline.analysis.function.name.node;
            return self.callees.reference.index.class_of_me(name).map(Name::from);
        }
        if let Symbol::Query(Query::Call(Action::New(class)), _) = self.terms.symbol(object) {
            return Some(class.clone());
        }
        if let (Action::New(class), _) = self.made_by(object)? { Some(class.clone()) } else { None }
    }

    /// Nothing can see which object it is, so making it is no event.
    fn make_private(&mut self, slots: std::ops::Range<usize>, class: Option<Name>) -> Term {
        self.state.fields[slots].fill(Term::NULL);
        self.terms.apply(Symbol::Query(Query::Call(Action::New(class.unwrap_or_default())), Kinds::BOX), &[])
    }

    fn made_by(&self, object: Term) -> Option<(&Action, &[Term])> {
        let (Symbol::Outcome(_), &[event]) = (self.terms.symbol(object), self.terms.arguments(object)) else {
            return None;
        };
        let Symbol::Event(action) = self.terms.symbol(event) else { return None };
        Some((action, &self.terms.arguments(event)[2..]))
    }

    /// The tag and the payload of an enum value that this function has made.
    fn variant(&self, value: Term) -> Option<(i64, Term)> {
        if let (&Action::NewVariant(.., tag), &[payload]) = self.made_by(value)? {
            Some((tag, payload))
        } else {
            None
        }
    }

    fn has_type(&mut self, value: Term, name: &Name, target: Option<&Target>) -> Term {
        if let Some(&Target::Type(Type::Kinds(kinds))) = target {
            return self.terms.is_kind(value, kinds);
        }
        self.is_instance(value, name)
    }

    pub fn is_instance(&mut self, value: Term, class: &Name) -> Term {
        if self.class(value).as_ref() == Some(class) {
            return Term::TRUE;
        }
        self.terms.apply(Symbol::Query(Query::IsInstance(class.clone()), Kinds::BOOL), &[value])
    }
}
