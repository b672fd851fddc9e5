//! Carries out a plan. This file makes the blocks; `vector_loop` and `lanes` fill them.
//!
//! ```text
//!   preheader:  br tests && limit >= narrowest          ------------------------+
//!   guard:      br limit - index >= W        --------+                          |
//!   body:       exit test, then W iterations  <--+   |    once for each width   |
//!   middle:     combine the lanes                    |                          |
//!   join:       phis of the index and the state  <---+                          |
//!               br index == trips, exit, resume                                 |
//!   resume:     phis, and the inductions at that index   <----------------------+
//!   [the scalar loop, unchanged]
//! ```

mod carried;
mod lanes;
mod memory;
mod vector_loop;

use gyre_edit::{Edit, Editor, Reshape, Scope};
use gyre_ir::entity::{Entity, SideTable};
use gyre_ir::{
    BinaryOp, Block, Flags, Function, Inst, IntPredicate, Md, Op, Position, Type, Value,
};
use smallvec::SmallVec;

use crate::body::Body;
use crate::plan::{LineId, LiveOut, Plan, Setup, Width};
use crate::writer::Writer;

/// The values of a [`Setup`], once they are in the preheader.
pub(crate) struct Prepared {
    widths: SmallVec<[Width; 2]>,
    limit: Value,
    trips: Option<Value>,
    test: Option<Value>,
    lines: SideTable<LineId, Option<[Value; 2]>>,
}

impl Prepared {
    /// How often the main vector loop runs, if that is a constant.
    pub(crate) fn constant_trips(&self, function: &Function) -> Option<u64> {
        Some(function.as_int(self.limit)?.to_u64()? / u64::from(self.widths[0].iterations()))
    }
}

pub(crate) fn prepare(editor: &mut Editor, setup: Setup) -> Prepared {
    let mut parts = vec![setup.limit];
    parts.extend(setup.trips.clone());
    parts.extend(setup.lines.iter().flat_map(|it| it.1.clone()));
    parts.extend(setup.test);
    let mut values = editor.expand_all(&setup.recipe, &parts).into_iter();
    let mut next = || values.next().expect("each part has a value");
    let (limit, trips, mut lines) = (next(), setup.trips.map(|_| next()), SideTable::default());
    for (id, _) in setup.lines {
        lines[id] = Some([next(), next()]);
    }
    Prepared { widths: setup.widths, limit, trips, test: values.next(), lines }
}

/// How many iterations are done, and then the scalar of each carried value.
type State = SmallVec<[Value; 8]>;

struct Emitter<'p, 'w, 'e, 'm> {
    w: Writer<'w, Reshape<'e, 'm>>,
    plan: &'p Plan,
    body: &'p Body,
    prepared: &'p Prepared,
    /// The source location of the loop's own test.
    location: Option<Md>,
    /// The blocks that go straight to the scalar loop, with what they bring.
    resumptions: Vec<(Block, State)>,
}

/// Puts the vector loops before the scalar loop, and returns their headers.
pub(crate) fn emit(
    editor: &mut Editor,
    body: &Body,
    plan: &Plan,
    prepared: &Prepared,
) -> SmallVec<[Block; 2]> {
    let location = editor.function().location(editor.function().terminator(body.latch));
    editor.reshape(Scope::Loop(body.id), |reshape| {
        let at = Position::Before(reshape.function().terminator(body.preheader));
        let w = Writer { edit: reshape, at, location };
        Emitter { w, plan, body, prepared, location, resumptions: Vec::new() }.run()
    })
}

impl Emitter<'_, '_, '_, '_> {
    fn run(&mut self) -> SmallVec<[Block; 2]> {
        let (plan, prepared, preheader) = (self.plan, self.prepared, self.body.preheader);
        let mut state = State::from_slice(&[self.w.int(self.w.ty(prepared.limit), 0)]);
        for carried in plan.carried.keys().map(|it| &plan.carried[it]) {
            state.push(carried.start.unwrap_or_else(|| self.w.poison(carried.ty, 1)));
        }
        let test = self.entry_test();
        let (mut block, resume) = (self.new_block(".vector"), self.new_block(".resume"));
        self.branch(preheader, test, block, resume);
        self.resumptions.push((preheader, state.clone()));
        let mut headers = SmallVec::new();
        for &width in &prepared.widths {
            let header;
            (header, block, state) = self.stage(block, &state, width, resume);
            headers.push(header);
        }
        self.leave(block, state, resume);
        self.resume(resume);
        headers
    }

    fn entry_test(&mut self) -> Value {
        let narrowest = self.prepared.widths[self.prepared.widths.len() - 1].iterations();
        let mut all = self.w.compare_with(IntPredicate::Uge, self.prepared.limit, narrowest.into());
        if let Some(test) = self.prepared.test {
            all = self.w.binary(BinaryOp::And, all, test);
        }
        for &(condition, outcome) in &self.plan.invariant_tests {
            let frozen = self.w.freeze(condition);
            let test = self.w.binary_with(BinaryOp::Xor, frozen, (!outcome).into());
            all = self.w.binary(BinaryOp::And, all, test);
        }
        all
    }

    /// Ends the last vector loop's join, which skips the scalar loop if nothing is left.
    fn leave(&mut self, block: Block, state: State, resume: Block) {
        self.enter(block);
        let (Some(exit), Some(trips)) = (&self.plan.direct_exit, self.prepared.trips) else {
            self.jump(block, resume);
            self.resumptions.push((block, state));
            return;
        };
        let (is_done, done) =
            (self.w.compare(Op::ICmp(IntPredicate::Eq), state[0], trips), self.new_block(".done"));
        self.branch(block, is_done, done, resume);
        self.enter(done);
        let inputs: Vec<(Inst, Value)> =
            exit.inputs.iter().map(|it| (it.0, self.live_out(it.1, &state))).collect();
        let target = self.w.edit.function().target(exit.edge);
        self.w.edit.terminate(done, Op::Jump, &[]);
        self.w.edit.add_edge(done, target, |_, phi| input_of(&inputs, phi));
        self.resumptions.push((block, state));
    }

    /// Starts the scalar loop where the vector loops have stopped.
    fn resume(&mut self, block: Block) {
        let (plan, header) = (self.plan, self.body.header);
        self.w.edit.move_block(block, Some(header));
        let ways = std::mem::take(&mut self.resumptions);
        let state = self.merge(block, &ways);
        let mut inputs: Vec<(Inst, Value)> = Vec::new();
        inputs
            .extend(plan.inductions.iter().map(|&(phi, line)| (phi, self.line_at(line, state[0]))));
        inputs.extend(
            plan.carried
                .keys()
                .filter_map(|id| Some((plan.carried[id].phi?, state[1 + id.index()]))),
        );
        self.w.edit.terminate(block, Op::Jump, &[]);
        self.w.edit.add_edge(block, header, |_, phi| input_of(&inputs, phi));
    }

    fn live_out(&mut self, value: LiveOut, state: &State) -> Value {
        match value {
            LiveOut::Invariant(value) => value,
            LiveOut::Carried(id) => state[1 + id.index()],
            LiveOut::Line(line) => {
                let last = self.w.binary_with(BinaryOp::Add, state[0], -1);
                self.line_at(line, last)
            }
        }
    }

    fn start_and_step(&self, line: LineId) -> [Value; 2] {
        self.prepared.lines[line].expect("the line has been set up")
    }

    /// A line on iteration zero.
    fn line_origin(&mut self, id: LineId) -> Value {
        let start = self.start_and_step(id)[0];
        self.plan.lines[id].base.map_or(start, |base| self.advance(base, start))
    }

    /// A line, `index` iterations after it was `origin`.
    fn line_from(&mut self, id: LineId, origin: Value, index: Value) -> Value {
        let step = self.start_and_step(id)[1];
        let index = self.w.resize(index, self.w.ty(step));
        let gained = self.w.binary(BinaryOp::Mul, index, step);
        self.advance(origin, gained)
    }

    fn line_at(&mut self, id: LineId, index: Value) -> Value {
        let origin = self.line_origin(id);
        self.line_from(id, origin, index)
    }

    fn advance(&mut self, from: Value, by: Value) -> Value {
        if self.w.ty(from).is_pointer() {
            self.w.offset(from, by)
        } else {
            self.w.binary(BinaryOp::Add, from, by)
        }
    }

    fn new_block(&mut self, suffix: &str) -> Block {
        self.w.edit.new_block(Some(self.body.header), self.body.header, suffix)
    }

    /// Goes on at the end of a block that has no terminator yet.
    fn enter(&mut self, block: Block) {
        (self.w.at, self.w.location) = (Position::End(block), self.location);
    }

    fn block(&self) -> Block {
        self.w.edit.function().block_at(self.w.at)
    }

    /// Ends `from` with a jump to a block that has no phis yet.
    fn jump(&mut self, from: Block, to: Block) {
        self.w.edit.terminate(from, Op::Jump, &[]);
        self.w.edit.add_edge(from, to, |_, _| unreachable!("phis come after the edges"));
    }

    /// Ends `from` with a branch to blocks that have no phis yet.
    fn branch(&mut self, from: Block, condition: Value, yes: Block, no: Block) {
        if let Some(outcome) = self.w.edit.function().as_int(condition).map(|it| it.is_one()) {
            return self.jump(from, if outcome { yes } else { no });
        }
        self.w.edit.terminate(from, Op::Branch, &[condition]);
        for to in [yes, no] {
            self.w.edit.add_edge(from, to, |_, _| unreachable!("phis come after the edges"));
        }
    }

    /// Enters a block whose edges are complete, and merges what they bring.
    fn merge(&mut self, block: Block, ways: &[(Block, State)]) -> State {
        self.enter(block);
        let function = self.w.edit.function();
        let is_entered =
            |from| from == self.body.preheader || !function.edges_into(from).is_empty();
        let is_taken = |way: &&(Block, State)| {
            is_entered(way.0) && function.predecessors(block).any(|it| it == way.0)
        };
        let taken: SmallVec<[&(Block, State); 4]> = ways.iter().filter(is_taken).collect();
        let first = &taken.first().copied().unwrap_or(&ways[0]).1;
        let mut merged = State::new();
        for (at, &value) in first.iter().enumerate() {
            let input = |from| taken.iter().find(|it| it.0 == from).map_or(value, |it| it.1[at]);
            merged.push(match taken.iter().all(|it| it.1[at] == value) {
                true => value,
                false => {
                    self.w.edit.insert_phi(block, self.w.ty(value), |edge| input(edge.from)).value()
                }
            });
        }
        merged
    }

    fn add_without_wrap(&mut self, index: Value, amount: u32) -> Value {
        let (ty, amount) = (self.w.ty(index), self.w.int(self.w.ty(index), amount.into()));
        self.w.op(Op::Binary(BinaryOp::Add), Flags::NUW, ty, &[index, amount])
    }

    fn index_type(&self) -> Type {
        self.w.ty(self.prepared.limit)
    }
}

fn input_of(inputs: &[(Inst, Value)], phi: Inst) -> Value {
    inputs.iter().find(|it| it.0 == phi).expect("every phi has been planned for").1
}
