//! Prints scalar evolution in LLVM's line format.

use std::fmt::{self, Write};

use gyre_edit::Editor;
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{Inst, Int, Op};
use gyre_ir_text::Names;
use gyre_loopinfo::Loop;
use gyre_pass::LoopQueue;
use gyre_scev::{ExitCount, Expr, Interval, Node, Scev};

use super::structure::bare_name;

pub(super) fn print(editor: &mut Editor, classifies: bool, log: &mut String) -> fmt::Result {
    let scev = editor.scev();
    let (function, loops) = (scev.function, scev.loops);
    let name = function.global().name();
    writeln!(
        log,
        "Printing analysis 'Scalar Evolution Analysis' for function '{}':",
        bare_name(function)
    )?;
    let mut printer = ScevPrinter { names: Names::new(function), scev, log };
    if classifies {
        writeln!(printer.log, "Classifying expressions for: @{name}")?;
        function
            .blocks()
            .flat_map(|block| function.insts(block))
            .try_for_each(|inst| printer.inst(inst))?;
    }
    writeln!(printer.log, "Determining loop execution counts for: @{name}")?;
    let mut queue = LoopQueue::default();
    std::iter::from_fn(|| queue.next(loops)).try_for_each(|id| printer.counts(id))
}

struct ScevPrinter<'a> {
    scev: Scev<'a>,
    names: Names,
    log: &'a mut String,
}

impl ScevPrinter<'_> {
    fn spell(&self, expr: Expr) -> String {
        self.scev.spell(expr, &|value| self.names.value(self.scev.function, value), &|block| {
            self.names.block(block)
        })
    }

    /// A constant count is shown with its type.
    fn spell_count(&self, count: Option<Expr>) -> String {
        match count {
            Some(count) => self
                .scev
                .as_constant(count)
                .map_or_else(|| self.spell(count), |it| format!("{it:?}")),
            None => "***COULDNOTCOMPUTE***".to_owned(),
        }
    }

    fn range(&mut self, expr: Expr, reading: Signedness) -> String {
        let width = self.scev.width(expr);
        let signed = |end| Int::from_i128(width, end).to_big(Signed);
        match self
            .scev
            .range(expr, reading)
            .filter(|&range| Some(range) != Interval::of_type(width, reading))
        {
            Some(Interval { low, high }) => format!("[{},{})", signed(low), signed(high + 1)),
            None => "full-set".to_owned(),
        }
    }

    fn inst(&mut self, inst: Inst) -> fmt::Result {
        let (function, loops) = (self.scev.function, self.scev.loops);
        let is_comparison = matches!(function.op(inst), Op::ICmp(_) | Op::FCmp(_));
        let Some(expr) = self.scev.expr(inst.value()).filter(|_| !is_comparison) else {
            return Ok(());
        };
        let (unsigned, signed) = (self.range(expr, Unsigned), self.range(expr, Signed));
        let line = format!(
            "  {}\n  -->  {} U: {unsigned} S: {signed}",
            self.names.inst(function, inst),
            self.spell(expr)
        );
        self.log.push_str(&line);
        if let Some(id) = loops.loop_of(function.block_of(inst)) {
            let last = self
                .scev
                .counts(id)
                .total
                .exact()
                .and_then(|count| self.scev.at_iteration(expr, id, count));
            let last = last
                .or(self.scev.is_invariant(expr, id).then_some(expr))
                .map_or("<<Unknown>>".to_owned(), |it| self.spell(it));
            let each = loops.ancestors(Some(id)).map(|id| {
                format!("{}: {}", self.names.block(loops.header(id)), self.disposition(expr, id))
            });
            let dispositions = each.collect::<Vec<_>>().join(", ");
            write!(self.log, "\t\tExits: {last}\t\tLoopDispositions: {{ {dispositions} }}")?;
        }
        writeln!(self.log)
    }

    fn disposition(&self, expr: Expr, of: Loop) -> &'static str {
        let is_opaque = &mut |node: &Node| match *node {
            Node::Unknown(value) => !self.scev.view(of).is_invariant(value),
            Node::Recurrence { id, .. } => id != of && self.scev.loops.contains_loop(of, id),
            _ => false,
        };
        match (self.scev.is_invariant(expr, of), self.scev.any_node(expr, is_opaque)) {
            (true, _) => "Invariant",
            (_, false) => "Computable",
            _ => "Variant",
        }
    }

    fn counts(&mut self, id: Loop) -> fmt::Result {
        let (counts, lead) = (
            self.scev.counts(id),
            format!("Loop {}: ", self.names.block(self.scev.loops.header(id))),
        );
        let has_several = counts.exits.len() > 1;
        let summary = |kind: &str, count: Option<String>| match count {
            Some(count) => format!("{kind}backedge-taken count is {count}\n"),
            None => format!("Unpredictable {kind}backedge-taken count.\n"),
        };
        let total = |pick: fn(ExitCount) -> Option<Expr>| {
            pick(counts.total).map(|count| self.spell_count(Some(count)))
        };
        let each = |kind: &str, pick: fn(ExitCount) -> Option<Expr>| -> String {
            let line = |&(block, count)| {
                format!(
                    "  {kind}exit count for {}: {}\n",
                    &self.names.block(block)[1..],
                    self.spell_count(pick(count))
                )
            };
            counts.exits.iter().filter(|_| has_several).map(line).collect()
        };
        let exact = summary("", total(ExitCount::exact)) + &each("", ExitCount::exact);
        let symbolic = summary("symbolic max ", total(ExitCount::max))
            + &each("symbolic max ", ExitCount::max);
        let constant = summary(
            "constant max ",
            counts.total.max().map(|count| format!("{:?}", self.scev.constant_max(id, count))),
        );
        let several = if counts.exits.len() == 1 { "" } else { "<multiple exits> " };
        write!(self.log, "{lead}{several}{exact}{lead}{constant}{lead}{symbolic}")?;
        match counts.total.exact() {
            Some(count) => {
                writeln!(self.log, "{lead}Trip multiple is {}", self.scev.trip_multiple(id, count))
            }
            None => Ok(()),
        }
    }
}
