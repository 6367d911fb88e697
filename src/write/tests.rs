//! Writing a module and reading it again changes nothing.

use proptest::prelude::*;
use proptest::sample::select;

use super::{Written, module};
use crate::mir::{Converts, Op};
use crate::read::{ReadModule, read_module};
use crate::testing::seeded;

const JSON_SPELLINGS: &str = include_str!("../read/spellings.txt");
const DUMP_SPELLINGS: &str = include_str!("../read/dump/spellings.txt");

/// Every spelling of every op; the readers' own tests see to that.
fn spellings(table: &'static str) -> Vec<&'static str> {
    table.lines().filter_map(|line| Some(line.split_once(" => ")?.0)).collect()
}

fn write(text: &str, read: &ReadModule) -> String {
    let functions = read.functions.iter();
    let functions: Vec<_> = functions
        .map(|read| Written { function: &read.function, text: &text[read.span.range()], source: None })
        .collect();
    module(&functions, &read.declarations)
}

/// A fingerprint covers every field of every op, but no block's id.
fn meaning(read: &ReadModule) -> Vec<(u64, String, usize)> {
    let functions = read.functions.iter().map(|read| {
        let blocks = read.function.blocks.iter();
        let blocks = blocks
            .map(|block| (block.label.id, block.insts.iter().map(ToString::to_string).collect::<Vec<_>>()));
        (read.function.fingerprint(), format!("{:?}", blocks.collect::<Vec<_>>()), read.faults.len())
    });
    functions.collect()
}

#[track_caller]
fn assert_unchanged(text: &str) {
    let read = read_module(text);
    assert!(read.faults.is_empty() && !read.functions.is_empty(), "{text}");
    let written = write(text, &read);
    let reread = read_module(&written);
    assert_eq!(
        (meaning(&reread), &reread.declarations),
        (meaning(&read), &read.declarations),
        "{text}\n{written}"
    );
    assert_eq!(write(&written, &reread), written);
}

fn blocks(table: &'static str) -> impl Strategy<Value = Vec<(u32, Vec<&'static str>)>> {
    prop::collection::vec((0..6u32, prop::collection::vec(select(spellings(table)), 0..8)), 1..4)
}

fn json_module(blocks: &[(u32, Vec<&str>)], members: &str) -> String {
    let block = |(id, insts): &(u32, Vec<&str>)| {
        let insts: Vec<_> = insts.iter().map(|members| format!("{{{members}}}")).collect();
        format!(r#"{{"id": {id}, "instructions": [{}]}}"#, insts.join(", "))
    };
    let blocks = blocks.iter().map(block).collect::<Vec<_>>().join(", ");
    format!(
        r#"{{"functions": [{{"name": "A.f/1", {members} "blocks": [{blocks}]}}],
            "user_box_decls": [{{"name": "A", "fields": ["x"]}}],
            "static_data_plans": [{{"symbol": "table", "values": [7, 8]}}]}}"#
    )
}

fn dump(blocks: &[(u32, Vec<&str>)]) -> String {
    let block = |(id, insts): &(u32, Vec<&str>)| format!("bb{id}:\n  {}\n\n", insts.join("\n  "));
    format!("define ? @A.f/1(box<A> %7, ? %8) {{\n{}}}\n", blocks.iter().map(block).collect::<String>())
}

#[test]
fn every_spelling_of_every_op_survives() {
    for members in spellings(JSON_SPELLINGS) {
        assert_unchanged(&json_module(&[(0, vec![members])], ""));
    }
    for line in spellings(DUMP_SPELLINGS) {
        assert_unchanged(&dump(&[(0, vec![line])]));
    }
}

#[test]
fn what_could_not_be_read_is_still_a_fault() {
    assert_unchanged(&json_module(
        &[(0, vec![r#""op": "cpoy", "dst": 1"#, r#""op": "copy", "dst": 2"#])],
        "",
    ));
    assert_unchanged(&json_module(&[(0, vec![r#""op": "copy", "src": 1"#])], ""));
    assert_unchanged(&dump(&[(0, vec!["%1 = cpoy %2", "%2 = copy"])]));
}

#[test]
fn a_function_keeps_its_conversions_without_the_rest_of_its_module() {
    let test = "define ? @test(%0, %1) {\nbb0:\n  %2 = icmp Le %0, %1\n  ret %2\n}\n";
    let text =
        format!("{test}define ? @make() {{\nbb0:\n  %1 = call_extern nyash.array.birth_h()\n  ret %1\n}}\n");
    let mut read = read_module(&text);
    read.functions.truncate(1);
    let reread = read_module(&write(&text, &read));
    let Op::Compare { converts, .. } = reread.functions[0].function.blocks[0].insts[0].op else { panic!() };
    assert_eq!(converts, Converts { bools: false, handles: true });
}

const METADATA: [&str; 5] = [
    "",
    r#""params": [4, 1], "entry_block": 2,"#,
    r#""metadata": {"value_types": {"1": "i1", "2": {"kind": "handle", "box_type": "A"}, "3": null, "9": "MapBox"}},"#,
    r#""metadata": {"exact_numeric_binary_op_routes": [{"dst": 3, "declared_type": "u8"}]},"#,
    r#""metadata": {"exact_numeric_compare_routes": [{"dst": 3, "declared_type": "usize"}]},"#,
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn json_survives(blocks in blocks(JSON_SPELLINGS), members in select(&METADATA)) {
        assert_unchanged(&json_module(&blocks, members));
    }

    #[test]
    fn a_dump_survives(blocks in blocks(DUMP_SPELLINGS), string in "[a-c\"%;}\n\\\\ 箱]{0,8}") {
        let constant = format!("%6 = const \"{string}\"\n  ret %6");
        let blocks = [blocks, vec![(9, vec![constant.as_str()])]].concat();
        assert_unchanged(&dump(&blocks));
    }
}
