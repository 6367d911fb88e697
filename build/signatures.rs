//! The helpers that the C files define, and the LLVM functions through which compiled code calls them.

use anyhow::{Context as _, Result, bail};

pub const VALUE_TYPE: &str = "%ny.value = type { i64, i64 }\n";

const RETURN_PAIR: &str = "%head = extractvalue { i64, i64 } %pair, 0
  %bits = extractvalue { i64, i64 } %pair, 1
  %half = insertvalue %ny.value poison, i64 %head, 0
  %whole = insertvalue %ny.value %half, i64 %bits, 1
  ret %ny.value %whole";

/// The variants of `runtime::Type`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Type {
    Void,
    Bool,
    Integer,
    Float,
    Pointer,
    Place,
    Value,
}

impl Type {
    /// Reads a C declaration, with or without a name.
    fn of(declaration: &str) -> Result<Self> {
        Ok(match declaration.split_whitespace().next().unwrap_or_default() {
            _ if declaration.contains('*') => Self::Pointer,
            "void" => Self::Void,
            "bool" => Self::Bool,
            "int64_t" | "Ref" => Self::Integer,
            "double" => Self::Float,
            "Place" => Self::Place,
            "Value" | "String" => Self::Value,
            _ => bail!("a helper cannot take or give `{declaration}`"),
        })
    }

    fn llvm(self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Bool => "i1",
            Self::Integer => "i64",
            Self::Float => "double",
            Self::Pointer | Self::Place => "ptr",
            Self::Value => "%ny.value",
        }
    }
}

pub struct Helper {
    pub name: String,
    result: Type,
    params: Vec<Type>,
}

pub fn helpers_in(source: &str) -> Result<Vec<Helper>> {
    let read = |definition: &str| {
        let (head, rest) = definition.split_once('(').context("a helper has no parameters")?;
        let (result, name) = head.split_at(head.rfind([' ', '*']).context("a helper has no name")? + 1);
        let params = rest.split(')').next().unwrap_or_default().split(',').filter(|&param| param != "void");
        Ok(Helper {
            name: name.into(),
            result: Type::of(result)?,
            params: params.map(Type::of).collect::<Result<_>>()?,
        })
    };
    source.split("\nHELPER ").skip(1).map(read).collect()
}

impl Helper {
    /// The IR of `ny.NAME`, which takes each value whole, as the lowering holds it, and passes on its words.
    pub fn wrapper(&self) -> String {
        let (mut params, mut args, mut unpacking) = (Vec::new(), Vec::new(), String::new());
        for (index, param) in self.params.iter().enumerate() {
            let whole = format!("{} %p{index}", param.llvm());
            if *param == Type::Value {
                for word in 0..2 {
                    unpacking += &format!("  %p{index}.{word} = extractvalue {whole}, {word}\n");
                    args.push(format!("i64 %p{index}.{word}"));
                }
            } else {
                args.push(whole.clone());
            }
            params.push(whole);
        }
        let (name, result, params, args) =
            (&self.name, self.result.llvm(), params.join(", "), args.join(", "));
        let body = match self.result {
            Type::Void => format!("call swiftcc void @{name}({args})\n  ret void"),
            Type::Value => format!("%pair = call swiftcc {{ i64, i64 }} @{name}({args})\n  {RETURN_PAIR}"),
            Type::Bool | Type::Integer | Type::Float | Type::Pointer | Type::Place => {
                format!("%result = call swiftcc {result} @{name}({args})\n  ret {result} %result")
            }
        };
        format!(
            "define hidden {result} @ny.{name}({params}) alwaysinline nounwind uwtable {{\n{unpacking}  {body}\n}}\n"
        )
    }

    /// A `runtime::Helper`, in Rust.
    pub fn row(&self, is_inline: bool) -> String {
        let params: Vec<_> = self.params.iter().map(|param| format!("Type::{param:?}")).collect();
        format!(
            "Helper {{ symbol: \"ny.{}\", params: &[{}], result: Type::{:?}, is_inline: {is_inline} }},\n",
            self.name,
            params.join(", "),
            self.result
        )
    }
}
