//! Appends instructions, loops and guards to new blocks.

use gyre_edit::{Edit, Reshape};
use gyre_ir::{
    BinaryOp, Block, Constant, Flags, Function, Inst, Int, IntPredicate, Md, Op, Position, Type,
    Value,
};
use gyre_loop_vectorize::Writer;

pub(crate) struct Cursor<'a, 'e, 'm> {
    pub(super) reshape: &'a mut Reshape<'e, 'm>,
    /// The block that is being filled.
    pub(crate) block: Block,
    /// The header of the original, before which new blocks are printed.
    header: Block,
    /// The source location of what is added.
    pub(super) location: Option<Md>,
}

impl<'a, 'e, 'm> Cursor<'a, 'e, 'm> {
    pub(super) fn new(reshape: &'a mut Reshape<'e, 'm>, block: Block, header: Block) -> Self {
        let location = reshape.function().location(reshape.function().terminator(header));
        Self { reshape, block, header, location }
    }

    /// Has new blocks printed before `block`.
    pub(super) fn print_before(&mut self, block: Block) {
        self.header = block;
    }

    pub(super) fn function(&self) -> &Function<'m> {
        self.reshape.function()
    }

    /// The end of the block, before any terminator.
    pub(super) fn position(&self) -> Position {
        let last = self
            .function()
            .last_inst(self.block)
            .filter(|&it| self.function().op(it).is_terminator());
        last.map_or(Position::End(self.block), Position::Before)
    }

    pub(super) fn new_block(&mut self, like: Block) -> Block {
        self.reshape.new_block(Some(self.header), like, ".new")
    }

    /// Goes on in `block`, which is printed after those filled so far.
    pub(super) fn enter(&mut self, block: Block) {
        self.reshape.move_block(block, Some(self.header));
        self.block = block;
    }

    pub(super) fn empty_phi(&mut self, block: Block, ty: Type) -> Value {
        self.reshape.insert_phi(block, ty, |_| unreachable!("the block has no edges yet")).value()
    }

    pub(super) fn terminate(&mut self, op: Op, operands: &[Value]) {
        let terminator = self.reshape.terminate(self.block, op, operands);
        self.reshape.set_location(terminator, self.location);
    }

    /// Gives the block its next successor, with an input for each phi there.
    pub(super) fn connect(&mut self, to: Block, inputs: &[Value]) {
        let mut inputs = inputs.iter().copied();
        self.reshape.add_edge(self.block, to, |_, _| inputs.next().expect("one for each phi"));
    }

    pub(super) fn writer(&mut self) -> Writer<'_, Reshape<'e, 'm>> {
        Writer { at: self.position(), location: self.location, edit: self.reshape }
    }

    pub(super) fn add(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
        self.writer().inst(op, flags, ty, operands).value()
    }

    pub(crate) fn index(&mut self, number: u64) -> Value {
        self.reshape.constant(Constant::int(Int::new(64, number)))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.writer().binary(op, left, right)
    }

    fn is_below(&mut self, left: Value, right: Value) -> Value {
        self.add(Op::ICmp(IntPredicate::Slt), Flags::empty(), Type::I1, &[left, right])
    }

    pub(super) fn lesser(&mut self, left: Value, right: Value) -> Value {
        let is_left = self.is_below(left, right);
        self.add(Op::Select, Flags::empty(), Type::I64, &[is_left, left, right])
    }

    /// An integer or a pointer, after so many steps. `steps` has 64 bits.
    pub(super) fn advance(&mut self, start: Value, step: Value, steps: Value) -> Value {
        let mut writer = self.writer();
        let steps = writer.resize(steps, writer.ty(step));
        let distance = writer.binary(BinaryOp::Mul, steps, step);
        match writer.ty(start).is_pointer() {
            true => writer.offset(start, distance),
            false => writer.binary(BinaryOp::Add, start, distance),
        }
    }

    /// Ends the block with a jump to a new one, which has a phi that is `start` at first.
    pub(super) fn open_loop(&mut self, start: Value) -> Inst {
        let header = self.new_block(self.header);
        self.terminate(Op::Jump, &[]);
        self.connect(header, &[]);
        self.block = header;
        self.reshape.insert_phi(header, Type::I64, |_| start)
    }

    /// Goes round again while `counter + step` is below `end`. Returns that sum.
    pub(super) fn close_loop(&mut self, counter: Inst, step: Value, end: Value) -> Value {
        let next = self.add(
            Op::Binary(BinaryOp::Add),
            Flags::NUW | Flags::NSW,
            Type::I64,
            &[counter.value(), step],
        );
        let (goes_on, after) = (self.is_below(next, end), self.new_block(self.header));
        self.terminate(Op::Branch, &[goes_on]);
        self.connect(self.function().block_of(counter), &[next]);
        self.connect(after, &[]);
        self.block = after;
        next
    }

    /// Begins code that runs only if `left` is below `right`. Returns the block that tests that.
    pub(super) fn open_guard(&mut self, left: Value, right: Value) -> Block {
        let (guard, holds, inside) =
            (self.block, self.is_below(left, right), self.new_block(self.header));
        self.terminate(Op::Branch, &[holds]);
        self.connect(inside, &[]);
        self.block = inside;
        guard
    }

    /// Ends guarded code. Returns `taken` if it ran, and else `skipped`.
    pub(super) fn close_guard(&mut self, guard: Block, skipped: Value, taken: Value) -> Value {
        let join = self.new_block(self.header);
        let result = self.empty_phi(join, Type::I64);
        self.terminate(Op::Jump, &[]);
        self.connect(join, &[taken]);
        self.block = guard;
        self.connect(join, &[skipped]);
        self.block = join;
        result
    }
}
