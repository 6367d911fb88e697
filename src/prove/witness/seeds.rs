//! Solves a function's tests for the integers that no search would come upon, such as the `m` of `m * 6 == 30240`.

use crate::mir::{Constant, Kinds};
use crate::prove::budget::{Budget, Spent};
use crate::prove::solver::{Answer, Solver};
use crate::prove::terms::{Symbol, Term, Terms};

const MOST_TESTS: usize = 12;

/// Solutions within each of these are looked for in turn, since a product has large ones that wrap round.
const BOUNDS: [i64; 3] = [1 << 16, 1 << 40, i64::MAX];

/// For each test, values of parameters that pass it.
pub fn solved_integers(terms: &mut Terms, budget: &Budget<'_>) -> Result<Vec<Vec<(usize, i64)>>, Spent> {
    // Whether a term is worked out from parameters and constants alone.
    let mut is_formula = vec![false; terms.count()];
    let mut tests = Vec::new();
    for term in terms.all() {
        let (symbol, arguments) = (terms.symbol(term), terms.arguments(term));
        let is_plain = |&argument: &Term| is_formula[argument.index()] || terms.is_history(argument);
        let is_computed = |&argument: &Term| !terms.arguments(argument).is_empty();
        let has_formulas = arguments.iter().all(is_plain);
        if *symbol == Symbol::Equal && has_formulas && arguments.iter().any(is_computed) {
            tests.push(term);
        }
        is_formula[term.index()] = has_formulas
            && matches!(
                symbol,
                Symbol::Parameter(_)
                    | Symbol::Constant(Constant::Integer(_))
                    | Symbol::Binary(_)
                    | Symbol::Unary(_)
            );
    }
    let mut solutions = Vec::new();
    for test in tests.into_iter().take(MOST_TESTS) {
        let parts = terms.parts_of(test);
        let parameters: Vec<_> = (terms.all().take(parts.len()).filter(|term| parts[term.index()]))
            .filter_map(
                |term| if let Symbol::Parameter(at) = *terms.symbol(term) { Some((at, term)) } else { None },
            )
            .collect();
        let mut solver = Solver::new(true);
        for bound in BOUNDS {
            let [low, high] = [-bound, bound].map(|number| terms.constant(Constant::Integer(number)));
            let mut goal = vec![(test, true)];
            for &(_, parameter) in &parameters {
                goal.push((terms.is_kind(parameter, Kinds::INTEGER), true));
                goal.extend(
                    [[low, parameter], [parameter, high]]
                        .map(|pair| (terms.apply(Symbol::Less, &pair), true)),
                );
            }
            if solver.solve(terms, &goal, budget)? == Answer::Perhaps {
                solutions.push(
                    parameters.iter().filter_map(|&(at, term)| Some((at, solver.integer(term)?))).collect(),
                );
                break;
            }
        }
    }
    Ok(solutions)
}
