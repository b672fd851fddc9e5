//! The one expander: turns expressions of scalar evolution into instructions.
//!
//! An [`Expander`] only plans. It gives a [`Recipe`] or refuses, and [`Editor::expand`] carries the
//! recipe out. What it makes is safe to run anywhere:
//!
//! - It has no flags, and a divisor that is not a constant is frozen and clamped to one.
//! - It is poison only where the value that it replaces was. A value goes into it unfrozen, or is
//!   reused for a part of it, only if that is sure. One that may be `undef` is used at most once.
//! - A frozen value has lost what was known of it, so one that a count needs facts about is refused.
//!
//! [`Editor::expand`]: crate::Editor::expand

mod emit;
mod plan;
mod poison;

use gyre_fold::is_never_undef;
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Inst, Int, Intrinsic, Op, Position, Type, Value};
use gyre_loopinfo::Loop;
use gyre_scev::{Expr, Node, Scev};
use smallvec::SmallVec;

pub use poison::poison_sources;

/// How many branches above the insertion point vouch for their conditions.
const NEAREST_BRANCHES: usize = 8;

/// Why an expression is not turned into instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unexpandable {
    /// It would cost more than the budget.
    #[error("it would take more than {0} instructions")]
    TooCostly(u32),
    /// A value or counter in it does not exist at the insertion point.
    #[error("it needs a value that is not available there")]
    Unavailable,
    /// It needs the address of a pointer that has no stable one.
    #[error("it needs the address of a non-integral pointer")]
    NonIntegral,
    /// It is right only within the range of a value, which freezing that value would lose.
    #[error("it needs a step or bound that may be poison")]
    MayBePoison,
}

impl Unexpandable {
    /// The reason, for a pass whose budget is `-scev-cheap-expansion-budget`. Most have fixed ones.
    pub fn naming_flag(self) -> String {
        match self {
            Self::TooCostly(budget) => {
                format!("it would cost more than -scev-cheap-expansion-budget={budget}")
            }
            _ => self.to_string(),
        }
    }
}

/// Something that a recipe has or makes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part(PartOrigin);

#[derive(Clone, Debug, PartialEq, Eq)]
enum PartOrigin {
    Existing(Value),
    Constant(Int),
    RecipeStep(usize),
}

impl From<Value> for Part {
    fn from(value: Value) -> Self {
        Self(PartOrigin::Existing(value))
    }
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Op(Op),
    Call(Intrinsic),
    /// The same operation and flags as this instruction.
    Copy(Inst),
    /// A new phi of this loop. Operands: start, step.
    InductionVariable(Loop),
}

#[derive(Clone, Debug)]
struct RecipeStep {
    action: Action,
    ty: Type,
    operands: SmallVec<[Part; 2]>,
    /// It goes before this instruction, or into a preheader above if it is invariant there.
    before: Inst,
}

/// Instructions to insert. It stays good until something that it mentions is erased.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    steps: Vec<RecipeStep>,
    cost: u32,
}

impl Recipe {
    /// Roughly how many simple instructions it adds.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// Whether every part of it is a constant or exists already.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}

/// Plans a [`Recipe`].
pub struct Expander<'s, 'a> {
    /// The analysis that it works from.
    pub scev: &'s mut Scev<'a>,
    before: Inst,
    budget: u32,
    recipe: Recipe,
    /// Conditions that have been branched on, and are not in `branched` yet.
    conditions: SmallVec<[Value; 12]>,
    /// Values that are not poison, since they have been branched on.
    branched: Set<Value>,
    /// Values that are poison only if the value being replaced is.
    inherited: Set<Value>,
    /// Whether the part being planned may be `undef`: it is used once, and uses no such value twice.
    allows_undef: bool,
    made: Map<(Expr, Inst), Part>,
}

impl<'s, 'a> Expander<'s, 'a> {
    /// Plans for instructions at `position`, which is not among a block's phis or at its end.
    pub fn new(scev: &'s mut Scev<'a>, position: Position, budget: u32) -> Self {
        let function = scev.function;
        let before = match position {
            Position::Before(inst) => Some(inst),
            Position::After(inst) => function.next_inst(inst),
            Position::Start(block) => function.first_inst(block),
            Position::End(_) => None,
        };
        let before = before.expect("nothing may follow a terminator");
        let (recipe, conditions, branched, inherited, allows_undef, made) = Default::default();
        let mut expander = Self {
            scev,
            before,
            budget,
            recipe,
            conditions,
            branched,
            inherited,
            allows_undef,
            made,
        };
        let above = expander.scev.dominators.ancestors(function.block_of(before)).skip(1);
        for block in above.take(NEAREST_BRANCHES) {
            expander.rely_on(function.terminator(block));
        }
        expander.conditions.reverse();
        expander
    }

    /// Notes that the results will be used only after `terminator` has run.
    pub fn rely_on(&mut self, terminator: Inst) {
        if matches!(self.scev.function.op(terminator), Op::Branch | Op::Switch) {
            self.conditions.push(self.scev.function.operands(terminator)[0]);
        }
    }

    /// Whether a branch that has run shows that `value` is not poison. The nearest are tried first.
    ///
    /// It may still be `undef`, as `n` may be after a branch on `true | n > 0`.
    fn is_branched_on(&mut self, value: Value) -> bool {
        while !self.branched.contains(&value) {
            let Some(condition) = self.conditions.pop() else { return false };
            self.branched.reserve(16);
            poison_sources(self.scev, condition, &mut self.branched);
        }
        true
    }

    /// Plans an integer that is never `undef` or poison, once the branches relied on have run.
    pub fn integer(&mut self, expr: Expr) -> Result<Part, Unexpandable> {
        self.begin_part(None, false);
        self.part(expr)
    }

    /// Plans the limit for one exit's new test. It may be `undef` as far as the old test's operands were.
    pub fn limit(&mut self, expr: Expr) -> Result<Part, Unexpandable> {
        let allows_undef = !self.repeats_undef(expr);
        self.begin_part(None, allows_undef);
        self.part(expr)
    }

    /// Plans a replacement for `original`, whose value in loop `id` is `expr` where it is replaced.
    pub fn replacement(
        &mut self,
        original: Value,
        expr: Expr,
        id: Loop,
    ) -> Result<Part, Unexpandable> {
        let may_inherit = self.scev.as_constant(expr).is_none() && !self.repeats_undef(expr);
        self.begin_part(may_inherit.then_some(original), may_inherit);
        if !self.scev.function.ty(original).is_pointer() {
            return self.part(expr);
        }
        let base = self.scev.pointer_base(original, id).filter(|&base| self.is_available(base));
        let base = base.ok_or(Unexpandable::Unavailable)?;
        let block = self.scev.loops.header(id);
        let address = self.scev.expr_in(base, block).ok_or(Unexpandable::Unavailable)?;
        let offset = self.scev.sub(expr, address);
        if self.scev.is_zero(offset) {
            return Ok(base.into());
        }
        let operands = [base.into(), self.part(offset)?];
        self.step(
            Action::Op(Op::GetElementPtr(Type::I8)),
            self.scev.function.ty(original),
            &operands,
            1,
        )
    }

    /// Plans a copy of an instruction that has no effects at all, on other operands.
    pub fn copy(&mut self, inst: Inst, operands: &[Part]) -> Result<Part, Unexpandable> {
        debug_assert!(self.scev.function.effects(inst).is_empty());
        self.step(Action::Copy(inst), self.scev.function.ty(inst.value()), operands, 1)
    }

    /// Plans an operation that has no effects at all.
    pub fn operation(&mut self, op: Op, ty: Type, operands: &[Part]) -> Result<Part, Unexpandable> {
        self.step(Action::Op(op), ty, operands, 1)
    }

    /// The plan.
    pub fn finish(self) -> Recipe {
        self.recipe
    }

    /// Whether `expr` mentions twice a value that may be `undef`, which could then differ from itself.
    fn repeats_undef(&mut self, expr: Expr) -> bool {
        let mut leaves = SmallVec::<[Value; 8]>::new();
        self.scev.any_node(expr, &mut |node| {
            if let Node::Unknown(value) = *node {
                leaves.push(value);
            }
            false
        });
        let mut repeated = leaves.iter().enumerate().filter(|(at, it)| leaves[..*at].contains(it));
        repeated.any(|(_, &it)| !is_never_undef(self.scev.function, it))
    }

    /// Starts on a result that may be poison wherever `original` is.
    fn begin_part(&mut self, original: Option<Value>, allows_undef: bool) {
        if original.is_some() || !self.inherited.is_empty() || self.allows_undef {
            self.inherited.clear();
            self.made.clear();
        }
        self.allows_undef = allows_undef;
        if let Some(original) = original {
            poison_sources(self.scev, original, &mut self.inherited);
        }
    }

    fn step(
        &mut self,
        action: Action,
        ty: Type,
        operands: &[Part],
        cost: u32,
    ) -> Result<Part, Unexpandable> {
        self.recipe.cost += cost;
        self.recipe.steps.push(RecipeStep {
            action,
            ty,
            operands: operands.into(),
            before: self.before,
        });
        let part = Part(PartOrigin::RecipeStep(self.recipe.steps.len() - 1));
        (self.recipe.cost <= self.budget)
            .then_some(part)
            .ok_or(Unexpandable::TooCostly(self.budget))
    }
}
