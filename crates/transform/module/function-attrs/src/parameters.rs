//! The attributes of pointer parameters: `captures`, `readnone`, `readonly` and `writeonly`.

use gyre_ir::hash::Set;
use gyre_ir::{
    Attribute, AttributeArgument, Call, Captured, Captures, ConstantKind, Function, Inst, ModRef,
    Op, Signature, Use, Value,
};
use smallvec::SmallVec;

use crate::is_self_call;

/// How many uses all parameters together may follow, for each parameter and instruction.
const STEPS_EACH: usize = 16;

pub(crate) fn infer(function: &Function, signature: &mut Signature) {
    use Attribute::*;
    let mut steps = STEPS_EACH * (function.insts_made() + function.arguments().len());
    for (index, parameter) in function.arguments().enumerate() {
        let old = function.argument_attributes(index);
        if !function.ty(parameter).is_pointer()
            || [InAlloca, Preallocated, SwiftError].iter().any(|&it| old.has(it))
        {
            continue;
        }
        let Uses { captures, access, .. } = Uses::of(function, parameter, index, &mut steps);
        // A copy may be accessed where the walk cannot see it, even if it does not outlive the call.
        let has_copy = captures.other.intersects(Captured::PROVENANCE);
        let captures = captures.intersection(old.captures);
        let word = match access {
            _ if has_copy => None,
            _ if [ReadNone, ReadOnly, WriteOnly].iter().any(|&it| old.has(it)) => None,
            ModRef::READ => Some(ReadOnly),
            ModRef::WRITE => Some(WriteOnly),
            _ => access.is_empty().then_some(ReadNone),
        };
        if captures == old.captures && word.is_none() {
            continue;
        }
        let new = function.module().change_attributes(signature.param(index), |set| {
            if captures != old.captures {
                set.set(Captures, AttributeArgument::Captures(captures));
            }
            if let Some(word) = word {
                set.add(word);
                set.retain(|it| word == WriteOnly || !matches!(it, Writable | Initializes));
            }
        });
        signature.set_param(index, new);
    }
}

/// What a function does with one parameter, and with the pointers that come from it.
struct Uses<'f> {
    function: &'f Function<'f>,
    index: usize,
    captures: Captures,
    access: ModRef,
    pending: SmallVec<[Value; 8]>,
    seen: Set<Inst>,
}

impl<'f> Uses<'f> {
    /// Each use takes one of `steps`. Once they run out, the function may do anything.
    fn of(function: &'f Function<'f>, parameter: Value, index: usize, steps: &mut usize) -> Self {
        let (pending, seen) = (SmallVec::from_slice(&[parameter]), Set::default());
        let mut uses = Self {
            function,
            index,
            captures: Captures::NONE,
            access: ModRef::empty(),
            pending,
            seen,
        };
        while let Some(pointer) = uses.pending.pop() {
            for site in function.uses(pointer) {
                uses.add(site, pointer == parameter);
                *steps = steps.saturating_sub(1);
                if uses.captures.other.is_all() || *steps == 0 {
                    return Self { captures: Captures::default(), access: ModRef::all(), ..uses };
                }
            }
        }
        uses.captures.result |= uses.captures.other;
        uses
    }

    fn add(&mut self, site: Use, is_parameter: bool) {
        let function = self.function;
        let (user, position) = (function.user(site), function.operand_index(site));
        let is_null =
            |&it: &Value| function.as_constant(it).is_some_and(|it| it.kind == ConstantKind::Zero);
        match function.op(user) {
            Op::GetElementPtr(_) if function.ty(user.value()).is_pointer() => {
                self.pending.push(user.value())
            }
            Op::Phi | Op::Select => self.follow(user),
            Op::Load(access) if !access.volatile => self.access |= ModRef::READ,
            Op::Store(access) if !access.volatile && position == 1 => self.access |= ModRef::WRITE,
            Op::ICmp(predicate)
                if is_parameter
                    && predicate.signedness().is_none()
                    && function.operands(user).iter().any(is_null) =>
            {
                self.captures.other |= Captured::ADDRESS_IS_NULL;
            }
            Op::ICmp(_) => self.captures.other |= Captured::ADDRESS,
            Op::Ret => self.captures.result = Captured::all(),
            _ => match function
                .as_call(user)
                .filter(|it| (1..=it.arguments().len()).contains(&position))
            {
                Some(call) => self.add_argument(user, call, position - 1, is_parameter),
                None => self.captures.other = Captured::all(),
            },
        }
    }

    fn follow(&mut self, user: Inst) {
        if self.seen.insert(user) {
            self.pending.push(user.value());
        }
    }

    fn add_argument(&mut self, inst: Inst, call: Call, index: usize, is_parameter: bool) {
        let returns_pointer = self.function.ty(inst.value()).is_pointer();
        let returns_nothing = self.function.is_unused(inst.value());
        let (captures, access) = match is_self_call(call)
            && index == self.index
            && !call.argument_has(index, Attribute::ByVal)
        {
            true => {
                (Captures { result: Captured::all(), other: Captured::empty() }, ModRef::empty())
            }
            false => (call.captures(index), call.memory().arguments & call.access_through(index)),
        };
        self.access |= access;
        self.captures.other |= captures.other;
        // Whether an offset from the parameter is null tells more than whether the parameter is.
        if !is_parameter && (captures.other.intersects(Captured::ADDRESS) || is_self_call(call)) {
            self.captures.other |= Captured::ADDRESS;
        }
        match captures.result {
            _ if returns_nothing || captures.result.is_empty() => {}
            _ if returns_pointer && captures.result.intersects(Captured::PROVENANCE) => {
                self.follow(inst)
            }
            result if result.intersects(Captured::ADDRESS) => {
                self.captures.other |= result | Captured::ADDRESS
            }
            result => self.captures.other |= result,
        }
    }
}
