//! Calls: what a call site states, and a view that joins it with what the callee states.

use smallvec::SmallVec;

use crate::keyword::keywords;
use crate::{
    Attribute, AttributeSet, Attributes, Captured, Captures, ConstantKind, Function, Global,
    GlobalId, Inst, Intrinsic, MemoryEffects, ModRef, Op, Signature, Symbol, Type, Value,
};

crate::entity! {
    /// An interned [`CallSite`]. See [`Module::call_site`](crate::Module::call_site).
    pub struct CallSiteId;
}

keywords! {
    /// The marker before `call`.
    pub enum TailKind {
        Tail = "tail",
        MustTail = "musttail",
        NoTail = "notail",
    }
}

/// Everything about a call but its operands.
///
/// An argument whose parameter has type `metadata`, but which has another type itself, is a
/// wrapped value (`metadata i32 %x`).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// The type with which the callee is called.
    pub function_type: Type,
    /// The tail marker.
    pub tail: Option<TailKind>,
    /// The calling convention as it is spelled, such as `fastcc` or `cc 10`.
    pub convention: Option<Symbol>,
    /// The attributes of the call itself.
    pub function: Attributes,
    /// The attributes of the result.
    pub result: Attributes,
    /// The attributes of each argument; there are as many as arguments.
    pub arguments: SmallVec<[Attributes; 8]>,
    /// The operand bundles.
    pub bundles: Vec<Bundle>,
}

impl CallSite {
    /// A call site with no attributes.
    pub fn plain(function_type: Type, argument_count: usize) -> Self {
        Self {
            function_type,
            tail: None,
            convention: None,
            function: Attributes::NONE,
            result: Attributes::NONE,
            arguments: SmallVec::from_elem(Attributes::NONE, argument_count),
            bundles: Vec::new(),
        }
    }
}

/// An operand bundle, without its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// The tag, such as `deopt`.
    pub tag: Symbol,
    /// How many operands belong to it.
    pub len: u32,
}

/// A `call`, `invoke` or `callbr`. Get one from [`Function::as_call`].
#[derive(Clone, Copy)]
pub struct Call<'f> {
    function: &'f Function<'f>,
    operands: &'f [Value],
    /// The callee of a direct call, which nearly every question needs.
    global: Option<&'f Global>,
    signature: Option<&'f Signature>,
    /// What the instruction itself states.
    pub site: &'f CallSite,
}

impl Function<'_> {
    /// The instruction as a call, if it is one.
    #[inline(always)]
    pub fn as_call(&self, inst: Inst) -> Option<Call<'_>> {
        let site = self.module().call_site(self.op(inst).call_site()?);
        let operands = self.operands(inst);
        let callee = operands.first().and_then(|&callee| self.as_global(callee));
        Some(Call {
            function: self,
            operands,
            global: callee.map(|id| self.module().global(id)),
            signature: callee.and_then(|id| self.signature_of(id)),
            site,
        })
    }

    /// The intrinsic that `inst` calls, if it calls one.
    #[inline]
    pub fn intrinsic(&self, inst: Inst) -> Option<Intrinsic> {
        self.op(inst).call_site()?;
        self.as_intrinsic(*self.operands(inst).first()?)
    }

    /// The operation and operands of a call to an intrinsic, which is declared if need be.
    ///
    /// `overloads` are the types that its name mentions. `None` if [`Intrinsic::name`] is.
    pub fn intrinsic_call(
        &mut self,
        intrinsic: Intrinsic,
        overloads: &[Type],
        result: Type,
        arguments: &[Value],
    ) -> Option<(Op, SmallVec<[Value; 6]>)> {
        let module = self.module();
        let params: SmallVec<[Type; 6]> = arguments.iter().map(|&it| self.ty(it)).collect();
        let ty = match intrinsic {
            Intrinsic::Deoptimize => module.types().variadic_function(result, &[]),
            Intrinsic::Guard => module.types().variadic_function(result, &[Type::I1]),
            _ => module.types().function(result, &params),
        };
        let mut id = module.declare_intrinsic(&intrinsic.name(module.types(), overloads)?, ty);
        if module.global(id).value_type != ty {
            // The input has an older form under that name. LLVM completes a name that has no suffix.
            id =
                module.implied_intrinsic(&intrinsic.name(module.types(), &[])?.as_str().into(), ty);
        }
        let site = module.intern_call_site(&CallSite::plain(ty, arguments.len()));
        let callee = self.constant(module.address_of(id));
        Some((Op::Call(site), [callee].iter().chain(arguments).copied().collect()))
    }

    /// Whether `inst` calls `llvm.lifetime.start` or `llvm.lifetime.end`.
    #[inline]
    pub fn is_lifetime_marker(&self, inst: Inst) -> bool {
        matches!(self.intrinsic(inst), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    }

    /// Whether `inst` only informs the optimizer. It is no access, and a new loop can do without it.
    #[inline]
    pub fn is_hint(&self, inst: Inst) -> bool {
        matches!(self.intrinsic(inst), Some(Intrinsic::Assume | Intrinsic::NoAliasScopeDecl))
    }
}

impl<'f> Call<'f> {
    /// What is called.
    #[inline]
    pub fn callee(self) -> Value {
        self.operands[0]
    }

    /// The arguments, without bundle inputs.
    #[inline]
    pub fn arguments(self) -> &'f [Value] {
        &self.operands[1..=self.site.arguments.len()]
    }

    /// The tag and inputs of each operand bundle.
    pub fn bundles(self) -> impl Iterator<Item = (&'f [u8], &'f [Value])> {
        let mut rest = &self.operands[1 + self.site.arguments.len()..];
        self.site.bundles.iter().map(move |bundle| {
            let inputs;
            (inputs, rest) = rest.split_at(bundle.len as usize);
            (self.function.module().symbol_text(bundle.tag), inputs)
        })
    }

    /// The global that is called, if the call is direct.
    #[inline]
    pub fn direct_callee(self) -> Option<GlobalId> {
        self.function.as_global(self.callee())
    }

    /// The intrinsic that is called.
    #[inline]
    pub fn intrinsic(self) -> Option<Intrinsic> {
        self.global?.intrinsic()
    }

    /// What the call site and then the callee state at one position.
    #[inline]
    fn both(
        self,
        own: Attributes,
        declared: impl FnOnce(&Signature) -> Option<Attributes>,
    ) -> [&'f AttributeSet; 2] {
        let declared = self.signature.and_then(declared).unwrap_or(Attributes::NONE);
        let module = self.function.module();
        [module.attributes(own), module.attributes(declared)]
    }

    /// The function attributes of the call site and of the callee.
    #[inline]
    pub fn function_attributes(self) -> [&'f AttributeSet; 2] {
        self.both(self.site.function, |signature| Some(signature.function))
    }

    /// The result attributes of the call site and of the callee.
    #[inline]
    pub fn result_attributes(self) -> [&'f AttributeSet; 2] {
        self.both(self.site.result, |signature| Some(signature.result))
    }

    /// The attributes of one argument at the call site and in the callee.
    #[inline]
    pub fn argument_attributes(self, index: usize) -> [&'f AttributeSet; 2] {
        self.both(self.site.arguments[index], |signature| signature.params.get(index).copied())
    }

    /// Whether the call site or the callee states this function attribute.
    #[inline]
    pub fn has(self, attribute: Attribute) -> bool {
        self.function_attributes().iter().any(|set| set.has(attribute))
    }

    /// Whether the call site or the callee gives one argument this attribute.
    #[inline]
    pub fn argument_has(self, index: usize, attribute: Attribute) -> bool {
        self.argument_attributes(index).iter().any(|set| set.has(attribute))
    }

    /// What of one pointer argument may outlive the call.
    #[inline]
    pub fn captures(self, index: usize) -> Captures {
        use Intrinsic::*;
        let [own, declared] = self.argument_attributes(index);
        match self.intrinsic() {
            _ if self.is_volatile() => Captures::default(),
            Some(LifetimeStart | LifetimeEnd | MemCpy | MemMove | MemSet | ObjectSize) => {
                Captures::NONE
            }
            _ if own.has(Attribute::ByVal) || declared.has(Attribute::ByVal) => Captures::NONE,
            _ if own.has(Attribute::Returned) || declared.has(Attribute::Returned) => {
                Captures { result: Captured::all(), ..own.captures.intersection(declared.captures) }
            }
            _ => own.captures.intersection(declared.captures),
        }
    }

    /// What the callee may do through one pointer argument, as far as that argument's attributes say.
    #[inline]
    pub fn access_through(self, index: usize) -> ModRef {
        let [own, declared] = self.argument_attributes(index);
        let has = |attribute| own.has(attribute) || declared.has(attribute);
        match self.intrinsic() {
            Some(Intrinsic::MemCpy | Intrinsic::MemMove) if index == 1 => ModRef::READ,
            Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet) => ModRef::WRITE,
            _ if has(Attribute::ByVal) => ModRef::READ,
            _ if has(Attribute::ReadNone) => ModRef::empty(),
            _ if has(Attribute::ReadOnly) => ModRef::READ,
            _ if has(Attribute::WriteOnly) => ModRef::WRITE,
            _ => ModRef::all(),
        }
    }

    /// Whether the call may free memory that was there before it.
    pub fn may_free(self) -> bool {
        use Intrinsic::*;
        match self.intrinsic() {
            Some(StackRestore | Deoptimize) => true,
            None | Some(Unknown) => {
                !self.has(Attribute::NoFree) && self.memory().overall().contains(ModRef::WRITE)
            }
            Some(_) => false,
        }
    }

    /// The function that the call is in.
    #[inline]
    pub fn caller(self) -> &'f Function<'f> {
        self.function
    }

    /// What the call may do to memory, its operand bundles and `byval` copies included.
    #[inline]
    pub fn memory(self) -> MemoryEffects {
        self.memory_given(self.function_attributes())
    }

    /// [`Self::memory`], for a caller that has the [`Self::function_attributes`].
    #[inline]
    pub(crate) fn memory_given(self, [own, declared]: [&AttributeSet; 2]) -> MemoryEffects {
        let known = self.intrinsic().and_then(Intrinsic::behaviour);
        let mut memory = own.memory.intersection(known.map_or(declared.memory, |it| it.memory));
        if self.is_volatile() {
            return MemoryEffects::default();
        }
        if !self.site.bundles.is_empty() && self.intrinsic() != Some(Intrinsic::Assume) {
            for (tag, _) in self.bundles() {
                memory = memory.union(MemoryEffects::everywhere(bundle_access(tag)));
            }
        }
        if !memory.arguments.contains(ModRef::READ) && self.copies_an_argument() {
            memory.arguments |= ModRef::READ;
        }
        memory
    }

    fn copies_an_argument(self) -> bool {
        let module = self.function.module();
        let copies = |&id: &Attributes| {
            id != Attributes::NONE && module.attributes(id).has(Attribute::ByVal)
        };
        let declared = self.signature.map_or(&[][..], |it| &it.params);
        self.site.arguments.iter().any(copies)
            || declared.iter().take(self.site.arguments.len()).any(copies)
    }

    /// Whether this is assembly with side effects, or a volatile `memcpy`, `memmove` or `memset`.
    #[inline]
    pub fn is_volatile(self) -> bool {
        if let Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet) = self.intrinsic() {
            let flag = self.arguments().last().and_then(|&flag| self.function.as_int(flag));
            return !flag.is_some_and(|flag| flag.is_zero());
        }
        let callee = || self.function.as_constant(self.callee()).map(|callee| &callee.kind);
        self.global.is_none()
            && matches!(callee(), Some(ConstantKind::InlineAsm(asm)) if asm.has_side_effects)
    }
}

fn bundle_access(tag: &[u8]) -> ModRef {
    match tag {
        b"ptrauth" | b"kcfi" | b"convergencectrl" => ModRef::empty(),
        b"deopt" | b"funclet" => ModRef::READ,
        _ => ModRef::all(),
    }
}
