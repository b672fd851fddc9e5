//! Calls and debug records.

use gyre_ir::{
    AddressSpace, CallSite, DebugKind, DebugPlace, DebugRecord, Inst, Md, Module, TailKind, Type,
    Value,
};

use super::body::BodyPrinter;
use super::keyword::padded;
use super::text::Text;
use crate::target::Spaces;

impl Text {
    /// The address space of a function or callee, unless it is zero both in fact and by default.
    #[inline]
    pub(super) fn code_space(&mut self, module: &Module, space: AddressSpace) {
        if space.0 != 0 || Spaces::of(module).program.0 != 0 {
            self.put(format!(" addrspace({})", space.0));
        }
    }
}

impl BodyPrinter<'_> {
    /// From the calling convention to the bundles.
    pub(super) fn call(&mut self, site: &CallSite, operands: &[Value]) {
        let module = self.module;
        let (Some((&callee, operands)), Some(ty)) =
            (operands.split_first(), module.types().as_function(site.function_type))
        else {
            return self.out.put(" <no callee>");
        };
        if let Some(convention) = site.convention {
            self.out.put_spaced(module.symbol_text(convention));
        }
        self.out.attributes(module, site.result);
        self.out.code_space(module, self.function.ty(callee).address_space().unwrap_or_default());
        self.spaced_type(if ty.variadic { site.function_type } else { ty.result });
        self.out.put(" ");
        self.value(callee);
        self.out.put("(");
        let mut operands = operands.iter().copied();
        let arguments = site.arguments.iter().zip(&mut operands).enumerate();
        self.list(arguments, |printer, (position, (&attributes, argument))| {
            let own = printer.function.ty(argument);
            let is_wrapped =
                ty.params.get(position) == Some(&Type::METADATA) && own != Type::METADATA;
            printer.out.ty(module, if is_wrapped { Type::METADATA } else { own });
            printer.out.attributes(module, attributes);
            printer.out.put(" ");
            if is_wrapped { printer.typed_value(argument) } else { printer.value(argument) }
        });
        if site.tail == Some(TailKind::MustTail) && self.function.function_type().variadic {
            self.out.put(if site.arguments.is_empty() { "..." } else { ", ..." });
        }
        self.out.put(")");
        self.out.function_attributes(module, site.function);
        self.out.put_if(!site.bundles.is_empty(), " [ ");
        self.list(&site.bundles, |printer, bundle| {
            printer.out.quoted(module.symbol_text(bundle.tag));
            printer.out.put("(");
            printer.list(operands.by_ref().take(bundle.len as usize), Self::typed_value);
            printer.out.put(")");
        });
        self.out.put_if(!site.bundles.is_empty(), " ]");
    }

    pub(super) fn record(&mut self, inst: Inst, record: &DebugRecord) {
        let operands = self.function.operands(inst);
        let has_address = record.assign.is_some_and(|assign| assign.address == DebugPlace::Operand);
        let (values, address) =
            operands.split_at(operands.len().saturating_sub(has_address.into()));
        self.out.put("#");
        self.out.keyword(padded!(DebugKind, record.kind));
        self.out.put("(");
        if let Some((place, expression)) = record.place {
            self.place(place, values);
            self.next_md(record.subject).next_md(expression);
        } else {
            self.out.md(self.module, record.subject);
        }
        if let Some(assign) = record.assign {
            self.next_md(assign.id).out.put(", ");
            self.place(assign.address, address);
            self.next_md(assign.expression);
        }
        match self.function.location(inst) {
            Some(location) => self.next_md(location).out.put(")"),
            // An old-style call may have had none. LLVM takes this as it took that.
            None => self.out.put(", !{})"),
        }
    }

    #[inline(always)]
    fn next_md(&mut self, md: Md) -> &mut Self {
        self.out.md_after(", !", self.module, md);
        self
    }

    fn place(&mut self, place: DebugPlace, values: &[Value]) {
        match place {
            DebugPlace::Operand => self.typed_values(values),
            DebugPlace::List => {
                self.out.put("!DIArgList(");
                self.typed_values(values);
                self.out.put(")");
            }
            DebugPlace::Node(md) => self.out.md(self.module, md),
        }
    }
}
