//! Random programs that end, in three forms that must give the same result.

use serde_json::{Value, json};

use super::main_of;

/// Variable 0 is fuel, which every block burns and every back edge needs.
const VARIABLES: usize = 4;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % limit
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Valid, with a PHI for every variable in every block.
    Ssa,
    /// The same with a copy on each edge in place of each PHI.
    EdgeCopies,
    /// Each variable is one id, assigned again and again.
    Variables,
}

struct Block {
    /// `dst = lhs operation rhs`, on variables.
    assignments: Vec<(usize, usize, &'static str, usize)>,
    /// The first may be any block, so loops can have several entries. The last block has none.
    targets: Vec<usize>,
}

pub struct Program(Vec<Block>);

impl Program {
    pub fn new(random: &mut Random) -> Self {
        let count = 2 + random.below(8);
        let block = |id: usize| {
            let assignments = (0..random.below(3)).map(|_| {
                let [lhs, rhs] = [(); 2].map(|()| random.below(VARIABLES));
                (1 + random.below(VARIABLES - 1), lhs, ["Add", "Sub", "Mul", "BitXor"][random.below(4)], rhs)
            });
            let assignments = assignments.collect();
            let targets = match count - 1 - id {
                0 => vec![],
                later if random.below(3) == 0 => vec![id + 1 + random.below(later.min(2))],
                later => vec![random.below(count), id + 1 + random.below(later)],
            };
            Block { assignments, targets }
        };
        Self((0..count).map(block).collect())
    }

    /// The dump of a function of `VARIABLES` parameters. Block `n` of the program has the id `n + 1`.
    pub fn function(&self, name: &str, form: Form) -> String {
        // The ids of a block: PHIs from 0, their values at its end from 10, edge copies from 20, others from 30.
        let id = |block: usize, offset: usize| 100 * block + offset;
        let mut blocks = String::new();
        let jumps = [vec![1]]
            .into_iter()
            .chain(self.0.iter().map(|block| block.targets.iter().map(|to| to + 1).collect()));
        let jumps: Vec<Vec<usize>> = jumps.collect();
        // Variables need no block before the first, so there the entry block may head a loop.
        for here in usize::from(form == Form::Variables)..jumps.len() {
            let mut lines = Vec::new();
            let mut names: Vec<_> =
                (0..VARIABLES).map(|v| if form == Form::Variables { v } else { id(here, v) }).collect();
            for (v, name) in names.iter().enumerate().filter(|_| here > 0) {
                let sources = (0..jumps.len()).filter(|&from| jumps[from].contains(&here));
                let inputs: Vec<_> =
                    sources.map(|from| format!("[%{}, bb{from}]", id(from, 10 + v))).collect();
                match form {
                    Form::Ssa => lines.push(format!("%{name} = phi {}", inputs.join(", "))),
                    Form::EdgeCopies => lines.push(format!("%{name} = copy %{}", id(here, 20 + v))),
                    Form::Variables => {}
                }
            }
            let [one, cond, sum] = [30, 31, 32].map(|offset| id(here, offset));
            lines.push(format!("%{one} = const 1"));
            let assignments = self.0.get(here.wrapping_sub(1)).map(|block| &block.assignments);
            for (step, &(dst, lhs, operation, rhs)) in assignments
                .into_iter()
                .flatten()
                .chain(assignments.map(|_| &(0, 0, "Sub", VARIABLES)))
                .enumerate()
            {
                let (lhs, rhs) = (names[lhs], names.get(rhs).copied().unwrap_or(one));
                names[dst] = if form == Form::Variables { dst } else { id(here, 40 + step) };
                lines.push(format!("%{} = %{lhs} {operation} %{rhs}", names[dst]));
            }
            for (v, name) in names.iter().enumerate() {
                match form {
                    Form::Ssa => lines.push(format!("%{} = copy %{name}", id(here, 10 + v))),
                    Form::EdgeCopies => lines
                        .extend(jumps[here].iter().map(|&to| format!("%{} = copy %{name}", id(to, 20 + v)))),
                    Form::Variables => {}
                }
            }
            lines.extend(match jumps[here][..] {
                [then, otherwise] => {
                    let (lhs, rhs) = if then <= here { (names[0], one) } else { (names[1], names[2]) };
                    vec![
                        format!("%{cond} = icmp Gt %{lhs}, %{rhs}"),
                        format!("br %{cond}, label bb{then}, label bb{otherwise}"),
                    ]
                }
                [target] => vec![format!("br label bb{target}")],
                _ => vec![
                    format!("%{cond} = %{} Mul %{}", names[1], names[2]),
                    format!("%{sum} = %{cond} Add %{}", names[3]),
                    format!("ret %{sum}"),
                ],
            });
            blocks += &format!("bb{here}: {}\n", lines.join("; "));
        }
        let params: Vec<_> = (0..VARIABLES).map(|param| format!("? %{param}")).collect();
        format!("define i64 @{name}({}) {{\n{blocks}}}\n", params.join(", "))
    }
}

/// A module whose `main` prints the result of each function.
pub fn module(mut functions: Vec<Value>) -> Value {
    let calls = functions.iter().zip(10..).map(|(function, dst)| {
        let name = function["name"].as_str().unwrap();
        format!("%{dst} = call_global {name}(%0, %1, %2, %3); call_global print(%{dst}); ")
    });
    let main = format!(
        "%0 = const 25; %1 = const 3; %2 = const 5; %3 = const 7; {}ret %1",
        calls.collect::<String>()
    );
    functions.push(main_of(&[&main])["functions"][0].take());
    json!({"functions": functions})
}

/// Makes one random mistake, of any kind that has a repair.
pub fn damage(function: &mut Value, random: &mut Random) {
    let blocks = function["blocks"].as_array_mut().unwrap();
    let count = blocks.len();
    let [value, other] =
        [(); 2].map(|()| 100 * random.below(count) + [0, 1, 2, 11, 30, 40, 99][random.below(7)]);
    let label = blocks[random.below(count)]["id"].clone();
    let insts = blocks[random.below(count)]["instructions"].as_array_mut().unwrap();
    let (kind, place) = (random.below(12), random.below(insts.len() + 1));
    let Some(position) = random.below(insts.len() + 1).checked_sub(1) else { return };
    let target = &mut insts[position];
    match (kind, target.get_mut("incoming").and_then(Value::as_array_mut)) {
        (0, Some(inputs)) => drop(inputs.pop()),
        (1, Some(inputs)) => inputs.push(json!([value, label])),
        (2, Some(inputs)) => inputs.iter_mut().take(1).for_each(|input| input[1] = label.clone()),
        (3, Some(inputs)) if inputs.len() > 1 => {
            let first = inputs[0][0].take();
            inputs[0][0] = std::mem::replace(&mut inputs[1][0], first);
        }
        (0..=4, _) => {
            let key = ["dst", "lhs", "src", "cond"][random.below(4)];
            target.get_mut(key).into_iter().for_each(|token| *token = value.into());
        }
        (5, _) => drop(insts.remove(position)),
        (6, _) => drop(insts.pop()),
        (7, _) => insts.insert(place, json!({"op": "jump", "target": label})),
        (8, _) => insts.insert(place, json!({"op": "phi", "dst": other, "incoming": [[value, label]]})),
        (9, _) => insts.insert(
            place,
            json!({"op": "while", "cond": value, "body": [
                {"op": "binop", "dst": other, "operation": "+", "lhs": other, "rhs": 98},
                {"op": "copy", "dst": 98, "src": 1},
                {"op": "copy", "dst": value, "src": other},
            ]}),
        ),
        _ => {
            let moved = insts.remove(position);
            insts.insert(place.min(insts.len()), moved);
        }
    }
}
