//! A brief way to write MIR.

use serde_json::{Value, json};

/// A module whose `main` has these blocks, numbered from 0. Instructions are parted by `;`.
pub fn main_of(blocks: &[&str]) -> Value {
    let block = |(id, text): (usize, &&str)| json!({"id": id, "instructions": insts(text, ';')});
    json!({"functions": [{"name": "main", "blocks": Vec::from_iter(blocks.iter().enumerate().map(block))}]})
}

fn insts(text: &str, separator: char) -> Vec<Value> {
    text.split(separator).filter(|inst| !inst.trim().is_empty()).map(inst).collect()
}

/// `1 = #7`, `2 = 1`, `3 = 1 + 2`, `4 = phi 1:0 2:1`, `jump 1`, `branch 3 1 2`, `print 1`, `ret 1`, or
/// `while 1 do a, b`.
pub fn inst(text: &str) -> Value {
    let id = |word: &str| word.parse::<u32>().unwrap();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["jump", target] => json!({"op": "jump", "target": id(target)}),
        ["branch", cond, a, b] => json!({"op": "branch", "cond": id(cond), "then": id(a), "else": id(b)}),
        [op @ ("ret" | "print"), value] => json!({"op": op, "value": id(value)}),
        ["while", cond, "do", ref body @ ..] => {
            json!({"op": "while", "cond": id(cond), "body": insts(&body.join(" "), ',')})
        }
        [dst, "=", "phi", ref inputs @ ..] => {
            let inputs: Vec<Vec<_>> = inputs.iter().map(|input| input.split(':').map(id).collect()).collect();
            json!({"op": "phi", "dst": id(dst), "incoming": inputs})
        }
        [dst, "=", source] => match source.strip_prefix('#') {
            Some(value) => {
                json!({"op": "const", "dst": id(dst), "value": {"type": "i64", "value": id(value)}})
            }
            None => json!({"op": "copy", "dst": id(dst), "src": id(source)}),
        },
        [dst, "=", lhs, operation, rhs] => {
            let op = if ["<", ">", "=="].contains(&operation) { "compare" } else { "binop" };
            json!({"op": op, "dst": id(dst), "operation": operation, "lhs": id(lhs), "rhs": id(rhs)})
        }
        _ => panic!("`{text}` is no instruction"),
    }
}
