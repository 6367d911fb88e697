//! MIR in the compiler's manner: pretty-printed, with many copies and PHIs, and much metadata.

use serde_json::{Value, json};

fn constant(dst: usize, value: usize) -> Value {
    json!({"dst": dst, "op": "const", "value": {"type": "i64", "value": value}})
}

fn copy(dst: usize, src: usize) -> Value {
    json!({"dst": dst, "op": "copy", "src": src})
}

fn binary(op: &str, dst: usize, lhs: usize, operation: &str, rhs: usize) -> Value {
    json!({"dst": dst, "lhs": lhs, "op": op, "operation": operation, "rhs": rhs})
}

fn phi(dst: usize, incoming: &[(usize, usize)]) -> Value {
    json!({"dst": dst, "incoming": incoming, "op": "phi"})
}

fn jump(target: usize) -> Value {
    json!({"op": "jump", "target": target})
}

fn branch(cond: usize, then: usize, otherwise: usize) -> Value {
    json!({"cond": cond, "else": otherwise, "op": "branch", "then": then})
}

fn call(dst: usize, name: &str, arg: usize) -> Value {
    json!({"dst": dst, "mir_call": {"args": [arg], "callee": {"name": name, "type": "Global"}}, "op": "mir_call"})
}

fn block(id: usize, instructions: &[Value]) -> Value {
    json!({"id": id, "instructions": instructions})
}

fn ret(value: usize) -> Value {
    json!({"op": "ret", "value": value})
}

fn function(name: &str, params: &[usize], blocks: Vec<Value>, hints: usize) -> Value {
    let hint = |index| json!({"block": index, "proof": "same_module_call", "route": "direct"});
    let metadata = json!({"call_routes": (0..hints).map(hint).collect::<Value>(), "value_types": {}});
    json!({"blocks": blocks, "metadata": metadata, "name": name, "params": params})
}

fn text(functions: Vec<Value>) -> String {
    serde_json::to_string_pretty(&json!({"functions": functions})).unwrap()
}

/// Loops in a row, each adding to a running total that starts as the parameter.
fn loops(count: usize) -> Vec<Value> {
    let mut blocks = Vec::new();
    let mut total = 0;
    for index in 0..count {
        let (b, v) = (3 * index, 12 * index + 1);
        blocks.push(block(b, &[constant(v, 2), constant(v + 1, 5 + index), jump(b + 1)]));
        let phis = [phi(v + 2, &[(v, b), (v + 9, b + 2)]), phi(v + 3, &[(total, b), (v + 8, b + 2)])];
        let test =
            [copy(v + 4, v + 2), binary("compare", v + 5, v + 4, "<", v + 1), branch(v + 5, b + 2, b + 3)];
        blocks.push(block(b + 1, &[&phis[..], &test].concat()));
        let sums = [binary("binop", v + 8, v + 6, "+", v + 7), binary("binop", v + 9, v + 2, "+", v)];
        blocks.push(block(
            b + 2,
            &[&[phi(v + 6, &[(v + 3, b + 1)]), copy(v + 7, v + 2)], &sums[..], &[jump(b + 1)]].concat(),
        ));
        total = v + 3;
    }
    blocks.push(block(3 * count, &[ret(total)]));
    blocks
}

/// A `main` that calls each of `functions` functions, and prints the result.
pub fn module(functions: usize, loops_each: usize, hints_each: usize) -> String {
    let name = |index| format!("Work.step{index}/1");
    let mut main = vec![constant(0, 2)];
    main.extend((0..functions).map(|index| call(index + 1, &name(index), index)));
    main.extend([call(functions + 1, "print", functions), ret(0)]);
    let steps = (0..functions).map(|index| function(&name(index), &[0], loops(loops_each), hints_each));
    text(steps.chain([function("main", &[], vec![block(0, &main)], 0)]).collect())
}

/// A chain of blocks that can each leave for one PHI.
pub fn wide_phi(inputs: usize) -> String {
    let exit = inputs;
    let step = |id: usize| block(id, &[constant(id + 1, id), branch(0, id + 1, exit)]);
    let incoming: Vec<_> = (0..inputs).map(|id| (id + 1, id)).collect();
    let merge = block(exit, &[phi(inputs + 1, &incoming), ret(inputs + 1)]);
    text(vec![function("main", &[0], (0..inputs).map(step).chain([merge]).collect(), 0)])
}

/// One PHI whose inputs each name the block before their predecessor.
pub fn stale_inputs(count: usize) -> String {
    let merge = 2 * count + 1;
    let step = |n: usize| {
        [
            block(2 * n, &[constant(n + 1, n), branch(0, 2 * n + 1, 2 * n + 2)]),
            block(2 * n + 1, &[jump(merge)]),
        ]
    };
    let incoming: Vec<_> = (0..count).map(|n| (n + 1, 2 * n)).collect();
    let ends = [block(2 * count, &[ret(0)]), block(merge, &[phi(count + 1, &incoming), ret(count + 1)])];
    text(vec![function("main", &[0], (0..count).flat_map(step).chain(ends).collect(), 0)])
}

/// A chain of `if`s, each followed by a use of a value that only its arm defines.
pub fn dominance_errors(count: usize) -> String {
    let mut blocks = vec![block(0, &[jump(1)])];
    for index in 0..count {
        let (b, v) = (3 * index + 1, 2 * index + 1);
        blocks.push(block(b, &[branch(0, b + 1, b + 2)]));
        blocks.push(block(b + 1, &[constant(v, 2), jump(b + 2)]));
        blocks.push(block(b + 2, &[copy(v + 1, v), if index + 1 < count { jump(b + 3) } else { ret(0) }]));
    }
    text(vec![function("main", &[0], blocks, 0)])
}
