//! Turns a `switch` that only chooses constants into arithmetic, a bit mask or a table.
//!
//! ```text
//!   head: switch x, d [3: a, 4: b, 5: c]             head:   i = x - 3;  br (i < 3), lookup, d
//!   join: y = phi [7, a], [2, b], [9, c], ...   =>   lookup: y = table[i];  br join
//! ```

use gyre_edit::{BranchWeights, Edit};
use gyre_fold::is_never_poison;
use gyre_ir::{
    Access, BinaryOp, Block, CastOp, Compound, Constant, ConstantKind, Edge, Flags, Function, Int,
    IntPredicate, Op, Position, Signedness, Type, Value,
};
use gyre_pass::Statistic;
use smallvec::smallvec;

use super::{case_value, cases};
use crate::NAME;
use crate::debug::Records;
use crate::emit::{Destination, condition};
use crate::sweep::Sweeper;
use crate::unreachable::is_unreachable;

static LOOKUPS: Statistic = Statistic { pass: NAME, description: "Switches turned into lookups" };

/// How the names of tables begin.
const TABLE: &str = "switch.table";
const FEWEST_CASES: u64 = 3;
/// The least share of a table's rows, in percent, that cases must fill.
const LEAST_DENSITY: u64 = 40;
/// A join with more phis is left alone.
const MOST_COLUMNS: usize = 8;

/// How the value of one phi follows from the index of the row.
enum Column {
    Same(Value),
    Linear {
        start: Int,
        step: Int,
    },
    /// The rows side by side in one integer.
    Packed(Int),
    /// The array to read from.
    Table(Constant),
}

struct Lookup {
    join: Block,
    low: Int,
    rows: u64,
    columns: Vec<(Type, Column)>,
}

/// The edge by which control enters a block that does something, after `edge`.
fn arrival(function: &Function, edge: Edge) -> Edge {
    let target = function.target(edge);
    let is_empty = function.insts(target).next().is_some_and(|it| function.op(it) == Op::Jump);
    if is_empty { Edge::new(target, 0) } else { edge }
}

impl Lookup {
    fn plan(function: &Function, head: Block) -> Option<Self> {
        let count = Some(cases(function, head).count() as u64).filter(|&it| it >= FEWEST_CASES)?;
        let join = function.target(arrival(function, Edge::new(head, 1)));
        let arrives =
            |edge| Some(arrival(function, edge)).filter(|&it| function.target(it) == join);
        if !cases(function, head).all(|it| arrives(it).is_some())
            || function.phis(join).nth(MOST_COLUMNS).is_some()
        {
            return None;
        }
        let values = cases(function, head).map(|it| case_value(function, it));
        let extent = |sign| {
            let low = values.clone().min_by(|a, b| a.compare(b, sign))?;
            let high = values.clone().max_by(|a, b| a.compare(b, sign))?;
            Some((high.sub(low).to_u64()?.checked_add(1)?, low.clone()))
        };
        let (rows, low) = Signedness::ALL.into_iter().filter_map(extent).min_by_key(|it| it.0)?;
        // A few rows fit a register whatever their density.
        if rows.saturating_mul(LEAST_DENSITY) > count * 100 && rows > u64::BITS.into() {
            return None;
        }
        let is_dense = rows * LEAST_DENSITY <= count * 100;
        let default = arrives(Edge::new(head, 0));
        if rows > count
            && default.is_none()
            && !is_unreachable(function, function.successors(head)[0])
        {
            return None;
        }
        let mut edges = vec![default; rows as usize];
        for case in cases(function, head) {
            edges[case_value(function, case).sub(&low).to_u64()? as usize] = arrives(case);
        }
        let column = |phi: gyre_ir::Inst| {
            let inputs: Vec<Option<Value>> =
                edges.iter().map(|it| Some(function.phi_input(phi, (*it)?))).collect();
            let ty = function.ty(phi.value());
            Some((ty, Column::of(function, ty, &inputs, is_dense)?))
        };
        let columns = function.phis(join).map(column).collect::<Option<_>>()?;
        Some(Self { join, low, rows, columns })
    }
}

impl Column {
    /// A row that is `None` is never read.
    fn of(function: &Function, ty: Type, rows: &[Option<Value>], is_dense: bool) -> Option<Self> {
        let first = rows[0]?;
        if rows.iter().flatten().all(|&it| it == first) {
            return Some(Self::Same(first));
        }
        // Rows of `undef` and poison may have any type, even one that no table can hold.
        let is_undefined =
            |&it: &Value| function.as_constant(it).is_some_and(Constant::is_undefined);
        if rows.iter().flatten().all(is_undefined) {
            let mut values = rows.iter().flatten().copied();
            return values.find(|&it| is_never_poison(function, it)).map(Self::Same);
        }
        let constant = |row: &Option<Value>| match row {
            Some(value) => {
                function.as_constant(*value).map(|it| Some(it).filter(|it| !it.is_undefined()))
            }
            None => Some(None),
        };
        let rows: Vec<Option<&Constant>> = rows.iter().map(constant).collect::<Option<_>>()?;
        if !rows.iter().flatten().all(|it| fits_table(function, it)) {
            return None;
        }
        let in_registers = || Self::linear(&rows).or_else(|| Self::packed(function, ty, &rows));
        in_registers().or_else(|| Self::table(function, ty, &rows, is_dense))
    }

    fn linear(rows: &[Option<&Constant>]) -> Option<Self> {
        let start = rows[0]?.as_int()?.clone();
        let step = rows[1]?.as_int()?.sub(&start);
        let mut expected = start.clone();
        for row in rows {
            if row.is_some_and(|it| it.as_int() != Some(&expected)) {
                return None;
            }
            expected = expected.add(&step);
        }
        Some(Self::Linear { start, step })
    }

    fn packed(function: &Function, ty: Type, rows: &[Option<&Constant>]) -> Option<Self> {
        let width = ty.int_width()?;
        let natives = function.module().layout()?.native_widths().iter().copied();
        let register =
            natives.filter(|&it| u64::from(it) >= rows.len() as u64 * u64::from(width)).min()?;
        let mut mask = Int::zero(register);
        for (index, row) in (0..).zip(rows) {
            if let Some(value) = row {
                mask = mask
                    .or(&value.as_int()?.resize(register, Signedness::Unsigned).shl(index * width));
            }
        }
        Some(Self::Packed(mask))
    }

    fn table(
        function: &Function,
        ty: Type,
        rows: &[Option<&Constant>],
        is_dense: bool,
    ) -> Option<Self> {
        let has_target = !function.module().layout()?.native_widths().is_empty();
        if !is_dense
            || !has_target
            || function.attributes().string(b"no-jump-tables") == Some(b"true")
        {
            return None;
        }
        let members = rows.iter().map(|row| row.cloned().unwrap_or_else(|| Constant::zero(ty)));
        let array =
            function.types().intern(&Compound::Array { element: ty, len: rows.len() as u64 });
        Some(Self::Table(Constant { ty: array, kind: ConstantKind::Aggregate(members.collect()) }))
    }
}

/// Whether `constant` is a scalar that the linker can write into a table.
fn fits_table(function: &Function, constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Int(bits) | ConstantKind::Float(bits) => bits.width() <= u64::BITS,
        ConstantKind::Zero => constant.ty.is_pointer(),
        ConstantKind::Global(id) => {
            let global = function.module().global(*id);
            // The linker may discard a local member of a comdat, and keep the table.
            let may_go = global.linkage.is_local() && global.placement.comdat.is_some();
            global.thread_local.is_none() && global.dll_storage.is_none() && !may_go
        }
        _ => false,
    }
}

impl Sweeper<'_, '_, '_> {
    pub(super) fn switch_to_lookup(&mut self, head: Block) -> bool {
        let function = self.edit.function();
        let Some(lookup) = Lookup::plan(function, head) else { return false };
        let lacks_table = |it: &(Type, Column)| matches!(&it.1, Column::Table(rows) if function.module().add_table(TABLE, rows).is_none());
        if self.work.is_header(function, lookup.join)
            || self.work.postpones(head)
            || lookup.columns.iter().any(lacks_table)
        {
            return false;
        }
        let (default, width) = (Destination::of(function, Edge::new(head, 0)), lookup.low.width());
        let needs_test = !is_unreachable(function, default.block)
            && 1u64.checked_shl(width) != Some(lookup.rows);
        let profile = BranchWeights::of(function, head).map(|old| BranchWeights {
            weights: smallvec![old.weights[1..].iter().sum(), old.weights[0]],
            ..old
        });
        let index = self.offset_from(head, condition(function, head), &lookup.low);
        self.retire_cases(head, lookup.join);
        let home = if needs_test { self.new_block(head, ".lookup", None) } else { head };
        let inputs = lookup
            .columns
            .into_iter()
            .map(|(ty, column)| self.read(home, ty, column, index))
            .collect();
        self.terminate(home, Op::Jump, &[], &[Destination { block: lookup.join, inputs }]);
        if needs_test {
            let test = self.compare(head, IntPredicate::Ult, index, Int::new(width, lookup.rows));
            self.branch(head, test, [Destination::without_phis(home), default], profile);
        }
        self.context.count(&LOOKUPS, 1);
        true
    }

    /// The variables that the empty blocks of the cases set become unknown.
    fn retire_cases(&mut self, head: Block, join: Block) {
        let mut blocks = self.edit.function().successors(head).to_vec();
        blocks.sort_unstable();
        blocks.dedup();
        for block in blocks {
            let function = self.edit.function();
            if block != join
                && function.successors(block) == [join]
                && function.insts(block).nth(1).is_none()
            {
                Records::of(function, block).fold_into(self.edit, head);
            }
        }
    }

    fn read(&mut self, block: Block, ty: Type, column: Column, index: Value) -> Value {
        match column {
            Column::Same(value) => value,
            Column::Linear { start, step } => {
                let index = self.resize(block, index, ty);
                let scaled = self.with_constant(block, BinaryOp::Mul, index, step);
                self.with_constant(block, BinaryOp::Add, scaled, start)
            }
            Column::Packed(mask) => {
                let (register, width) =
                    (mask.width(), ty.int_width().expect("only integers are packed"));
                let index = self.resize(block, index, Type::int(register));
                let shift = self.with_constant(
                    block,
                    BinaryOp::Mul,
                    index,
                    Int::new(register, width.into()),
                );
                let mask = self.int(mask);
                let shifted = self.emit(
                    block,
                    Op::Binary(BinaryOp::LShr),
                    Type::int(register),
                    &[mask, shift],
                );
                self.resize(block, shifted, ty)
            }
            Column::Table(rows) => {
                let module = self.edit.function().module();
                let table = module.add_table(TABLE, &rows).expect("it has just been added");
                let index = self.resize(block, index, Type::I64);
                let base = module.address_of(table);
                let (pointer, base) = (base.ty, self.edit.constant(base));
                let at = Position::Before(self.edit.function().terminator(block));
                let address = self.edit.insert(
                    at,
                    Op::GetElementPtr(ty),
                    Flags::INBOUNDS,
                    pointer,
                    &[base, index],
                );
                self.emit(block, Op::Load(Access::default()), ty, &[address.value()])
            }
        }
    }

    fn with_constant(&mut self, block: Block, op: BinaryOp, left: Value, right: Int) -> Value {
        let (ty, right) = (Type::int(right.width()), self.int(right));
        self.emit(block, Op::Binary(op), ty, &[left, right])
    }

    fn resize(&mut self, block: Block, value: Value, to: Type) -> Value {
        let from = self.edit.function().ty(value);
        let cast = if from.int_width() < to.int_width() { CastOp::ZExt } else { CastOp::Trunc };
        if from == to { value } else { self.emit(block, Op::Cast(cast), to, &[value]) }
    }
}
