//! `globalopt`: makes an internal variable constant if nothing can write it.
//!
//! That is so if each use of its address only loads, compares, takes an offset, or passes it to a
//! parameter that is `readonly` and keeps no copy.

use gyre_ir::hash::{Map, Set};
use gyre_ir::{
    Attribute, Constant, ConstantKind, Function, GlobalId, GlobalKind, Inst, Intrinsic, Module, Op,
    PackedFunction,
};
use gyre_pass::{Context, Definitions, ModulePass, Statistic};

const NAME: &str = "globalopt";
static MARKED: Statistic = Statistic { pass: NAME, description: "Variables made constant" };

/// The pass.
pub struct GlobalOpt;

impl ModulePass for GlobalOpt {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, module: &mut Module, definitions: &dyn Definitions, context: &mut Context) {
        let mut unwritten: Set<GlobalId> =
            module.global_ids().filter(|&id| is_candidate(module, id)).collect();
        let mut scratch = None;
        for id in module.global_ids() {
            match definitions.body(id) {
                _ if unwritten.is_empty() => return,
                Some(body) if names_any(module, body, &unwritten) => {
                    let function = scratch.get_or_insert_with(|| Function::new(module, id));
                    function.unpack(body);
                    remove_written(function, &mut unwritten);
                }
                Some(_) => {}
                None => definitions.visit_mentions(id, &mut |it| _ = unwritten.remove(&it)),
            }
        }
        drop(scratch);
        context.count(&MARKED, unwritten.len());
        for id in unwritten {
            if let GlobalKind::Variable(variable) = &mut module.global_mut(id).kind {
                variable.is_constant = true;
            }
        }
    }
}

/// A section that is named may have to be writable, and code outside may find what is in it.
fn is_candidate(module: &Module, id: GlobalId) -> bool {
    let global = module.global(id);
    matches!(global.kind, GlobalKind::Variable(it) if !it.is_constant && !it.is_externally_initialized)
        && global.is_definition
        && global.linkage.is_local()
        && global.placement.section.is_none()
        && global.thread_local.is_none()
}

fn names_any(module: &Module, body: &PackedFunction, globals: &Set<GlobalId>) -> bool {
    let header = module.global(body.id()).signature().into_iter().flat_map(|it| it.constants());
    let mut names_any = false;
    for constant in header.chain(body.constants()) {
        constant.visit_globals(&mut |id| {
            module.visit_through_tables(id, &mut |id| names_any |= globals.contains(&id));
        });
    }
    names_any
}

fn remove_written(body: &Function, unwritten: &mut Set<GlobalId>) {
    for constant in body.signature().constants() {
        constant.visit_globals(&mut |id| _ = unwritten.remove(&id));
    }
    let mut readers = Readers::default();
    for inst in body.blocks().flat_map(|block| body.insts(block)) {
        for (index, &operand) in body.operands(inst).iter().enumerate() {
            let Some(constant) = body.as_constant(operand) else { continue };
            constant.visit_globals(&mut |id| {
                if body.module().is_added_by_pass(id) {
                    body.module().visit_through_tables(id, &mut |held| _ = unwritten.remove(&held));
                } else if unwritten.contains(&id)
                    && !(is_offset_from(constant, id) && readers.only_reads(body, inst, index))
                {
                    unwritten.remove(&id);
                }
            });
        }
    }
}

fn is_offset_from(constant: &Constant, id: GlobalId) -> bool {
    match &constant.kind {
        ConstantKind::Expr(expr) if matches!(expr.op, Op::GetElementPtr(_)) => {
            expr.operands[1..].iter().all(|it| it.as_int().is_some())
                && is_offset_from(&expr.operands[0], id)
        }
        kind => *kind == ConstantKind::Global(id),
    }
}

/// Follows the pointers of one function, each of them once.
#[derive(Default)]
struct Readers {
    /// For each offset or choice of pointers that has been followed, whether it is only read through.
    is_only_read: Map<Inst, bool>,
    /// The users, with operand positions, that the current search has still to look at.
    pending: Vec<(Inst, usize)>,
    /// The pointers that the current search has followed.
    followed: Vec<Inst>,
}

impl Readers {
    /// Whether nothing is written through operand `index` of `inst`, or through a pointer that comes from it.
    fn only_reads(&mut self, body: &Function, inst: Inst, index: usize) -> bool {
        self.followed.clear();
        self.pending.push((inst, index));
        while let Some((inst, index)) = self.pending.pop() {
            let reads = match body.op(inst) {
                Op::Load(access) => access.is_simple(),
                Op::ICmp(_) => true,
                Op::GetElementPtr(_) | Op::Phi | Op::Select => self.follow(body, inst),
                _ => index > 0 && is_read_argument(body, inst, index - 1),
            };
            if !reads {
                self.pending.clear();
                self.is_only_read.extend(self.followed.iter().map(|&it| (it, false)));
                return false;
            }
        }
        true
    }

    /// Queues the uses of `pointer` if it is new. Returns whether it may still prove to be only read through.
    fn follow(&mut self, body: &Function, pointer: Inst) -> bool {
        *self.is_only_read.entry(pointer).or_insert_with(|| {
            let uses = body.uses(pointer.value());
            self.pending.extend(uses.map(|it| (body.user(it), body.operand_index(it))));
            self.followed.push(pointer);
            true
        })
    }
}

fn is_read_argument(body: &Function, inst: Inst, index: usize) -> bool {
    use Attribute::*;
    body.as_call(inst).filter(|call| index < call.arguments().len()).is_some_and(|call| {
        let is_source =
            index == 1 && matches!(call.intrinsic(), Some(Intrinsic::MemCpy | Intrinsic::MemMove));
        let is_read =
            is_source || [ReadOnly, ReadNone, ByVal].iter().any(|&it| call.argument_has(index, it));
        is_read && !call.captures(index).keeps_provenance()
    })
}
