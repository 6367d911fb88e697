//! The terms of calls. Every spelling of one call gives one term.

use super::instructions::{Executor, Frame};
use crate::analysis::builtins::{
    AnyMethod, ArrayMethod, Builtin, BuiltinCall, Constructor, Function, MapMethod, StringMethod,
};
use crate::analysis::{Analysis, Dispatch, Kind, NewObject, Signature, Target};
use crate::mir::{Callee, Constant, Kinds, Op, split_arity};
use crate::prove::callees::{Impact, of_builtin};
use crate::prove::terms::{Action, Arguments, Query, Symbol, Term};

impl Executor<'_> {
    /// `operands` begin with the receiver, or with the value that is called.
    pub fn call(&mut self, callee: &Callee, target: &Target, operands: &[Term]) -> Term {
        let arguments = &operands[usize::from(matches!(callee, Callee::Value(_)))..];
        let (action, arguments) = match target {
            Target::Function(callee) => return self.function(callee, arguments),
            &Target::Builtin(builtin) => return self.builtin(builtin, arguments),
            Target::Method { dispatch, .. } => return self.method(dispatch, operands[0], &operands[1..]),
            &Target::New(NewObject::Builtin(constructor)) => {
                return self.builtin(Builtin::New(constructor), arguments);
            }
            // The arguments are for `birth`, which is a call of its own.
            Target::New(NewObject::User(class)) => {
                return self.act(Action::New(class.clone()), Impact::Makes, Kinds::BOX, Term::START, &[]);
            }
            Target::New(NewObject::Plugin(class)) => {
                let action = Action::NewPlugin(class.clone());
                return self.act(action, Impact::Heap, Kinds::FOREIGN, self.state.heap, arguments);
            }
            Target::Runtime { symbol, .. } => (Action::Extern(symbol.name.into()), arguments),
            Target::Library { name, .. } => (Action::Extern(name.clone()), arguments),
            Target::Unknown(name) => (Action::Function(split_arity(name).0.into()), arguments),
            Target::Indirect => (Action::Indirect, operands),
            Target::Table(_) | Target::Type(_) | Target::Conversion(_) | Target::ExactField(..) => {
                unreachable!("these are not the targets of calls")
            }
        };
        self.act(action, Impact::Heap, Kinds::ANY, self.state.heap, arguments)
    }

    fn function(&mut self, callee: &Signature, arguments: &[Term]) -> Term {
        let arguments = padded(arguments, callee.param_count());
        let position = self.callees.reference.index.position(&callee.name);
        let is_known = position.is_some_and(|position| self.outline.known_callees.contains(&position));
        let Some(body) = is_known.then(|| self.callees.inlined(&callee.name)).flatten() else {
            let (action, impact) =
                (Action::Function(callee.name.clone()), self.callees.of_function(&callee.name));
            let (kinds, heap) = (self.callees.result(&callee.name), self.state.heap);
            if impact == Impact::Makes {
                self.act(action.clone(), Impact::None, kinds, heap, &arguments);
                if self.is_result_unused() {
                    return Term::NULL;
                }
            }
            return self.act(action, impact, kinds, heap, &arguments);
        };
        let mut frame = Frame::new(body, &arguments);
        for (site, inst) in body.function.insts_in(body.cfg.entry) {
            if let Op::Return { value } = inst.op {
                return value.map_or(Term::NULL, |value| frame.value(value.id));
            }
            self.execute(&mut frame, site);
        }
        unreachable!("a function that is seen through returns")
    }

    fn is_result_unused(&self) -> bool {
        let Analysis { function, defs, .. } = self.outline.analysis;
        function[self.site].dst.is_none_or(|dst| defs.uses(dst.id).is_empty())
    }

    fn method(&mut self, dispatch: &Dispatch, receiver: Term, arguments: &[Term]) -> Term {
        let no_box = Kinds::ANY.without(Kinds::BOX);
        let kind = match self.class(receiver) {
            _ if self.outline.idle_repeats.contains(&self.site) => {
                self.need_kind(receiver, no_box);
                self.terms.kinds(receiver).and(no_box).into()
            }
            Some(class) => Kind::instance_of(&class),
            None => self.terms.kinds(receiver).into(),
        };
        let builtins: Vec<_> = dispatch.builtins_for(&dispatch.without_override(&kind)).collect();
        let own: Vec<_> = match &kind.class {
            Some(class) => dispatch.overrides.get_key_value(class).into_iter().collect(),
            None => dispatch.overrides.iter().take_while(|_| kind.set.may_be(Kinds::BOX)).collect(),
        };
        let mut drops =
            (own.iter().map(|(_, it)| it.drops_repeat)).chain(builtins.iter().map(|it| it.drops_repeat));
        let drops_repeat = dispatch.repeats_receiver && drops.clone().all(|drops| drops);
        let is_uniform = drops_repeat || !drops.any(|drops| drops);
        let all: Arguments =
            [receiver].iter().chain(&arguments[usize::from(drops_repeat)..]).copied().collect();
        match (&own[..], &builtins[..]) {
            ([], []) if dispatch.is_birth() => Term::NULL,
            (&[(class, method)], []) if kind.class.is_some() || !dispatch.is_birth() => {
                let is_instance = self.is_instance(receiver, class);
                self.need(is_instance);
                self.function(&method.callee, &method.arguments(receiver, arguments))
            }
            ([], [_, ..]) if is_uniform => {
                if builtins.iter().all(|call| call.builtin.receiver().set.must_be(no_box)) {
                    self.need_kind(receiver, no_box);
                }
                self.builtin_method(&builtins, &all)
            }
            _ => {
                // Where some receivers drop the repeat and others take it, the call has no other spelling.
                let name =
                    if is_uniform { dispatch.name.clone() } else { format!("{}*", dispatch.name).into() };
                let is_plugins = own.is_empty() && builtins.is_empty();
                let impact = if is_plugins { Impact::Heap } else { self.callees.of_method(dispatch) };
                self.act(Action::Method(name), impact, Kinds::ANY, self.state.heap, &all)
            }
        }
    }

    /// `all` begins with the receiver.
    fn builtin_method(&mut self, calls: &[BuiltinCall], all: &[Term]) -> Term {
        let may_be_bound = all.get(1).is_some_and(|&first| self.terms.kinds(first).may_be(Kinds::INTEGER));
        let plain = |call: &BuiltinCall| match (call.builtin, may_be_bound) {
            (Builtin::String(StringMethod::IndexOfAfterRepeat), false) => {
                Builtin::String(StringMethod::IndexOf)
            }
            (Builtin::String(StringMethod::LastIndexOfAfterRepeat), false) => {
                Builtin::String(StringMethod::LastIndexOf)
            }
            (builtin, _) => builtin,
        };
        let builtins: Vec<_> = calls.iter().map(plain).collect();
        let name = all.get(1).and_then(|&name| self.terms.as_constant(name)).cloned();
        match (&builtins[..], name) {
            ([Builtin::Any(AnyMethod::ToString)], _) => self.terms.text(all[0], self.state.heap),
            ([Builtin::Any(AnyMethod::GetField)], Some(Constant::String(name))) => self.field(all[0], &name),
            ([Builtin::Any(AnyMethod::SetField)], Some(Constant::String(name))) => {
                self.set_field(all[0], &name, all[2])
            }
            _ => self.one_of(builtins, all),
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Term]) -> Term {
        let arguments = padded(arguments, builtin.arity());
        let substring = Builtin::String(StringMethod::Substring);
        match (builtin, &arguments[..]) {
            (Builtin::New(Constructor::Null), _) => Term::NULL,
            (Builtin::New(Constructor::String | Constructor::Integer | Constructor::Bool), &[value])
                if self.terms.kinds(value) == builtin.result() =>
            {
                value
            }
            (Builtin::Function(Function::Concat | Function::Concat3), pieces) => self.joined(pieces),
            (
                Builtin::Function(
                    Function::Substring | Function::SubstringConcat | Function::SubstringConcat3,
                ),
                [pieces @ .., start, end],
            ) => {
                let whole = self.joined(pieces);
                self.one_of(vec![substring], &[whole, *start, *end])
            }
            (Builtin::Function(Function::SubstringLength), _) => {
                let piece = self.builtin(Builtin::Function(Function::Substring), &arguments);
                self.one_of(vec![Builtin::String(StringMethod::Length)], &[piece])
            }
            (Builtin::Function(Function::Insert), &[source, inserted, at]) => {
                let (source, zero) = (self.joined(&[source]), self.terms.constant(Constant::Integer(0)));
                let length = self.one_of(vec![Builtin::String(StringMethod::Length)], &[source]);
                let [start, end] =
                    [[zero, at], [at, length]].map(|[i, j]| self.one_of(vec![substring], &[source, i, j]));
                self.joined(&[start, inserted, end])
            }
            _ => self.one_of(vec![builtin], &arguments),
        }
    }

    fn joined(&mut self, pieces: &[Term]) -> Term {
        let texts: Arguments = pieces.iter().map(|&piece| self.terms.text(piece, self.state.heap)).collect();
        texts.into_iter().reduce(|start, end| self.terms.join(start, end)).expect("something is joined")
    }

    /// A built-in function, or the first of some methods that the receiver has.
    fn one_of(&mut self, builtins: Vec<Builtin>, all: &[Term]) -> Term {
        let impact = builtins.iter().map(|&builtin| of_builtin(builtin)).max().unwrap_or(Impact::Heap);
        let kinds = builtins.iter().fold(Kinds::NONE, |kinds, builtin| kinds.or(builtin.result()));
        let heap = match builtins[..] {
            [Builtin::String(_)] => {
                self.terms.heap_for_text(&self.read_as_text(builtins[0], all), self.state.heap)
            }
            [Builtin::Console(_) | Builtin::New(_) | Builtin::Function(Function::Print)] => {
                self.terms.heap_for_text(all, self.state.heap)
            }
            _ => self.state.heap,
        };
        if impact != Impact::None || !builtins.iter().all(|&builtin| fails_only_on_kinds(builtin)) {
            return self.act(Action::Builtin(builtins), impact, kinds, heap, all);
        }
        let mut is_accepted = Term::FALSE;
        for builtin in &builtins {
            let accepted = [builtin.receiver().set].into_iter().chain(builtin.params().iter().copied());
            let fits = all.iter().zip(accepted).fold(Term::TRUE, |rest, (&value, kinds)| {
                let is_kind = self.terms.is_kind(value, kinds);
                self.terms.choice(is_kind, rest, Term::FALSE)
            });
            is_accepted = self.terms.or(fits, is_accepted);
        }
        self.need(is_accepted);
        self.terms
            .apply(Symbol::Query(Query::Call(Action::Builtin(builtins)), kinds), &[all, &[heap]].concat())
    }

    fn read_as_text(&self, method: Builtin, all: &[Term]) -> Arguments {
        let arguments = all[1..].iter().zip(method.params());
        arguments.filter(|&(_, &kinds)| kinds == Kinds::ANY).map(|(&argument, _)| argument).collect()
    }
}

/// Whether a method that only reads gives a result whenever its receiver and arguments are of the table's kinds.
fn fails_only_on_kinds(method: Builtin) -> bool {
    matches!(
        method,
        Builtin::String(_)
            | Builtin::Box(_)
            | Builtin::Array(
                ArrayMethod::Length | ArrayMethod::IsEmpty | ArrayMethod::Get | ArrayMethod::Has
            )
            | Builtin::Array(ArrayMethod::IndexOf | ArrayMethod::Contains)
            | Builtin::Map(MapMethod::Length | MapMethod::IsEmpty | MapMethod::Get | MapMethod::Has)
    )
}

/// Missing arguments are null, and extra ones are dropped.
fn padded(arguments: &[Term], count: usize) -> Arguments {
    arguments.iter().copied().chain(std::iter::repeat(Term::NULL)).take(count).collect()
}
