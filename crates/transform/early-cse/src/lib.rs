//! `early-cse`: removes repeated pure instructions and loads, and forwards stores.
//!
//! ```text
//!   store x, p                 store x, p
//!   a = load p          =>     b = x + 1
//!   b = a + 1                  use b, b
//!   c = x + 1
//!   use b, c
//! ```
//!
//! Blocks are visited in a preorder of the dominator tree, so whatever stops dominating the present
//! block never will again, and can be forgotten when it is next met.

mod writes;

use gyre_alias::{Aliases, Location};
use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::hash::Map;
use gyre_ir::{Attribute, Block, Effects, Function, Inst, MdKind, Op, Type, Value};
use gyre_pass::{Context, Counter, FunctionPass};
use smallvec::SmallVec;

use writes::{Moment, Writes};

const NAME: &str = "early-cse";
static REMOVED: Counter = Counter { pass: NAME, description: "Instructions removed" };

/// Metadata that says nothing of an instruction's result, and so may stay when that gets more users.
const HARMLESS: [MdKind; 6] = {
    use MdKind::*;
    [Tbaa, AliasScope, NoAlias, InvariantLoad, AccessGroup, AssignId]
};

/// The pass.
pub struct EarlyCse;

impl FunctionPass for EarlyCse {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let blocks: Vec<Block> = editor.dominators().preorder(editor.function().entry()).collect();
        let (mut walk, mut insts) = (Walk::default(), Vec::new());
        let values = editor.function().value_capacity();
        walk.computed.reserve(values / 4);
        walk.accessed.reserve(values / 8);
        for block in blocks {
            walk.writes.enter(editor, block);
            insts.extend(editor.function().insts(block));
            let removed = insts.drain(..).filter(|&inst| walk.visit(editor, inst)).count();
            context.count(&REMOVED, removed);
        }
    }
}

/// What instructions with the same result have in common.
#[derive(PartialEq, Eq, Hash)]
struct Computation(Op, Type, SmallVec<[Value; 3]>);

/// A pointer, an offset from it, and the type there.
#[derive(PartialEq, Eq, Hash)]
struct Place(Value, i32, Type);

#[derive(Default)]
struct Walk {
    aliases: Aliases,
    writes: Writes,
    computed: Map<Computation, Inst>,
    /// The loads and stores of each place, the latest last.
    accessed: Map<Place, SmallVec<[(Inst, Moment); 1]>>,
}

impl Walk {
    /// Returns whether `inst` was removed.
    fn visit(&mut self, editor: &mut Editor, inst: Inst) -> bool {
        let function = editor.function();
        let effects = function.effects(inst);
        if effects.contains(Effects::WRITE) {
            self.writes.add(inst);
        } else if function.is_unused(inst.value()) && function.is_removable(inst) {
            editor.erase(inst);
            return true;
        } else if let Some(simplified) =
            Simplifier::new(function, Some(editor.dominators())).inst(inst)
        {
            let value = editor.materialize(simplified);
            editor.replace(inst, value);
            return true;
        }
        let function = editor.function();
        let earlier = match function.op(inst) {
            Op::Load(access) | Op::Store(access) if access.is_simple() => {
                self.earlier_access(editor, inst)
            }
            _ if (effects - Effects::TRAP).is_empty() => self.earlier_computation(editor, inst),
            _ => None,
        };
        earlier.inspect(|&earlier| replace(editor, inst, earlier)).is_some()
    }

    fn earlier_computation(&mut self, editor: &Editor, inst: Inst) -> Option<Inst> {
        let known = self.computed.entry(computation(editor.function(), inst)?).or_insert(inst);
        if !dominates(editor, *known, inst) {
            *known = inst;
        }
        Some(*known).filter(|&known| known != inst)
    }

    /// The load or store that has the value of this load. Otherwise, remembers this access.
    fn earlier_access(&mut self, editor: &Editor, inst: Inst) -> Option<Inst> {
        let function = editor.function();
        let location = Location::of(function, inst)?;
        let key = Place(location.base, location.offset, function.ty(content(function, inst)));
        let known = self.accessed.entry(key).or_default();
        while known.last().is_some_and(|it| !dominates(editor, it.0, inst)) {
            known.pop();
        }
        if let (Op::Load(_), Some(&(earlier, moment))) = (function.op(inst), known.last())
            && self.writes.spare(editor, &mut self.aliases, location, moment)
        {
            return Some(earlier);
        }
        known.push((inst, self.writes.now()));
        None
    }
}

fn dominates(editor: &Editor, earlier: Inst, later: Inst) -> bool {
    let function = editor.function();
    editor.dominators().dominates(function.block_of(earlier), function.block_of(later))
}

/// What a store writes, or the result of anything else.
fn content(function: &Function, inst: Inst) -> Value {
    if matches!(function.op(inst), Op::Store(_)) {
        function.operands(inst)[0]
    } else {
        inst.value()
    }
}

fn computation(function: &Function, inst: Inst) -> Option<Computation> {
    let (mut op, ty) = (function.op(inst), function.ty(inst.value()));
    let is_unique = match op {
        Op::Phi | Op::Alloca { .. } => true,
        // A coroutine may go on in another thread, where a pure call can give something else.
        Op::Call(_) => {
            function.has(Attribute::PresplitCoroutine) || function.has(Attribute::StrictFp)
        }
        _ => !function.is_removable(inst),
    };
    (!is_unique && ty != Type::VOID && ty != Type::TOKEN).then_some(())?;
    let mut operands = SmallVec::from_slice(function.operands(inst));
    match op {
        Op::Binary(op) if op.is_commutative() => operands.sort_unstable(),
        Op::ICmp(predicate) if operands[0] > operands[1] => {
            operands.swap(0, 1);
            op = Op::ICmp(predicate.swapped());
        }
        _ => {}
    }
    Some(Computation(op, ty, operands))
}

/// Replaces `later`, and keeps only those promises of `earlier` that both made.
fn replace(editor: &mut Editor, later: Inst, earlier: Inst) {
    let function = editor.function();
    let (value, flags) =
        (content(function, earlier), function.flags(earlier) & function.flags(later));
    // With `!noundef`, a broken promise was undefined behaviour already.
    if function.attachment(earlier, MdKind::NoUndef).is_none() {
        let kinds = function.attachments(earlier).iter().map(|it| it.kind);
        let is_lost = |&kind: &MdKind| {
            !HARMLESS.contains(&kind)
                && function.attachment(earlier, kind) != function.attachment(later, kind)
        };
        let lost: SmallVec<[MdKind; 2]> = kinds.filter(is_lost).collect();
        lost.into_iter().for_each(|kind| editor.set_attachment(earlier, kind, None));
    }
    editor.set_flags(earlier, flags);
    editor.replace(later, value);
}
