//! Small graphs of branches, switches and phis of constants, on inputs narrow enough to try them all.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// Every block has one `i4` phi. `#` stands for the block's number.
const WORK: &[&str] = &[
    "",
    "",
    "",
    "",
    "%w# = add nsw i4 %v#, %y\n",
    "%w# = shl nuw i4 %x, 1\n",
    "%w# = udiv i4 %v#, %y\n",
    "%w# = xor i4 %x, %y\nstore i4 %w#, ptr @g\n",
    "store i4 %v#, ptr @g\n",
    "call void @see(i4 %v#)\n",
    "call void @see(i4 1)\n",
];
const SUBJECTS: &[&str] = &["%x", "%x", "%x", "%y", "%v#", "%v#", "%w#"];
const INPUTS: &[&str] = &["0", "0", "1", "1", "2", "3", "-3", "7", "%x", "%v#", "%w#", "poison"];

#[derive(Clone, Debug)]
enum End {
    Jump,
    Branch(&'static str, u8),
    /// The first case, and how many follow it.
    Switch(u8, u8),
    Unreachable,
}

#[derive(Clone, Debug)]
struct Node {
    work: &'static str,
    subject: &'static str,
    end: End,
    /// How many blocks each edge skips.
    skips: Vec<usize>,
    /// What it brings to each block that it leads to, by that block's number.
    inputs: Vec<&'static str>,
}

fn node() -> impl Strategy<Value = Node> {
    let predicate = select(&["eq", "eq", "ne", "ult", "sgt"][..]);
    let end = prop_oneof![
        8 => Just(End::Jump),
        8 => (predicate, 0..4u8).prop_map(|(predicate, bound)| End::Branch(predicate, bound)),
        3 => (0..16u8, 1..6u8).prop_map(|(first, count)| End::Switch(first, count)),
        1 => Just(End::Unreachable),
    ];
    let skips = vec(select(&[0, 0, 1, 1, 2, 3, 9][..]), 6);
    (select(WORK), select(SUBJECTS), end, skips, vec(select(INPUTS), 4))
        .prop_map(|(work, subject, end, skips, inputs)| Node { work, subject, end, skips, inputs })
}

impl Node {
    fn targets(&self, index: usize, last: usize) -> Vec<usize> {
        let count = match self.end {
            End::Jump => 1,
            End::Branch(..) => 2,
            End::Switch(_, cases) => 1 + usize::from(cases),
            End::Unreachable => 0,
        };
        self.skips[..count].iter().map(|skip| last.min(index + 1 + skip)).collect()
    }

    fn terminator(&self, to: &[usize]) -> String {
        let subject = self.subject;
        match self.end {
            End::Jump => format!("br label %b{}\n", to[0]),
            End::Branch(predicate, bound) => format!(
                "%c# = icmp {predicate} i4 {subject}, {bound}\nbr i1 %c#, label %b{}, label %b{}\n",
                to[0], to[1]
            ),
            End::Switch(first, _) => {
                let case = |(value, to): (u8, &usize)| format!("i4 {}, label %b{to} ", value % 16);
                let cases: String = (first..).zip(&to[1..]).map(case).collect();
                format!("switch i4 {subject}, label %b{} [{cases}]\n", to[0])
            }
            End::Unreachable => "unreachable\n".to_owned(),
        }
    }

    /// `text` as it reads in block `index`. Without work of its own, a block's result is its phi.
    fn spell(&self, text: &str, index: usize) -> String {
        let result = if self.work.starts_with("%w#") { "%w#" } else { "%v#" };
        text.replace("%w#", result).replace('#', &index.to_string())
    }
}

/// Graphs without cycles, whose last block returns its phi.
pub(crate) fn graphs() -> impl Strategy<Value = String> {
    vec(node(), 2..9).prop_map(|nodes| {
        let mut incoming = vec![Vec::new(); nodes.len() + 1];
        incoming[0].push("[%y, %entry]".to_owned());
        let mut text = format!("{PROLOGUE}entry:\nbr label %b0\n");
        let head = |index: usize, inputs: &[String]| match inputs {
            [] => format!("b{index}:\n%v{index} = add i4 0, 0\n"),
            _ => format!("b{index}:\n%v{index} = phi i4 {}\n", inputs.join(", ")),
        };
        for (index, node) in nodes.iter().enumerate() {
            let targets = node.targets(index, nodes.len());
            text += &head(index, &incoming[index]);
            text += &node.spell(&(node.work.to_owned() + &node.terminator(&targets)), index);
            for target in targets {
                let input = node.inputs[target % node.inputs.len()];
                incoming[target].push(node.spell(&format!("[{input}, %b#]"), index));
            }
        }
        text += &head(nodes.len(), &incoming[nodes.len()]);
        writeln!(text, "ret i4 %v{}\n}}", nodes.len()).unwrap();
        text
    })
}

/// One switch that chooses constants, with holes, and with a default that may be unreachable.
pub(crate) fn lookups() -> impl Strategy<Value = String> {
    let rows = vec(prop::option::weighted(0.8, -4..4i64), 3..=16);
    let shape = (select(&[8, 16, 64][..]), 0..16usize, prop::option::of(-3..4i64), any::<bool>());
    (rows, shape).prop_map(|(rows, (width, first, step, has_default))| {
        let (mut cases, mut blocks, mut inputs) = (String::new(), String::new(), String::new());
        for (index, row) in rows.iter().enumerate() {
            let Some(value) = row.map(|it| step.map_or(it, |step| step * index as i64)) else { continue };
            write!(cases, "i4 {}, label %b{index} ", (first + index) % 16).unwrap();
            writeln!(blocks, "b{index}:\nbr label %join").unwrap();
            write!(inputs, ", [{value}, %b{index}]").unwrap();
        }
        let default = if has_default { "other" } else { "never" };
        format!(
            "{LAYOUT}define i{width} @f(i4 noundef %x) {{\nswitch i4 %x, label %{default} [{cases}]\n{blocks}\
             never:\nunreachable\nother:\nbr label %join\n\
             join:\n%r = phi i{width} [9, %other]{inputs}\nret i{width} %r\n}}\n"
        )
    })
}

const LAYOUT: &str = "target datalayout = \"e-n8:16:32:64\"\n";
const PROLOGUE: &str = "@g = global i4 5
declare void @see(i4)
define i4 @f(i4 noundef %x, i4 %y) {
";
