//! Types. A typed pointer such as `i32*` is read as `ptr`.

use gyre_ir::{AddressSpace, Compound, FloatKind, FunctionType, StructType, Type};
use smallvec::SmallVec;

use super::{Forward, Parser};
use crate::cursor::{Class, digits, unescape};
use crate::error::Parsed;

impl Parser<'_> {
    /// Any type, `void` and function types included.
    #[inline(always)]
    pub(crate) fn any_type(&mut self) -> Parsed<Type> {
        self.eat_common_type().map_or_else(|| self.general_type(), Ok)
    }

    /// One of the few types that most operands have, where no suffix can follow.
    #[inline(always)]
    fn eat_common_type(&mut self) -> Option<Type> {
        let (ty, length, after) = common_type(self.window()?)?;
        let gap = match after {
            [b' ', next] if Class::Operand.has(next) => 1,
            [b',', _] => 0,
            _ => return None,
        };
        self.passed = self.at + length;
        self.at = self.passed + gap;
        Some(ty)
    }

    #[inline(never)]
    fn general_type(&mut self) -> Parsed<Type> {
        let start = self.at;
        let ty = if self.peek() == b'i' {
            self.int_type()?
        } else if self.eat_word("ptr") {
            if self.peek() == b'a' {
                Type::pointer(self.address_space()?.unwrap_or_default())
            } else {
                Type::PTR
            }
        } else {
            self.rarer_type()?
        };
        if matches!(self.peek(), b'*' | b'(' | b'a') { self.suffixes(start, ty) } else { Ok(ty) }
    }

    /// A type that a value can have.
    #[inline(always)]
    pub(crate) fn value_type(&mut self) -> Parsed<Type> {
        self.eat_common_type().map_or_else(|| self.general_value_type(), Ok)
    }

    #[inline(never)]
    fn general_value_type(&mut self) -> Parsed<Type> {
        let start = self.at;
        let ty = self.general_type()?;
        if ty.is_int() || ty.is_pointer() || self.is_value_type(ty) {
            return Ok(ty);
        }
        Err(self.invalid_since(start, "no value has this type"))
    }

    /// The type of a parameter or an argument.
    #[inline]
    pub(crate) fn parameter_type(&mut self) -> Parsed<Type> {
        if self.eat_word("metadata") { Ok(Type::METADATA) } else { self.value_type() }
    }

    pub(crate) fn is_value_type(&self, ty: Type) -> bool {
        !matches!(ty, Type::VOID | Type::LABEL | Type::METADATA)
            && self.module.types().as_function(ty).is_none()
    }

    /// Whether the next token can only start a type.
    pub(crate) fn at_type(&self) -> bool {
        match self.word() {
            [] => matches!(self.peek(), b'%' | b'[' | b'<' | b'{'),
            [b'i', b'0'..=b'9', ..] | b"ptr" | b"target" => true,
            word => keyword_type(word).is_some(),
        }
    }

    #[inline(always)]
    fn int_type(&mut self) -> Parsed<Type> {
        match digits(self.text, self.at + 1) {
            Some((width, end)) if (1..=u64::from(Type::MAX_INT_WIDTH)).contains(&width) => {
                self.seek(end);
                Ok(Type::int(width as u32))
            }
            Some(_) => Err(self.invalid_at(self.at, "an integer type has from 1 to 2^23 bits")),
            None => Err(self.unexpected("a type")),
        }
    }

    #[inline(never)]
    fn rarer_type(&mut self) -> Parsed<Type> {
        if self.peek() == b'%' {
            return self.named_type();
        } else if let Some(ty) = self.eat_keyword(keyword_type) {
            return Ok(ty);
        }
        let compound = self.nested(|p| match p.peek() {
            _ if p.at_struct() => p.struct_body().map(Compound::Struct),
            b'[' => p.array_type(),
            b'<' => p.vector_type(),
            _ if p.eat_word("target") => p.parenthesized(Self::target_type),
            _ => Err(p.unexpected("a type")),
        })?;
        Ok(self.module.types().intern(&compound))
    }

    fn suffixes(&mut self, start: usize, mut ty: Type) -> Parsed<Type> {
        loop {
            if self.peek() == b'(' {
                self.require_result_type(start, ty)?;
                ty = self.nested(|p| p.function_type(ty))?;
                continue;
            }
            let space = self.address_space()?;
            if space.is_none() && self.peek() != b'*' {
                return Ok(ty);
            }
            self.expect(b'*')?;
            if matches!(ty, Type::VOID | Type::LABEL) || self.since(start) == b"ptr*" {
                return Err(self.invalid_since(start, "nothing points to this type; write `ptr`"));
            }
            ty = Type::pointer(space.unwrap_or_default());
        }
    }

    /// Checks that a function can return the type that was passed since `start`.
    #[inline]
    pub(crate) fn require_result_type(&self, start: usize, ty: Type) -> Parsed<()> {
        if ty == Type::VOID || self.is_value_type(ty) {
            return Ok(());
        }
        Err(self.invalid_since(start, "no function returns this type"))
    }

    /// `addrspace(N)`, if that comes next.
    #[inline]
    pub(crate) fn address_space(&mut self) -> Parsed<Option<AddressSpace>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.parenthesized(Self::address_space_number).map(Some)
    }

    fn address_space_number(&mut self) -> Parsed<AddressSpace> {
        let at = self.at;
        let space = match self.peek() {
            b'"' => match self.string()? {
                b"A" => Some(self.spaces.alloca),
                b"G" => Some(self.spaces.globals),
                b"P" => Some(self.spaces.program),
                name => self.module.data_layout().and_then(|it| it.named_space(&unescape(name))),
            },
            _ => Some(AddressSpace(self.number()?)).filter(|space| space.0 < 1 << 24),
        };
        space.ok_or_else(|| {
            self.invalid_at(
                at,
                "an address space is \"A\", \"G\", \"P\", named by the data layout, or below 2^24",
            )
        })
    }

    pub(crate) fn named_type(&mut self) -> Parsed<Type> {
        let start = self.at;
        let name = self.name(b'%')?;
        let text = self.since(start);
        if let Some(ty) = self.named_types.get(text) {
            return Ok(ty);
        }
        let name = name.to_ident();
        let ty = match (self.index.types.get(&name), &mut self.forward) {
            (Some(&ty), _) => ty,
            (None, Some(forward)) => {
                forward.push(Forward::Type(start));
                self.module.types().intern(&Compound::Named(name))
            }
            (None, None) => return Err(self.undefined(start)),
        };
        self.named_types.insert(text, ty);
        Ok(ty)
    }

    /// Whether `{` or `<{` comes next.
    pub(crate) fn at_struct(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat(b'<');
        ahead.peek() == b'{'
    }

    pub(crate) fn struct_body(&mut self) -> Parsed<StructType> {
        let (packed, mut fields) = (self.eat(b'<'), SmallVec::new());
        self.expect(b'{')?;
        self.list(b'}', |p| p.member_type().map(|field| fields.push(field)))?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(StructType { fields, packed })
    }

    fn member_type(&mut self) -> Parsed<Type> {
        let start = self.at;
        match self.value_type()? {
            Type::TOKEN => Err(self.invalid_since(start, "no aggregate holds a token")),
            ty => Ok(ty),
        }
    }

    fn array_type(&mut self) -> Parsed<Compound> {
        self.expect(b'[')?;
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.member_type()?;
        self.expect(b']')?;
        Ok(Compound::Array { element, len })
    }

    fn vector_type(&mut self) -> Parsed<Compound> {
        let start = self.at;
        self.expect(b'<')?;
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.member_type()?;
        self.expect(b'>')?;
        let is_lane = match self.module.types().compound(element) {
            Some(Compound::Target { name, .. }) => **name == *b"llvm.test.vectorelement",
            _ => element.is_int() || element.is_float() || element.is_pointer(),
        };
        if len == 0 || !is_lane {
            return Err(self.invalid_since(start, "a vector holds one or more scalars"));
        }
        Ok(Compound::Vector { element, len, scalable })
    }

    fn target_type(&mut self) -> Parsed<Compound> {
        let name = unescape(self.string()?).into();
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        while self.eat(b',') {
            if ints.is_empty() && !self.peek().is_ascii_digit() {
                types.push(self.any_type()?);
            } else {
                ints.push(self.number()?);
            }
        }
        Ok(Compound::Target { name, types: types.into(), ints: ints.into() })
    }

    fn function_type(&mut self, result: Type) -> Parsed<Type> {
        let mut function = FunctionType { result, params: SmallVec::new(), variadic: false };
        self.expect(b'(')?;
        self.list(b')', |p| {
            function.variadic = p.eat_ellipsis()?;
            if !function.variadic {
                function.params.push(p.parameter_type()?);
            }
            Ok(())
        })?;
        Ok(self.module.types().intern(&Compound::Function(function)))
    }

    /// `...`, if that comes next. It must end its list.
    #[inline]
    pub(crate) fn eat_ellipsis(&mut self) -> Parsed<bool> {
        match self.eat_word("...") {
            true if self.peek() != b')' => Err(self.unexpected("`)`")),
            is_there => Ok(is_there),
        }
    }
}

/// The frequent type that `bytes` start with, its length, and the two bytes after it.
#[inline(always)]
fn common_type(bytes: &[u8; 5]) -> Option<(Type, usize, [u8; 2])> {
    const fn entry(spelling: [u8; 4], length: usize, ty: Type) -> (u32, u32, usize, Type) {
        (u32::from_le_bytes(spelling), (1 << (8 * length)) - 1, length, ty)
    }
    // The low bits of the second byte tell them apart, and a table has no branch to mispredict.
    static BY_SECOND_BYTE: [(u32, u32, usize, Type); 8] = {
        let mut table = [entry(*b"ptr\0", 3, Type::PTR); 8];
        table[b'3' as usize % 8] = entry(*b"i32\0", 3, Type::I32);
        table[b'6' as usize % 8] = entry(*b"i64\0", 3, Type::I64);
        table[b'8' as usize % 8] = entry(*b"i8\0\0", 2, Type::I8);
        table[b'1' as usize % 8] = entry(*b"i1\0\0", 2, Type::I1);
        table
    };
    let (spelling, mask, length, ty) = BY_SECOND_BYTE[usize::from(bytes[1]) % 8];
    let (word, length) = (u32::from_le_bytes(*bytes.first_chunk()?), length % 4);
    (word & mask == spelling).then(|| (ty, length, [bytes[length], bytes[length + 1]]))
}

fn keyword_type(word: &[u8]) -> Option<Type> {
    Some(match word {
        b"void" => Type::VOID,
        b"label" => Type::LABEL,
        b"metadata" => Type::METADATA,
        b"token" => Type::TOKEN,
        b"x86_amx" => Type::X86_AMX,
        _ => Type::float(FloatKind::from_keyword(word)?),
    })
}
