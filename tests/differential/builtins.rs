//! Calls of built-ins, drawn from the product's own table, so that a new row is tested once it is there.

use std::sync::LazyLock;

use nyllvm_lsp::table::{Builtin, Constructor, Function, RawFunction};

use crate::body::Body;
use crate::kinds::*;
use crate::mir::ValueId;

/// Which programs may call a built-in.
#[derive(Clone, Copy, PartialEq)]
enum Callers {
    All,
    /// It often ends the program.
    Reckless,
    /// It takes time, or its result depends on the world outside.
    None,
}

fn callers(builtin: Builtin) -> Callers {
    use Function::{EnvSet, Exit, ExitWith, FutureDelay, NowMs, Panic, PanicWith};
    use RawFunction::{Capacity, Grow, Reserve};
    match builtin {
        Builtin::Function(Exit | ExitWith | Panic | PanicWith | EnvSet) => Callers::Reckless,
        Builtin::Function(NowMs | FutureDelay) => Callers::None,
        Builtin::New(class) if is_native(builtin) && class != Constructor::Console => Callers::None,
        // A native box is taken for the console here. A capacity differs between the backends.
        Builtin::File(_) | Builtin::Path(_) | Builtin::Raw(Capacity | Grow | Reserve) => Callers::None,
        Builtin::Function(_)
        | Builtin::Raw(_)
        | Builtin::Box(_)
        | Builtin::New(_)
        | Builtin::String(_)
        | Builtin::Array(_)
        | Builtin::Map(_)
        | Builtin::Console(_)
        | Builtin::Any(_) => Callers::All,
    }
}

fn is_native(constructor: Builtin) -> bool {
    from_table(constructor.result()) == CONSOLE
}

/// The rows to draw from, for careful programs and for reckless ones.
static ROWS: LazyLock<[Vec<Builtin>; 2]> = LazyLock::new(|| {
    [Callers::All, Callers::Reckless].map(|most| {
        Builtin::all().filter(|&builtin| [Callers::All, most].contains(&callers(builtin))).collect()
    })
});

impl Body<'_> {
    pub fn builtin(&mut self) -> (ValueId, Kinds) {
        let rows = &ROWS[usize::from(self.scope.is_reckless)];
        let builtin = self.pick(rows);
        let name = self.pick(builtin.names());
        // Where several kinds have the method, the receiver may be any of them.
        let is_alike = |other: &Builtin| {
            other.is_method() && other.names().contains(&name) && other.arity() == builtin.arity()
        };
        let mut reached = vec![builtin];
        if builtin.is_method() && self.one_in(2) {
            reached = rows.iter().copied().filter(is_alike).collect();
        }
        let union =
            |kinds: fn(Builtin) -> _| reached.iter().fold(0, |all, &row| all | from_table(kinds(row)));
        let (receivers, result) = (union(|row| row.receiver().set), union(Builtin::result));
        let mut args: Vec<_> = (0..builtin.arity())
            .map(|at| self.argument(reached.iter().fold(ANY, |all, row| all & from_table(row.params()[at]))))
            .collect();
        let value = if let Builtin::New(_) = builtin {
            self.new_box(name, &args)
        } else if builtin.is_method() {
            let receiver = self.operand(receivers);
            // The compiler sometimes repeats the receiver. Where that may fit as written, it must be a string.
            if self.one_in(8) && (receivers == STRING || !["indexOf", "find"].contains(&name)) {
                args.insert(0, self.copy(receiver));
            }
            self.method(name, &[&[receiver], &args[..]].concat())
        } else {
            self.call(name, &args)
        };
        (value, result)
    }

    /// A search or a key of any kind at all would seldom find anything.
    fn argument(&mut self, kinds: Kinds) -> ValueId {
        let kinds = if kinds == ANY { self.pick(&[ANY, ANY, STRING, INT | STRING]) } else { kinds };
        self.operand(kinds)
    }
}
