//! Where a pointer comes from.

use gyre_ir::{
    Attribute, Call, CastOp, Constant, ConstantKind, Def, Function, GlobalId, GlobalKind, Inst, Op,
    Value,
};

use crate::Basis;

/// How many values are followed from one pointer.
const MOST_VALUES: usize = 24;

/// What a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// An `alloca`, or an argument that is `noalias` or `byval`.
    Local(Value),
    /// The `noalias` result of a call, such as `malloc`.
    Allocation(Value),
    /// A global variable.
    Global(GlobalId),
    /// Some other argument, which is based on no local object.
    Argument,
    /// A loaded, returned or made-up pointer, which is based on no object that has not escaped.
    Foreign,
    /// One of several, of which some are allocations and none is local.
    NonLocal,
    /// Anything at all.
    Mixed,
}

impl Object {
    /// Where `pointer` comes from.
    #[inline]
    pub fn of(function: &Function, pointer: Value) -> Self {
        trace(function, pointer).0
    }

    /// Whether it is one object, apart from every other such.
    #[inline]
    pub fn is_identified(self) -> bool {
        matches!(self, Self::Local(_) | Self::Allocation(_) | Self::Global(_))
    }

    /// The value that first points to it, if no other function knows of it until that escapes.
    #[inline]
    pub fn root(self) -> Option<Value> {
        match self {
            Self::Local(root) | Self::Allocation(root) => Some(root),
            _ => None,
        }
    }

    /// The `alloca` that it is.
    #[inline]
    pub fn slot(self, function: &Function) -> Option<Inst> {
        if let Self::Local(root) = self { function.as_inst(root) } else { None }
    }

    /// Where the address of a load or store comes from, if it orders nothing else.
    #[inline]
    pub fn accessed_by(function: &Function, inst: Inst) -> Option<Self> {
        let (Op::Load(access) | Op::Store(access)) = function.op(inst) else { return None };
        let &pointer = function.operands(inst).last().filter(|_| access.is_unordered())?;
        Some(trace(function, pointer).0)
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Local(_) | Self::Mixed, _) | (_, Self::Local(_) | Self::Mixed) => Self::Mixed,
            (Self::Allocation(_) | Self::NonLocal, _)
            | (_, Self::Allocation(_) | Self::NonLocal) => Self::NonLocal,
            _ => Self::Foreign,
        }
    }
}

/// The pointers that `pointer` is an offset from or a choice among.
#[inline]
pub(crate) fn sources<'f>(function: &'f Function, pointer: Value) -> &'f [Value] {
    match function.as_op(pointer) {
        Some((Op::GetElementPtr(_) | Op::Cast(CastOp::BitCast), operands)) => &operands[..1],
        Some((Op::Select, operands)) => &operands[1..],
        Some((Op::Phi, operands)) => operands,
        _ => &[],
    }
}

/// Where `pointer` comes from, and what that answer rests on.
#[inline]
pub(crate) fn trace(function: &Function, pointer: Value) -> (Object, Basis) {
    // Most pointers are one offset from their root.
    let base = if let [base] = *sources(function, pointer) { base } else { pointer };
    if !sources(function, base).is_empty()
        || function.as_inst(pointer).is_some_and(|it| function.is_phi(it))
    {
        return trace_sources(function, pointer);
    }
    let object = root(function, base);
    let is_replaceable = base != pointer
        || !matches!(object, Object::Local(_)) && function.as_inst(pointer).is_some();
    (object, if is_replaceable { Basis::Dominators } else { Basis::Nothing })
}

fn trace_sources(function: &Function, pointer: Value) -> (Object, Basis) {
    let (mut seen, mut count) = ([pointer; MOST_VALUES], 1);
    let (mut next, mut object, mut basis) = (0, None::<Object>, Basis::Dominators);
    while let Some(&value) = seen[..count].get(next) {
        if function.as_inst(value).is_some_and(|it| function.is_phi(it)) {
            basis = Basis::Function;
        }
        let sources = sources(function, value);
        if count + sources.len() > MOST_VALUES {
            return (Object::Mixed, basis);
        }
        if sources.is_empty() {
            let root = root(function, value);
            object = Some(object.map_or(root, |other| other.or(root)));
        }
        for &source in sources {
            if seen[..count].iter().all(|&it| it != source) {
                seen[count] = source;
                count += 1;
            }
        }
        next += 1;
    }
    (object.unwrap_or(Object::Mixed), basis)
}

#[inline]
fn root(function: &Function, pointer: Value) -> Object {
    match function.def(pointer) {
        Def::Inst(inst) if matches!(function.op(inst), Op::Alloca { .. }) => Object::Local(pointer),
        Def::Inst(inst) if allocates(function, inst) => Object::Allocation(pointer),
        Def::Inst(_) => Object::Foreign,
        Def::Argument(index) => {
            let has = |attribute| function.argument_attributes(index).has(attribute);
            // The promise of `noalias` ends when a coroutine first suspends, and its body goes on.
            let is_own = has(Attribute::ByVal)
                || has(Attribute::NoAlias) && !function.has(Attribute::PresplitCoroutine);
            if is_own { Object::Local(pointer) } else { Object::Argument }
        }
        Def::Constant(constant) => constant_root(function, constant),
    }
}

#[inline]
fn allocates(function: &Function, inst: Inst) -> bool {
    let is_new = |call: Call| call.result_attributes().iter().any(|it| it.has(Attribute::NoAlias));
    function.as_call(inst).is_some_and(is_new)
}

fn constant_root(function: &Function, constant: &Constant) -> Object {
    match &constant.kind {
        &ConstantKind::Global(id)
            if matches!(function.module().global(id).kind, GlobalKind::Variable(_)) =>
        {
            Object::Global(id)
        }
        ConstantKind::Expr(expr) if matches!(expr.op, Op::GetElementPtr(_)) => {
            constant_root(function, &expr.operands[0])
        }
        _ => Object::Foreign,
    }
}
