//! Derives the new body from the old. Each row is checked against the rows of its operands.

use gyre_edit::poison_sources;
use gyre_fold::is_deterministic;
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Access, BinaryOp, Flags, Function, Inst, Op, Value};
use gyre_scev::{Affine, Scev};
use smallvec::SmallVec;

use crate::body::Body;
use crate::likeness::commuting_pair;
use crate::reduction::Tree;
use crate::seeds::{Layout, carried_row, deal};

/// What a value of the new body is in each copy of the old.
pub(crate) type Row = SmallVec<[Value; 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RowId(pub(crate) usize);

/// How the new body computes a row.
pub(crate) enum RowDefinition {
    /// It is one value from outside the loop.
    Invariant,
    /// It advances by this on each new iteration.
    InductionVariable(Affine),
    /// By its first value, a phi, with this as its next value.
    Phi(RowId),
    /// By its first value, an instruction, on these operands.
    Inst(SmallVec<[RowId; 3]>),
}

/// A phi that each new iteration combines with some terms.
pub(crate) struct Reduction {
    pub(crate) phi: Inst,
    pub(crate) op: BinaryOp,
    pub(crate) flags: Flags,
    pub(crate) terms: Vec<RowId>,
}

/// One way to look for copies.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub(crate) factor: usize,
    pub(crate) layout: Layout,
    /// Whether reductions are taken apart where they may be, or followed as they stand.
    pub(crate) reassociates: bool,
}

/// The new body.
#[derive(Default)]
pub(crate) struct Match {
    pub(crate) rows: Vec<Row>,
    /// One for each row.
    pub(crate) sources: Vec<RowDefinition>,
    pub(crate) reductions: Vec<Reduction>,
}

impl Match {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Row, &RowDefinition)> + Clone {
        self.rows.iter().zip(&self.sources)
    }

    /// The rows that are computed by an instruction.
    pub(crate) fn inst_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.iter().filter(|it| matches!(it.1, RowDefinition::Inst(_))).map(|it| it.0)
    }
}

pub(crate) struct Matcher<'s, 'a> {
    pub(crate) scev: &'s mut Scev<'a>,
    pub(crate) body: &'s Body,
    /// The likely rows of carried values, by their first value.
    pub(crate) expected: Map<Value, Row>,
    guess: Guess,
    found: Match,
    ids: Map<Row, RowId>,
    /// The phis and instructions that stay, each for one row.
    leaders: Set<Value>,
    /// The instructions that must run just once and have been given their place.
    claimed: Set<Inst>,
}

/// Matches every effect of the body, and the phis whose last values are used afterwards.
pub(crate) fn find(scev: &mut Scev, body: &Body, guess: Guess) -> Option<Match> {
    let function = scev.function;
    let effects = body.insts.iter().filter(|&&inst| !function.is_removable(inst));
    let effects: Vec<Value> = effects.map(|inst| inst.value()).collect();
    let seeds = deal(scev, body, &effects, guess.factor, guess.layout)?;
    let (expected, found, ids, leaders, claimed) = Default::default();
    let mut matcher = Matcher { scev, body, expected, guess, found, ids, leaders, claimed };
    let phis = function.phis(body.header).map(Inst::value);
    let carried: Vec<Value> = phis.filter(|&phi| matcher.affine(phi).is_none()).collect();
    for &phi in carried.iter() {
        matcher.expect(phi);
    }
    for row in seeds {
        matcher.id(row);
    }
    matcher.derive()?;
    for phi in carried {
        if !matcher.leaders.contains(&phi) && body.results.contains(&body.next(function, phi)?) {
            matcher.add_result(phi)?;
        }
    }
    let Matcher { found, claimed, .. } = matcher;
    let is_placed =
        |&effect: &Value| function.as_inst(effect).is_some_and(|it| claimed.contains(&it));
    (effects.iter().all(is_placed) && !found.rows.is_empty()).then_some(found)
}

impl Matcher<'_, '_> {
    fn id(&mut self, row: Row) -> RowId {
        *self.ids.entry(row).or_insert_with_key(|row| {
            self.found.rows.push(row.clone());
            RowId(self.found.rows.len() - 1)
        })
    }

    fn expect(&mut self, phi: Value) -> Option<()> {
        let row = carried_row(self.scev.function, self.body, phi, self.guess.factor)?;
        let next = self.shifted(&row)?;
        self.expected.extend([(phi, row), (next[0], next)]);
        Some(())
    }

    /// The row of the next values of a row that starts with a phi.
    fn shifted(&self, row: &Row) -> Option<Row> {
        let last = self.body.next(self.scev.function, row[0])?;
        Some(row[1..].iter().copied().chain([last]).collect())
    }

    fn add_result(&mut self, phi: Value) -> Option<()> {
        let (function, Guess { factor, layout, reassociates }) = (self.scev.function, self.guess);
        if let Some(Tree { op, flags, terms }) =
            Tree::of(function, self.body, phi).filter(|_| reassociates)
        {
            let terms = deal(self.scev, self.body, &terms, factor, layout)?;
            let terms = terms.into_iter().map(|row| self.id(row)).collect();
            self.leaders.insert(phi);
            self.found.reductions.push(Reduction { phi: function.as_inst(phi)?, op, flags, terms });
        } else {
            self.id(self.expected.get(&phi)?.clone());
        }
        self.derive()
    }

    /// Finds a source for each row that has none, which may add rows.
    fn derive(&mut self) -> Option<()> {
        while let Some(row) = self.found.rows.get(self.found.sources.len()).cloned() {
            let source = self.source(&row)?;
            self.found.sources.push(source);
        }
        Some(())
    }

    fn source(&mut self, row: &Row) -> Option<RowDefinition> {
        let function = self.scev.function;
        if !row.iter().all(|&it| function.ty(it) == function.ty(row[0])) {
            return None;
        }
        if !self.body.contains(row[0]) {
            return row.iter().all(|&it| it == row[0]).then_some(RowDefinition::Invariant);
        }
        if let Some(iv) = self.iv(row) {
            return Some(RowDefinition::InductionVariable(iv));
        }
        if !self.leaders.insert(row[0]) {
            return None;
        }
        match self.shifted(row) {
            Some(next) => Some(RowDefinition::Phi(self.id(next))),
            None => self.operands(row).map(RowDefinition::Inst),
        }
    }

    fn operands(&mut self, row: &Row) -> Option<SmallVec<[RowId; 3]>> {
        let function = self.scev.function;
        let first = function.as_inst(row[0])?;
        let mut operands = vec![Row::new(); function.operands(first).len()];
        for (copy, &value) in row.iter().enumerate() {
            let inst = function.as_inst(value).filter(|_| self.body.contains(value))?;
            if !are_alike(function, first, inst)
                || !is_repeatable(function, inst) && !self.claimed.insert(inst)
            {
                return None;
            }
            let mut own = Row::from_slice(function.operands(inst));
            if let Some(index) = commuting_pair(function, inst)
                && copy > 0
                && self.is_swapped(first, inst, index, copy)
            {
                own.swap(index, index + 1);
            }
            for (row, operand) in operands.iter_mut().zip(own) {
                row.push(operand);
            }
        }
        Some(operands.into_iter().map(|row| self.id(row)).collect())
    }

    fn affine(&mut self, value: Value) -> Option<Affine> {
        let expr = self.scev.expr(value)?;
        self.scev.as_affine(expr, self.body.id)
    }

    /// Whether `other` may be `copy` even steps of the way from `first` to its next value.
    pub(crate) fn is_iv_at(&mut self, first: Value, other: Value, copy: usize) -> bool {
        let is_same_type = self.scev.function.ty(first) == self.scev.function.ty(other);
        self.affine(first).zip(self.affine(other)).filter(|_| is_same_type).is_some_and(
            |(first, other)| {
                let distance = self.scev.sub(other.start, first.start);
                first.step == other.step
                    && self.times(distance, self.guess.factor) == self.times(first.step, copy)
            },
        )
    }

    fn times(&mut self, expr: gyre_scev::Expr, count: usize) -> gyre_scev::Expr {
        let count = self.scev.constant_like(expr, count as i64);
        self.scev.mul(expr, count)
    }

    fn iv(&mut self, row: &Row) -> Option<Affine> {
        let (first, second) = (self.affine(row[0])?, self.affine(row[1])?);
        let step = self.scev.sub(second.start, first.start);
        if self.times(step, row.len()) != first.step {
            return None;
        }
        for (copy, &value) in row.iter().enumerate().skip(1) {
            let (own, distance) = (self.affine(value)?, self.times(step, copy));
            let is_even =
                own.step == first.step && own.start == self.scev.add(first.start, distance);
            if !is_even || !self.can_stand_for(row[0], value) {
                return None;
            }
        }
        Some(Affine { start: first.start, step })
    }

    /// Whether what `first` is computed from can give `other` too, with its provenance and no more poison.
    fn can_stand_for(&mut self, first: Value, other: Value) -> bool {
        let [ours, theirs] = [first, other].map(|value| {
            let mut sources = Set::default();
            poison_sources(self.scev, value, &mut sources);
            sources
        });
        let is_pointer = self.scev.function.ty(first).is_pointer();
        let mut base = |pointer| self.scev.pointer_base(pointer, self.body.id);
        (!is_pointer || base(first) == base(other))
            && ours.iter().all(|&it| self.body.contains(it) || theirs.contains(&it))
    }
}

/// Whether they differ at most in operands, flags, alignment and metadata.
fn are_alike(function: &Function, a: Inst, b: Inst) -> bool {
    let shape = |inst| match function.op(inst) {
        Op::Load(access) => Op::Load(Access { align: None, ..access }),
        Op::Store(access) => Op::Store(Access { align: None, ..access }),
        op => op,
    };
    shape(a) == shape(b) && function.operands(a).len() == function.operands(b).len()
}

/// Whether running it twice on the same operands is sure to give the same value, and nothing else.
fn is_repeatable(function: &Function, inst: Inst) -> bool {
    let ty = function.ty(inst.value());
    function.effects(inst).is_empty()
        && is_deterministic(function, inst)
        && (ty.is_int() || ty.is_pointer())
}
