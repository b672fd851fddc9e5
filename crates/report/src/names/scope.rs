//! The variables that the user could name at some line, and the values that they hold.
//!
//! After inlining, one value is many variables: an argument, a parameter of each callee, and the start
//! of a counter. Only those count that are in scope at the line, or at a call that it was inlined through.

use gyre_domtree::DomTree;
use gyre_fold::{strip_constant_offsets, strip_offsets};
use gyre_ir::hash::Set;
use gyre_ir::{
    ConstantKind, DebugKind, DebugPlace, Function, GlobalId, Inst, Md, MdKind, MdNode, MdOperand,
    Op, Value,
};
use gyre_loopinfo::LoopView;

use super::path::Path;
use super::symbol;
use crate::Position;
use crate::position::{field, frames, link};

/// How many records of one value are looked at.
const MOST_RECORDS: usize = 256;
/// How many instructions before a loop are searched for variables.
const MOST_INSTS: usize = 4096;
/// How many lexical blocks, offsets, loads or phis deep a search goes.
const DEEPEST: usize = 16;

#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub(crate) function: &'a Function<'a>,
    dominators: &'a DomTree,
    /// Innermost first.
    frames: Vec<Frame>,
    /// How many of those are the loop's own.
    own_frames: usize,
}

/// One inlined copy of a function, or the function itself.
#[derive(Clone)]
struct Frame {
    call: Option<Md>,
    line: u32,
    /// The lexical blocks around the line.
    blocks: Vec<Md>,
}

/// A variable in scope, or a field of one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variable {
    /// The position of its frame.
    distance: usize,
    node: Md,
    /// Where the field starts, in bits.
    offset: u64,
}

/// What a debug record says that a value is to its variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Content,
    Address,
    Other,
}

/// The content of a variable when a loop is entered.
pub(crate) struct Held {
    pub(crate) value: Value,
    pub(crate) name: String,
    /// Whether the loop goes on to assign it.
    pub(crate) changes: bool,
}

impl<'a> Scope<'a> {
    /// The scope of a loop that was written at `location`.
    pub(crate) fn new(
        function: &'a Function<'a>,
        dominators: &'a DomTree,
        location: Option<Md>,
    ) -> Self {
        let scope = Self { function, dominators, frames: Vec::new(), own_frames: 0 }.with(location);
        Self { own_frames: scope.frames.len(), ..scope }
    }

    /// Adds, as a second choice, the scope of a line in the loop.
    pub(super) fn with(&self, location: Option<Md>) -> Self {
        let (function, mut scope) = (self.function, self.clone());
        let mut locations = location.map(|it| frames(function, it)).unwrap_or_default();
        let is_users = |&it: &Md| Position::of(function, it).is_some_and(|it| !it.is_in_library());
        if locations.iter().any(is_users) {
            locations.retain(is_users);
        }
        for location in locations.into_iter().filter_map(|it| function.debug_location(it)) {
            let around = |&block: &Md| link(function, block, "scope");
            let blocks = std::iter::successors(Some(location.scope), around).take(4 * DEEPEST);
            scope.frames.push(Frame {
                call: location.inlined_at,
                line: location.line,
                blocks: blocks.collect(),
            });
        }
        scope
    }

    /// Whether the loop has a place in some source file.
    pub(crate) fn has_source(&self) -> bool {
        self.own_frames > 0
    }

    /// The variables that have a value on entry to a loop: those of the innermost function first, and
    /// then the oldest.
    pub(crate) fn on_entry(&self, view: LoopView) -> Vec<Held> {
        let function = self.function;
        let in_loop = view.blocks().flat_map(|it| function.insts_and_records(it));
        let assigned: Set<_> = (in_loop.filter_map(|it| Some((self.variable(it)?.0, it))))
            .filter(|it| function.operands(it.1).iter().any(|&it| !view.is_invariant(it)))
            .map(|it| it.0)
            .collect();
        let backwards = |block| Vec::from_iter(function.insts_and_records(block)).into_iter().rev();
        let before = self.dominators.ancestors(view.header()).skip(1).flat_map(backwards);
        let (mut seen, mut found) = (Set::default(), Vec::new());
        for record in before.take(MOST_INSTS) {
            if let Some((variable, role)) = self.variable(record)
                && seen.insert(variable)
                && role == Role::Content
                && let Some(path) = self.path(variable).filter(|it| it.is_exact)
            {
                let (value, changes) = (function.operands(record)[0], assigned.contains(&variable));
                found.push((self.rank(variable, value), Held { value, name: path.text, changes }));
            }
        }
        found.reverse();
        found.sort_by_key(|it| it.0);
        found.into_iter().map(|it| it.1).collect()
    }

    /// The global or field that `value` was loaded from, such as `m->width`.
    pub(crate) fn source_of(&self, value: Value) -> Option<String> {
        self.loaded(value, DEEPEST).filter(|it| it.is_exact).map(|it| it.text)
    }

    /// The user's word for a value, which may be one that a loop carries.
    pub(crate) fn name_of_value(&self, value: Value) -> Option<String> {
        let path = self.content(value, DEEPEST).or_else(|| self.carried(value));
        path.map(|it| it.text).filter(|it| !it.is_empty())
    }

    /// The user's word for a callee, or for what an address points into.
    pub(super) fn name_of_object(&self, address: Value) -> Option<String> {
        let global = || self.global_at(root(self.function, address)).map(|it| it.0);
        (self.object(address, DEEPEST).map(|it| it.text).filter(|it| !it.is_empty()))
            .or_else(|| Some(symbol(self.function, global()?).brief()))
    }

    fn object(&self, address: Value, depth: usize) -> Option<Path> {
        let (function, depth) = (self.function, depth.checked_sub(1)?);
        let whole = |base| self.variable_at(base).or_else(|| self.content(base, depth));
        bases(function, address).find_map(whole).or_else(|| {
            let phi = function.as_inst(root(function, address))?;
            let start = self.phi_inputs(phi).find(|it| !it.1)?.0;
            self.carried(phi.value()).or_else(|| self.object(start, depth))
        })
    }

    /// A phi that has no variable of its own: the one that the loop assigns its next value to, or else
    /// the memory that it stands for.
    fn carried(&self, value: Value) -> Option<Path> {
        let phi = self.function.as_inst(value)?;
        let next = self.phi_inputs(phi).filter(|it| it.1);
        let assigned = next.filter_map(|it| self.holder(it.0, Role::Content));
        let assigned =
            assigned.filter(|it| it.distance < self.own_frames).find_map(|it| self.path(it));
        assigned.or_else(|| self.promoted(phi))
    }

    /// The memory that a phi starts from, if that is a global or the next value is stored there.
    fn promoted(&self, phi: Inst) -> Option<Path> {
        let function = self.function;
        let input = |is_next| self.phi_inputs(phi).find(|it| it.1 == is_next).map(|it| it.0);
        let (start, next) = (input(false)?, input(true)?);
        let loaded =
            function.as_op(start).filter(|it| matches!(it.0, Op::Load(_))).map(|it| it.1[0]);
        let users = |value| function.users(value).take(DEEPEST);
        let after = users(next).filter(|&it| function.op(it) == Op::Phi && it != phi);
        let stores = users(next).chain(after.flat_map(|it| users(it.value())));
        let stored = stores
            .filter(|&it| matches!(function.op(it), Op::Store(_)))
            .map(|it| function.operands(it)[1]);
        let address = (stored.chain(loaded.filter(|&it| self.global_at(it).is_some())))
            .find(|&it| Some(it) == loaded || self.global_at(it).is_some())?;
        self.at_address(address, DEEPEST).or_else(|| self.object(address, DEEPEST))
    }

    /// The inputs of a phi, each with whether it comes by a back edge.
    fn phi_inputs(&self, phi: Inst) -> impl Iterator<Item = (Value, bool)> {
        let (function, block) = (self.function, self.function.block_of(phi));
        let edges = if function.op(phi) == Op::Phi { function.edges_into(block) } else { &[] };
        let input = move |&edge: &gyre_ir::Edge| {
            (function.phi_input(phi, edge), self.dominators.dominates(block, edge.from))
        };
        edges.iter().take(DEEPEST).map(input)
    }

    /// The variable that holds `value`, or else what it was loaded from.
    fn content(&self, value: Value, depth: usize) -> Option<Path> {
        let variable = self.holder(value, Role::Content).and_then(|it| self.path(it));
        variable.or_else(|| self.loaded(value, depth))
    }

    fn loaded(&self, value: Value, depth: usize) -> Option<Path> {
        let (Op::Load(_), &[address]) = self.function.as_op(value)? else { return None };
        self.at_address(address, depth)
    }

    /// The scalar at a constant offset from a variable, or from where one points.
    fn at_address(&self, address: Value, depth: usize) -> Option<Path> {
        let (function, depth) = (self.function, depth.checked_sub(1)?);
        let pointer = strip_offsets(function, address)?;
        let outer = self.global_at(pointer.base).map_or(0, |it| it.1);
        let bits = pointer.offset.to_u64()?.checked_add(outer)?.checked_mul(8)?;
        match self.variable_at(pointer.base) {
            Some(variable) => Some(variable.part(function, bits)),
            None => Some(self.content(pointer.base, depth)?.pointee(function, bits)),
        }
    }

    /// The variable in memory that an address points to.
    fn variable_at(&self, address: Value) -> Option<Path> {
        let function = self.function;
        let node = match self.global_at(address) {
            Some((id, _)) => {
                link(function, function.module().global(id).attachment(MdKind::Dbg)?, "var")?
            }
            None => self.holder(address, Role::Address)?.node,
        };
        Path::of_variable(function, node)
    }

    /// The global that a constant points into, and how many bytes far.
    fn global_at(&self, address: Value) -> Option<(GlobalId, u64)> {
        let pointer =
            strip_constant_offsets(self.function.module(), self.function.as_constant(address)?)?;
        let ConstantKind::Global(id) = pointer.base.kind else { return None };
        Some((id, pointer.offset.to_u64()?))
    }

    /// The nearest and then the oldest variable to which `value` is `role`.
    fn holder(&self, value: Value, role: Role) -> Option<Variable> {
        let function = self.function;
        if function.as_constant(value).is_some() {
            return None;
        }
        let holders = function.debug_uses(value).take(MOST_RECORDS).filter_map(|site| {
            let (variable, first) = self.variable(function.user(site))?;
            // The last operand of an assignment is the variable's address.
            let is_first = function.operand_index(site) == 0;
            let own = if is_first || first == Role::Other { first } else { Role::Address };
            let is_start = role == Role::Content || variable.offset == 0;
            (own == role && is_start).then(|| (variable, function.user(site)))
        });
        holders.min_by_key(|it| (self.rank(it.0, value), it.1)).map(|it| it.0)
    }

    /// The least is the best name for `value`. rustc lets `let mut x = parameter` share the parameter's
    /// storage, so that both seem to change.
    fn rank(&self, variable: Variable, value: Value) -> (usize, bool) {
        let is_phi = matches!(self.function.as_op(value), Some((Op::Phi, _)));
        (variable.distance, is_phi && field(self.function, variable.node, "arg").is_some())
    }

    /// The variable of a debug record if that is in scope, and what the first operand is to it.
    fn variable(&self, inst: Inst) -> Option<(Variable, Role)> {
        let function = self.function;
        let Op::Debug(record) = function.op(inst) else { return None };
        let (record, location) = (function.record(record), function.location(inst)?);
        let call = function.debug_location(location)?.inlined_at;
        self.frames.iter().find(|it| it.call == call)?;
        let block = link(function, record.subject, "scope")?;
        let line = field(function, record.subject, "line").and_then(|it| it.parse().ok());
        let sees =
            |it: &Frame| it.call == call && it.blocks.contains(&block) && line <= Some(it.line);
        let distance = self.frames.iter().position(sees)?;
        let (place, expression) = record.place?;
        let words = operations(function, expression);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (words, offset) = match &words[..] {
            [rest @ .., "DW_OP_LLVM_fragment", offset, _] => (rest, offset.parse().ok()?),
            words => (words, 0),
        };
        let role = match (place, record.kind, words) {
            (DebugPlace::Operand, DebugKind::Declare, []) => Role::Address,
            (DebugPlace::Operand, DebugKind::Value, ["DW_OP_deref"]) => Role::Address,
            (DebugPlace::Operand, _, []) => Role::Content,
            _ => Role::Other,
        };
        Some((Variable { distance, node: record.subject, offset }, role))
    }

    /// `None` for the variables that a front end makes for its `for` loops.
    fn path(&self, variable: Variable) -> Option<Path> {
        let name = field(self.function, variable.node, "name")?;
        let path =
            Path::of_variable(self.function, variable.node)?.part(self.function, variable.offset);
        let is_rust_iterator = name == "iter" && !path.is_exact;
        (!name.starts_with("__") && !is_rust_iterator).then_some(path)
    }
}

/// The words of a `DIExpression`.
fn operations(function: &Function, expression: Md) -> Vec<String> {
    let word = |it: &(_, MdOperand)| match &it.1 {
        MdOperand::Literal(text) => text.to_string(),
        _ => String::new(),
    };
    match function.node(expression).as_deref() {
        Some(MdNode::Specialized { fields, .. }) => fields.iter().map(word).collect(),
        _ => vec![String::new()],
    }
}

/// The pointer that an address is an offset from.
pub(super) fn root(function: &Function, address: Value) -> Value {
    bases(function, address).last().unwrap_or(address)
}

/// An address, and each that it is an offset from.
fn bases(function: &Function, address: Value) -> impl Iterator<Item = Value> {
    let base = |&value: &Value| match function.as_op(value)? {
        (Op::GetElementPtr(_), operands) => Some(operands[0]),
        _ => None,
    };
    std::iter::successors(Some(address), base).take(DEEPEST)
}
