//! What each call calls. These answers are all that a function learns from its module.

use std::sync::Arc;

use super::builtins::{self, Builtin, Constructor};
use super::{Conversion, Def, Defs, Dispatch, ModuleIndex, NativeClass, Signature};
use crate::abi::{self, Symbol};
use crate::mir::{
    BlockIdx, Callee, Constant, ExactType, Function, Inst, Kinds, Name, Op, Operand, Site, TypeTest,
    split_arity,
};

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Target {
    /// Missing arguments are null, and extra ones are dropped. The same holds for `Builtin`.
    Function(Arc<Signature>),
    Builtin(Builtin),
    /// `expected` is how to read the result if the receiver turns out to be a plugin box.
    Method {
        dispatch: Arc<Dispatch>,
        expected: Kinds,
    },
    New(NewObject),
    Runtime {
        symbol: &'static Symbol,
        expected: Kinds,
    },
    /// An extern that the runtime lacks, which a library may supply.
    Library {
        name: Name,
        expected: Kinds,
    },
    /// The table that a `static_data_load` reads, with its length.
    Table(usize),
    /// What a `typeop` asks about.
    Type(Type),
    /// What an operator makes of its operands, if anything.
    Conversion(Conversion),
    /// The field that a `field_set` stores into, as `Class.field`, if its type limits what it holds.
    ExactField(Name, ExactType),
    Unknown(Name),
    /// A call through a value that is not a constant name.
    Indirect,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum NewObject {
    Builtin(Constructor),
    User(Name),
    /// A class that only the runtime or a plugin can know.
    Plugin(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Type {
    Kinds(Kinds),
    Native(NativeClass),
    /// A class or an enum, which is tested by its name.
    Named,
}

impl Type {
    /// The kinds of the values that can pass.
    pub fn kinds(self) -> Kinds {
        match self {
            Type::Kinds(kinds) => kinds,
            Type::Native(_) => Kinds::NATIVE,
            Type::Named => Kinds::BOX.or(Kinds::ENUM).or(Kinds::FOREIGN),
        }
    }
}

/// The target of every call, `typeop` and `static_data_load` in a function.
#[derive(Debug, PartialEq, Hash)]
pub struct Targets(Vec<(Site, Target)>);

impl Targets {
    pub fn new(function: &Function, defs: &Defs, index: &ModuleIndex) -> Self {
        let resolver = Resolver { function, defs, index };
        Self(function.insts().filter_map(|(site, inst)| Some((site, resolver.target(inst)?))).collect())
    }

    pub fn get(&self, site: Site) -> Option<&Target> {
        self.0.binary_search_by_key(&site, |&(site, _)| site).ok().map(|found| &self.0[found].1)
    }

    /// What the `typeop` at `site` asks about.
    pub fn tested(&self, site: Site) -> Type {
        if let Some(&Target::Type(tested)) = self.get(site) { tested } else { Type::Named }
    }

    /// What the operator at `site` makes of its operands.
    pub fn conversion(&self, site: Site) -> Conversion {
        if let Some(&Target::Conversion(conversion)) = self.get(site) {
            conversion
        } else {
            Conversion::default()
        }
    }

    /// Without the conversions, which call nothing.
    pub fn in_block(&self, block: BlockIdx) -> impl Iterator<Item = &Target> {
        let rest = &self.0[self.0.partition_point(|(site, _)| site.block < block)..];
        rest.iter()
            .take_while(move |(site, _)| site.block == block)
            .map(|(_, target)| target)
            .filter(|target| !matches!(target, Target::Conversion(_)))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Site, &Target)> {
        self.0.iter().map(|(site, target)| (*site, target))
    }
}

impl Target {
    /// The receiver and the arguments of a call whose target is a `Method`.
    pub fn split_receiver<'a>(callee: &'a Callee, args: &'a [Operand]) -> Option<(Operand, &'a [Operand])> {
        if let Callee::Method { receiver: Some(receiver), .. } = callee {
            return Some((*receiver, args));
        }
        args.split_first().map(|(receiver, args)| (*receiver, args))
    }
}

struct Resolver<'a> {
    function: &'a Function,
    defs: &'a Defs,
    index: &'a ModuleIndex,
}

impl Resolver<'_> {
    fn target(&self, inst: &Inst) -> Option<Target> {
        if let Op::Call { callee, args, .. } = &inst.op {
            Some(self.call(inst, callee, args))
        } else if let Op::TypeCheck { test, .. } | Op::TypeCast { test, .. } = &inst.op {
            Some(Target::Type(self.tested(test)))
        } else if let Op::StaticLoad { symbol, .. } = &inst.op {
            Some(match self.index.declarations.tables.get(&symbol.node) {
                Some(table) => Target::Table(table.values.len()),
                None => Target::Unknown(symbol.node.clone()),
            })
        } else if let Op::FieldSet { object, field, .. } = &inst.op {
            self.exact_field(*object, field)
        } else {
            let conversion = Conversion::of(&inst.op, self.index.declarations.tolerates_null);
            (conversion != Conversion::default()).then_some(Target::Conversion(conversion))
        }
    }

    /// As in the VM, a store is checked where the object is new, or is a parameter of a known class.
    fn exact_field(&self, object: Operand, field: &Name) -> Option<Target> {
        let exact_fields = &self.index.declarations.exact_fields;
        if exact_fields.is_empty() {
            return None;
        }
        let origin = self.defs.origin(object.id);
        let class = match self.defs.get(origin)? {
            Def::Param(_) => self.function.value_types.get(&origin)?.class.as_ref()?,
            Def::Inst(site) => {
                let Op::Call { callee: Callee::Constructor(class), .. } = &self.function[site].op else {
                    return None;
                };
                &class.node
            }
        };
        let exact = exact_fields.get(&(class.clone(), field.clone()))?;
        Some(Target::ExactField(format!("{class}.{field}").into(), *exact))
    }

    fn tested(&self, test: &TypeTest) -> Type {
        if self.index.is_class(&test.name) {
            return Type::Named;
        }
        let native = Constructor::of(&test.name).and_then(|constructor| constructor.kind().native);
        native.map(Type::Native).or(test.kinds.map(Type::Kinds)).unwrap_or(Type::Named)
    }

    fn call(&self, inst: &Inst, callee: &Callee, args: &[Operand]) -> Target {
        let in_module = |name: &str| self.index.callee(name, args.len()).cloned().map(Target::Function);
        let global = |name: &Name| {
            let found = in_module(name).or_else(|| self.provided(inst, name, args.len()));
            found.unwrap_or_else(|| Target::Unknown(name.clone()))
        };
        match callee {
            Callee::Global(name) => self.redirected(global(&name.node), args),
            Callee::Value(value) => match self.defs.origin_op(self.function, value.id) {
                Some(Op::Const(Constant::String(name))) => global(name),
                _ => Target::Indirect,
            },
            Callee::Extern(name) => {
                let found = self.provided(inst, &name.node, args.len()).or_else(|| in_module(&name.node));
                let name = split_arity(&name.node).0;
                found.unwrap_or_else(|| match is_linkable(name) {
                    true => Target::Library { name: name.into(), expected: self.expected(inst) },
                    false => Target::Unknown(name.into()),
                })
            }
            Callee::Constructor(class) => Target::New(self.new_object(&class.node)),
            Callee::Method { name, receiver: Some(receiver), .. } => {
                self.method(inst, &name.node, *receiver, args)
            }
            Callee::Method { name, class, receiver: None, certain } => {
                let class = class.as_deref().unwrap_or_default();
                let path = format!("{class}.{}", name.node);
                in_module(&path).unwrap_or_else(|| match args.split_first() {
                    Some((receiver, args)) if !certain || Constructor::of(class).is_some() => {
                        self.method(inst, &name.node, *receiver, args)
                    }
                    _ => self
                        .provided(inst, &path, args.len())
                        .unwrap_or_else(|| Target::Unknown(format!("{path}/{}", args.len()).into())),
                })
            }
        }
    }

    /// The compiler may name the first class that has a method. The VM then calls that of the receiver's own class.
    fn redirected(&self, target: Target, args: &[Operand]) -> Target {
        let Target::Function(named) = &target else { return target };
        let own = args.first().filter(|_| named.takes_receiver()).and_then(|&receiver| {
            let (class, (named_class, method)) = (self.class_of(receiver)?, named.name.rsplit_once('.')?);
            (class != named_class).then(|| self.index.function(&format!("{class}.{method}")))?
        });
        own.filter(|own| own.takes_receiver()).map_or(target, |own| Target::Function(Arc::clone(own)))
    }

    /// The class of `me`, or of an object that this function makes.
    fn class_of(&self, object: Operand) -> Option<&str> {
        match self.defs.get(self.defs.origin(object.id))? {
            Def::Param(0) => self.index.class_of_me(&self.function.name.node),
            Def::Param(_) => None,
            Def::Inst(site) => {
                let Op::Call { callee: Callee::Constructor(class), .. } = &self.function[site].op else {
                    return None;
                };
                Some(&class.node)
            }
        }
    }

    /// A function that is built in, or that the runtime exports.
    fn provided(&self, inst: &Inst, name: &str, arity: usize) -> Option<Target> {
        let name = split_arity(name).0;
        builtins::function(name, arity)
            .map(Target::Builtin)
            .or_else(|| Some(Target::Runtime { symbol: abi::symbol(name)?, expected: self.expected(inst) }))
    }

    fn method(&self, inst: &Inst, name: &Name, receiver: Operand, args: &[Operand]) -> Target {
        let repeats =
            args.first().is_some_and(|first| self.defs.origin(first.id) == self.defs.origin(receiver.id));
        let dispatch = self.index.dispatch(name, args.len(), repeats);
        let expected = match (dispatch.builtin_result(), self.expected(inst)) {
            // A plugin says what it gives, and the compiler's hints for that are guesses.
            (_, hinted) if self.index.makes_plugin_boxes && hinted != Kinds::NULL => Kinds::ANY,
            // The runtime's own boxes answer as ours do.
            (result @ (Kinds::INTEGER | Kinds::BOOL | Kinds::STRING), _)
                if !self.index.makes_plugin_boxes =>
            {
                result
            }
            (_, hinted) => hinted,
        };
        Target::Method { dispatch, expected }
    }

    fn new_object(&self, class: &Name) -> NewObject {
        if self.index.is_class(class) {
            return NewObject::User(class.clone());
        }
        Constructor::of(class).map_or_else(|| NewObject::Plugin(class.clone()), NewObject::Builtin)
    }

    /// How to read a result that comes from outside, where only a hint can tell.
    ///
    /// `NULL` means that nothing reads it, `FOREIGN` that it is a handle, and `ANY` that there is no hint.
    fn expected(&self, inst: &Inst) -> Kinds {
        let Some(dst) = inst.dst.filter(|dst| !self.defs.uses(dst.id).is_empty()) else { return Kinds::NULL };
        let declared = if let Op::Call { declared, .. } = &inst.op { declared.as_ref() } else { None };
        match declared.or(self.function.value_types.get(&dst.id)).map(|hint| hint.kind) {
            // The compiler writes `void` for results that it knows nothing about.
            None | Some(Kinds::NULL | Kinds::ANY) => Kinds::ANY,
            Some(kind @ (Kinds::INTEGER | Kinds::BOOL | Kinds::FLOAT)) => kind,
            Some(_) => Kinds::FOREIGN,
        }
    }
}

/// Whether a library could export this name. `llvm.` is LLVM's own, and `ny.` is ours.
fn is_linkable(name: &str) -> bool {
    let is_reserved = name.starts_with("llvm.") || name.starts_with("ny.") || name.starts_with('.');
    !name.is_empty()
        && !is_reserved
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte))
}
