//! Each rewrite of terms, and each of the solver's definitions, against what the operators do.

use fastrand::Rng;

use crate::analysis::scalar::{self, Scalar};
use crate::mir::{BinaryOp, CompareOp, Constant, ExactType, Kinds, Op, Operand, Span, UnaryOp, ValueId};
use crate::prove::budget::Budget;
use crate::prove::solver::{Answer, Solver};
use crate::prove::terms::{Operator, Query, Symbol, Term, Terms};

const ANY: Operand = Operand { id: ValueId(0), span: Span { start: 0, end: 0 } };

fn constants() -> Vec<Constant> {
    let integers = [0, 1, -1, 2, 3, -7, 63, 64, 255, i64::MAX, i64::MIN].map(Constant::Integer);
    let floats = [0.0, -0.0, 1.0, 2.5, f64::NAN].map(|number: f64| Constant::Float(number.to_bits()));
    let strings = ["", "a", "1"].map(|text| Constant::String(text.into()));
    [&integers[..], &floats, &strings, &[Constant::Null, Constant::Bool(true), Constant::Bool(false)]]
        .concat()
}

fn ops() -> Vec<Op> {
    use BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
    use CompareOp::{Eq, Ge, Gt, Le, Lt, Ne};
    let mut ops = vec![Op::Select { cond: ANY, then_value: ANY, else_value: ANY }];
    ops.extend([UnaryOp::Neg, UnaryOp::Not, UnaryOp::BitNot].map(|op| Op::Unary { op, src: ANY }));
    for exact in [None, None, ExactType::named("u8"), ExactType::named("i64")] {
        let (lhs, rhs) = (ANY, ANY);
        ops.extend([Add, Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr].map(|op| Op::Binary {
            op,
            lhs,
            rhs,
            exact,
        }));
        ops.extend([Eq, Ne, Lt, Le, Gt, Ge].map(|op| Op::Compare {
            op,
            lhs,
            rhs,
            exact,
            converts: Default::default(),
        }));
    }
    ops
}

fn arity(op: &Op) -> usize {
    let mut count = 0;
    op.for_each_use(|_| count += 1);
    count
}

/// What a term stands for. Where it fails, that is null.
fn evaluate(terms: &Terms, term: Term, unknowns: &[Constant]) -> Constant {
    let values = terms.arguments(term).iter().filter(|&&argument| !terms.is_history(argument));
    let values: Vec<_> = values.map(|&argument| evaluate(terms, argument, unknowns)).collect();
    let fold = |op| scalar::fold(&op, &values, false).unwrap();
    let binary = |op, exact| fold(Op::Binary { op, lhs: ANY, rhs: ANY, exact });
    let compared = |op| fold(Op::compare(op, ANY, ANY)).unwrap_or(Constant::Bool(false));
    let text = |value| Scalar::from(value).text().unwrap();
    match *terms.symbol(term) {
        Symbol::Constant(ref constant) => constant.clone(),
        Symbol::Variable { turning, .. } => unknowns[turning].clone(),
        Symbol::Choice => values[if values[0] == Constant::Bool(true) { 1 } else { 2 }].clone(),
        Symbol::Truth => Constant::Bool(scalar::truth((&values[0]).into()) == Ok(true)),
        Symbol::IsKind(kinds) => Constant::Bool(kinds.may_be(values[0].kind())),
        Symbol::Fits(operator) => {
            Constant::Bool(!operator.gives(values[0].kind(), values[1].kind()).is_empty())
        }
        Symbol::Divides(op) => Constant::Bool(binary(op, None).is_ok()),
        Symbol::Binary(op) => binary(op, None).unwrap_or(Constant::Null),
        Symbol::Unary(op) => fold(Op::Unary { op, src: ANY }).unwrap_or(Constant::Null),
        Symbol::Equal => compared(CompareOp::Eq),
        Symbol::Less => compared(CompareOp::Lt),
        Symbol::LessOrEqual => compared(CompareOp::Le),
        Symbol::Text | Symbol::Join => Constant::String(values.iter().map(text).collect::<String>().into()),
        Symbol::Succeeds(Query::Exact(op, exact)) => Constant::Bool(binary(op, Some(exact)).is_ok()),
        Symbol::Succeeds(Query::IsWithin(exact)) => {
            let (min, max) = exact.range();
            Constant::Bool(matches!(values[0], Constant::Integer(number) if (min..=max).contains(&number)))
        }
        Symbol::Parameter(_)
        | Symbol::Both
        | Symbol::Same
        | Symbol::Query(..)
        | Symbol::Succeeds(_)
        | Symbol::Start
        | Symbol::Event(_)
        | Symbol::Outcome(_) => unreachable!("no operator gives {:?}", terms.symbol(term)),
    }
}

#[test]
fn a_term_has_the_value_of_its_operator_and_needs_exactly_what_that_does() {
    let (constants, ops, mut random) = (constants(), ops(), Rng::with_seed(0));
    let scale: usize = std::env::var("NYLLVM_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    for _ in 0..500 * scale {
        let mut terms = Terms::new();
        let unknowns: Vec<_> = (0..4).map(|_| random.choice(&constants).unwrap().clone()).collect();
        let mut known = vec![(terms.constant(unknowns[0].clone()), unknowns[0].clone())];
        for (turning, value) in unknowns.iter().enumerate() {
            let more =
                [Kinds::NONE, Kinds::ANY, random.choice(&constants).unwrap().kind()][random.usize(..3)];
            let symbol = Symbol::Variable { turning, class: 0, kinds: value.kind().or(more) };
            known.push((terms.apply(symbol, &[]), value.clone()));
        }
        for _ in 0..12 {
            let op = random.choice(&ops).unwrap();
            let (operands, values): (Vec<_>, Vec<_>) =
                (0..arity(op)).map(|_| random.choice(&known).unwrap().clone()).unzip();
            let operated = terms.operate(op, &operands, Term::START, false).unwrap();
            let passes =
                operated.needs.iter().all(|&it| evaluate(&terms, it, &unknowns) == Constant::Bool(true));
            let got = passes.then(|| evaluate(&terms, operated.value, &unknowns));
            assert_eq!(got, scalar::fold(op, &values, false).unwrap().ok(), "{op:?} of {values:?}");
            assert!(got.iter().all(|value| terms.kinds(operated.value).may_be(value.kind())));
            known.extend(got.map(|value| (operated.value, value)));
        }
    }
}

#[test]
fn the_solver_rules_out_no_true_result_and_knows_those_of_integers() {
    use BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
    let mut symbols = vec![Symbol::Equal, Symbol::Less, Symbol::LessOrEqual, Symbol::Fits(Operator::Order)];
    for op in [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr] {
        symbols.extend([Symbol::Binary(op), Symbol::Fits(Operator::Binary(op))]);
    }
    symbols.extend([Symbol::Divides(Div), Symbol::Truth, Symbol::Text]);
    symbols.extend([UnaryOp::Neg, UnaryOp::BitNot].map(Symbol::Unary));
    let constants = constants();
    for (symbol, lhs) in symbols.iter().flat_map(|symbol| constants.iter().map(move |lhs| (symbol, lhs))) {
        let is_unary = matches!(symbol, Symbol::Truth | Symbol::Text | Symbol::Unary(_));
        for rhs in &constants[..if is_unary { 1 } else { constants.len() }] {
            let (mut terms, mut solver) = (Terms::new(), Solver::new(true));
            let operands = [lhs, rhs].map(|constant| terms.constant(constant.clone()));
            let term = terms.apply(symbol.clone(), &operands[..2 - usize::from(is_unary)]);
            let value = evaluate(&terms, term, &[]);
            if value == Constant::Null {
                continue;
            }
            // If it can be the true value, and that is all it can be, it is known.
            let truth = terms.constant(value.clone());
            let is_true = terms.apply(Symbol::Equal, &[term, truth]);
            let mut solve =
                |holds| solver.solve(&terms, &[(is_true, holds)], &Budget::new(u64::MAX, &|| true)).unwrap();
            assert_eq!(solve(true), Answer::Perhaps, "{symbol:?} of {lhs:?} and {rhs:?}");
            let are_integers = [lhs, rhs, &value].iter().all(|it| it.kind().may_be(Kinds::INTEGRAL));
            if are_integers
                && lhs.kind().or(rhs.kind()) == Kinds::INTEGER
                && *rhs != Constant::Integer(i64::MIN)
            {
                assert_eq!(solve(false), Answer::Never, "{symbol:?} of {lhs:?} and {rhs:?}");
            }
        }
    }
}
