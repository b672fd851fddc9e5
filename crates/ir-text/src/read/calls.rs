//! `call`, `invoke` and `callbr`.

use std::sync::Arc;

use gyre_ir::{
    Bundle, CallSite, CallSiteId, Constant, ConstantKind, Flags, FunctionType, GlobalId, Ident,
    InlineAsm, Inst, Op, TailKind, Type, Value,
};
use smallvec::SmallVec;

use super::BodyReader;
use super::repeats::Direct;
use crate::cursor::unescape;
use crate::error::Parsed;
use crate::print::respaced;

enum Callee {
    Global(GlobalId),
    /// An intrinsic that the module does not declare. It needs the call's type.
    Implied(Ident),
    Other(Value),
}

type Types = SmallVec<[Type; 8]>;

impl BodyReader<'_, '_> {
    pub(super) fn tail_call(&mut self, tail: TailKind) -> Parsed<Inst> {
        self.p.expect_word("call")?;
        self.call(Some(tail))
    }

    pub(super) fn call(&mut self, tail: Option<TailKind>) -> Parsed<Inst> {
        if let Some(record) = self.eat_debug_intrinsic()? {
            return Ok(record);
        }
        let flags = self.p.flags(Flags::FAST);
        let (site, result) = self.call_site(tail)?;
        let inst = self.append_buffered(Op::Call(site), result);
        self.flagged(inst, flags)
    }

    pub(super) fn invoke(&mut self) -> Parsed<Inst> {
        let (site, result) = self.call_site_and_successor()?;
        self.p.expect_word("unwind")?;
        self.buffer_label()?;
        Ok(self.terminate_buffered(Op::Invoke(site), result))
    }

    pub(super) fn call_branch(&mut self) -> Parsed<Inst> {
        let (site, result) = self.call_site_and_successor()?;
        self.buffer_labels()?;
        Ok(self.terminate_buffered(Op::CallBr(site), result))
    }

    fn call_site_and_successor(&mut self) -> Parsed<(CallSiteId, Type)> {
        let site = self.call_site(None)?;
        self.buffers.blocks.clear();
        self.p.expect_word("to")?;
        self.buffer_label().map(|()| site)
    }

    /// Reads a call's operands into the buffer, and returns the rest with its result type.
    fn call_site(&mut self, tail: Option<TailKind>) -> Parsed<(CallSiteId, Type)> {
        let (start, head) = (self.p.at, self.call_head());
        if let Some(call) = head.and_then(|head| self.repeated_call(head, tail)) {
            return Ok((call.site, call.result));
        }
        let (site, result, callee) = self.new_call_site(tail)?;
        if let (Some(head), Some(callee)) = (head, callee) {
            self.remember_call(head, start, Direct { tail, callee, site, result });
        }
        Ok((site, result))
    }

    /// Also returns the callee, if it is a declared global and there are no bundles.
    fn new_call_site(
        &mut self,
        tail: Option<TailKind>,
    ) -> Parsed<(CallSiteId, Type, Option<GlobalId>)> {
        let module = self.p.module;
        let mut site = CallSite { tail, ..CallSite::plain(Type::VOID, 0) };
        site.convention =
            self.p.convention()?.map(|text| match text.iter().all(|&byte| byte > b';') {
                true => module.symbol(text),
                false => module.symbol(&respaced(text)),
            });
        site.result = self.p.attributes()?;
        let pointer = Type::pointer(self.p.address_space()?.unwrap_or(self.p.spaces.program));
        let (type_at, stated) = (self.p.at, self.p.any_type()?);
        let stated_function = module.types().as_function(stated);
        let result = stated_function.map_or(stated, |function| function.result);
        self.p.require_result_type(type_at, result)?;
        let callee = self.callee(pointer)?;
        let types = self.arguments(&mut site, stated_function)?;
        site.function_type = match (stated_function, &callee) {
            (Some(_), _) => stated,
            (None, &Callee::Global(id)) if self.is_declared_as(id, result, &types) => {
                module.global(id).value_type
            }
            (None, _) => module.types().function(result, &types),
        };
        let mut direct = if let Callee::Global(id) = callee { Some(id) } else { None };
        let global = |id| Constant { ty: pointer, kind: ConstantKind::Global(id) };
        let callee = match callee {
            Callee::Global(id) => self.b.constant(global(id)),
            Callee::Implied(name) => {
                self.b.constant(global(module.implied_intrinsic(&name, site.function_type)))
            }
            Callee::Other(value) => value,
        };
        self.buffers.operands.insert(0, callee);
        site.function = self.p.attributes()?;
        if self.p.eat(b'[') {
            direct = None;
            self.list(b']', |body| body.bundle().map(|bundle| site.bundles.push(bundle)))?;
        }
        Ok((module.intern_call_site(&site), result, direct))
    }

    /// Comparing with the callee's type is cheaper than interning the call's.
    fn is_declared_as(&self, id: GlobalId, result: Type, params: &[Type]) -> bool {
        let declared = self.b.types().as_function(self.p.module.global(id).value_type);
        declared.is_some_and(|it| it.result == result && !it.variadic && *it.params == *params)
    }

    fn callee(&mut self, pointer: Type) -> Parsed<Callee> {
        let start = self.p.at;
        if self.p.peek() == b'@' {
            let name = self.p.name(b'@')?;
            if let Some(id) = name.find_in(self.p.module) {
                let own = Type::pointer(self.p.module.global(id).address_space);
                return self.p.require_type(start, pointer, own).map(|()| Callee::Global(id));
            }
            let name = name.to_ident();
            let is_intrinsic = name.as_bytes().is_some_and(|name| name.starts_with(b"llvm."));
            return if is_intrinsic {
                Ok(Callee::Implied(name))
            } else {
                Err(self.p.undefined(start))
            };
        } else if !self.p.eat_word("asm") {
            return self.value(pointer).map(Callee::Other);
        }
        let [has_side_effects, ..] = ["sideeffect", "alignstack", "inteldialect", "unwind"]
            .map(|word| self.p.eat_word(word));
        self.p.string()?;
        self.p.expect(b',')?;
        self.p.string()?;
        let asm = InlineAsm { text: respaced(self.p.since(start)).into(), has_side_effects };
        let kind = ConstantKind::InlineAsm(Arc::new(asm));
        Ok(Callee::Other(self.b.constant(Constant { ty: pointer, kind })))
    }

    /// Reads the arguments into the buffer and their attributes into `site`. Returns their types.
    fn arguments(&mut self, site: &mut CallSite, stated: Option<&FunctionType>) -> Parsed<Types> {
        let (start, mut types, mut forwards) = (self.p.at, Types::new(), false);
        self.p.expect(b'(')?;
        self.list(b')', |body| {
            forwards = body.p.eat_ellipsis()?;
            if forwards {
                return Ok(());
            }
            let (at, ty) = (body.p.at, body.p.parameter_type()?);
            let param =
                stated.map_or(Some(ty), |function| function.params.get(types.len()).copied());
            body.p.require_type(at, param.unwrap_or(ty), ty)?;
            site.arguments.push(body.p.attributes()?);
            let value_at = body.p.at;
            let argument = match ty {
                Type::METADATA if param.is_some() && body.p.peek() != b'!' => body.typed_value()?,
                Type::METADATA => body.metadata_argument()?,
                _ => body.value(ty)?,
            };
            body.buffers.operands.push(argument);
            body.note_argument(value_at, ty);
            types.push(ty);
            Ok(())
        })?;
        if stated.is_some_and(|it| {
            types.len() < it.params.len() || types.len() > it.params.len() && !it.variadic
        }) {
            return Err(self
                .p
                .invalid_since(start, "the function's type has another number of parameters"));
        } else if forwards
            != (site.tail == Some(TailKind::MustTail) && self.b.function_type().variadic)
        {
            return Err(self.p.invalid_since(
                start,
                "`...` ends exactly the `musttail` calls of a variadic function",
            ));
        }
        Ok(types)
    }

    /// What follows `metadata` where no parameter's type can mark a wrapped value. It stays text.
    pub(super) fn metadata_argument(&mut self) -> Parsed<Value> {
        let start = self.p.at;
        let md = match self.p.peek() {
            b'!' => self.p.node_or_string()?,
            _ => self.p.typed_constant().map(|_| self.p.inline_since(start))?,
        };
        Ok(self.b.constant(Constant { ty: Type::METADATA, kind: ConstantKind::Metadata(md) }))
    }

    /// Reads an input of a bundle or an argument of a pad into the buffer.
    pub(super) fn buffer_extra_argument(&mut self) -> Parsed<()> {
        let is_metadata = self.p.eat_word("metadata");
        let value = if is_metadata { self.metadata_argument()? } else { self.typed_value()? };
        self.buffers.operands.push(value);
        Ok(())
    }

    fn bundle(&mut self) -> Parsed<Bundle> {
        let tag = self.p.module.symbol(&unescape(self.p.string()?));
        let before = self.buffers.operands.len();
        self.p.expect(b'(')?;
        self.list(b')', Self::buffer_extra_argument)?;
        Ok(Bundle { tag, len: (self.buffers.operands.len() - before) as u32 })
    }
}
