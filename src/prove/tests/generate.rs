//! Random sources, whose function `Lib.work/2` has branches, loops, effects and values of every kind.

use fastrand::Rng;

const HELPERS: &str = "
box Cell {
  value
  bump(by) { me.value = by  return by }
  get(key, otherwise) { me.value = key  return otherwise }
}
static box Help {
  twice(x) { return x * 2 }
  sign(x) { if x < 0 { return 0 - 1 } return 1 }
  say(x) { print(x) return x }
  grow(list) { list.push(1) return list.length() }
  wrap(x) { local made = new ArrayBox()  made.push(x)  return made }
}";

pub fn source(random: &mut Rng) -> String {
    let is_mixed = random.bool();
    let mut writer = Writer { random, is_mixed, names: vec!["p".into(), "q".into()], counters: 0 };
    let mut body = String::from("local list = [1]\nlocal cell = new Cell()\ncell.value = 0\n");
    for name in ["a", "b", "c"] {
        body += &format!("local {name} = {}\n", writer.atom());
        writer.names.push(name.into());
    }
    body += &writer.block(2, false, 4);
    format!("{HELPERS}\nstatic box Lib {{\nwork(p, q) {{\n{body}return {}\n}}\n}}\n", writer.expression(2))
}

struct Writer<'a> {
    random: &'a mut Rng,
    /// Otherwise it keeps to integers, and so seldom fails.
    is_mixed: bool,
    /// The two parameters and the three variables, then the counters of the loops around.
    names: Vec<String>,
    counters: usize,
}

impl Writer<'_> {
    fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[self.random.usize(..choices.len())]
    }

    fn block(&mut self, depth: usize, is_in_loop: bool, most: usize) -> String {
        (0..self.random.usize(1..=most)).map(|_| self.statement(depth, is_in_loop) + "\n").collect()
    }

    fn statement(&mut self, depth: usize, is_in_loop: bool) -> String {
        let variable = self.pick(&["a", "b", "c"]);
        match self.random.usize(..if depth == 0 { 9 } else { 16 }) {
            0..2 => format!("{variable} = {}", self.expression(2)),
            2..5 => format!("{variable} = {variable} + {}", self.expression(1)),
            5 => format!("print({})", self.expression(1)),
            6 => format!("{}({})", self.pick(&["list.push", "Help.say", "cell.bump"]), self.atom()),
            7 if self.random.u8(..4) == 0 => format!("list = Help.wrap({})", self.atom()),
            7 => format!("cell.value = {}", self.atom()),
            8 if is_in_loop => {
                format!("if {} {{\n{}\n}}", self.condition(1), self.pick(&["break", "continue"]))
            }
            8 => format!("if {} {{\nreturn {}\n}}", self.condition(1), self.atom()),
            9..11 => format!("if {} {{\n{}}}", self.condition(1), self.block(depth - 1, is_in_loop, 2)),
            11..13 => {
                let [first, second] = [(); 2].map(|()| self.block(depth - 1, is_in_loop, 2));
                format!("if {} {{\n{first}}} else {{\n{second}}}", self.condition(1))
            }
            _ => {
                self.counters += 1;
                let (counter, bound) = (format!("i{}", self.counters), self.pick(&["p", "q", "3"]));
                self.names.push(counter.clone());
                let body = self.block(depth - 1, true, 3);
                self.names.pop();
                format!(
                    "local {counter} = 0\nloop({counter} < {bound}) {{\n{counter} = {counter} + 1\n{body}}}"
                )
            }
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.random.usize(..if depth == 0 { 6 } else { 9 }) {
            0 if self.is_mixed => self.atom(),
            0..6 => {
                let operator = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
                format!("({} {operator} {})", self.expression(1), self.atom())
            }
            6 => format!("!{}", self.condition(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        match self.random.usize(..if depth == 0 { 1 } else { 14 }) {
            0..3 => self.atom(),
            3..9 => {
                let operator =
                    self.pick(&["+", "+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]);
                format!("({} {operator} {})", self.expression(depth - 1), self.atom())
            }
            9 => format!("({} ? {} : {})", self.condition(0), self.expression(depth - 1), self.atom()),
            10 => format!("Help.{}({})", self.pick(&["twice", "sign", "say"]), self.atom()),
            11 if self.random.u8(..4) == 0 => format!("Help.wrap({}).get(0)", self.atom()),
            11 => self.pick(&["list.length()", "list.get(0)", "cell.value", "Help.grow(list)"]).to_owned(),
            12 if self.is_mixed => format!("(\"\" + {}).substring(0, {})", self.atom(), self.atom()),
            _ if self.is_mixed => self.condition(0),
            _ => format!("(-{})", self.atom()),
        }
    }

    fn atom(&mut self) -> String {
        match self.random.usize(..12) {
            0..7 => self.names[self.random.usize(..self.names.len())].clone(),
            7 if self.is_mixed => {
                self.pick(&["\"\"", "\"x\"", "1.5", "0.0", "true", "null", "list"]).to_owned()
            }
            8 => self.pick(&["0", "1", "2", "64", "9223372036854775807"]).to_owned(),
            _ => self.random.i64(0..5).to_string(),
        }
    }
}
