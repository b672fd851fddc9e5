//! `inferattrs`: gives the declarations of C library functions the attributes that the standard implies.
//!
//! A declaration counts only if its type is the standard one, and neither it nor any function of
//! the module is compiled without builtins.

use gyre_ir::{
    Attribute, AttributeArgument, AttributeSet, Captured, FunctionType, Global, GlobalKind,
    MemoryEffects, ModRef, Module, Signature, Type,
};
use gyre_pass::{Context, Definitions, ModulePass, Statistic};

const NAME: &str = "inferattrs";
static KNOWN: Statistic = Statistic { pass: NAME, description: "Library functions described" };

/// What a group of functions may do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Computes from its arguments alone.
    Pure,
    /// Also may set `errno`.
    Math,
    /// Touches only what its arguments point to.
    Arguments,
    /// Also reads the locale, and may set `errno`.
    Conversion,
    /// Touches its arguments' memory and the allocator's.
    Allocator,
    /// Does input or output, so it may block, lock, allocate and run a stream's hooks.
    Stream,
}

/// Each group has a kind, a type as `result(parameters)`, and names.
///
/// `i` is an integer, `f` a float and `v` nothing. Of pointer parameters, `r` is only read and `w`
/// may be written, and no copy is kept of either; `R` and `W` are the same, but may be returned; and
/// anything may become of `p`. A pointer result is `p`, or `n` if it is a new allocation. `.` is `...`.
#[rustfmt::skip]
const FUNCTIONS: &[(Kind, &str, &str)] = {
    use Kind::*;
    &[
        (Pure, "i(i)", "abs labs llabs ffs ffsl ffsll isascii isdigit toascii"),
        (Pure, "f(f)", "fabs fabsf floor floorf ceil ceilf trunc truncf round roundf"),
        (Pure, "f(ff)", "fmin fminf fmax fmaxf copysign copysignf"),
        (Math, "f(f)", "sqrt sqrtf cbrt cbrtf sin sinf cos cosf tan tanf asin asinf acos acosf atan atanf \
            sinh sinhf cosh coshf tanh tanhf exp expf exp2 exp2f expm1 expm1f log logf log2 log2f \
            log10 log10f log1p log1pf"),
        (Math, "f(ff)", "pow powf fmod fmodf atan2 atan2f hypot hypotf"),
        (Math, "f(fi)", "ldexp ldexpf"),
        (Arguments, "f(fw)", "frexp frexpf modf modff"),
        (Arguments, "i(r)", "strlen wcslen"),
        (Arguments, "i(ri)", "strnlen"),
        (Arguments, "i(rr)", "strcmp strspn strcspn"),
        (Arguments, "i(rri)", "memcmp bcmp strncmp"),
        (Arguments, "p(Ri)", "strchr strrchr"),
        (Arguments, "p(Rii)", "memchr memrchr"),
        (Arguments, "p(Rr)", "strstr strpbrk"),
        (Arguments, "p(Wr)", "strcpy stpcpy strcat"),
        (Arguments, "p(Wri)", "memcpy memmove mempcpy strncpy stpncpy strncat"),
        (Arguments, "p(Wii)", "memset"),
        (Conversion, "i(r)", "atoi atol atoll"),
        (Conversion, "f(r)", "atof"),
        (Conversion, "i(rr)", "strcoll strcasecmp"),
        (Conversion, "i(rri)", "strncasecmp"),
        (Conversion, "i(pwi)", "strtol strtoll strtoul strtoull"),
        (Conversion, "f(pw)", "strtod strtof"),
        (Allocator, "n(i)", "malloc"),
        (Allocator, "n(ii)", "calloc aligned_alloc"),
        (Allocator, "n(r)", "strdup"),
        (Allocator, "n(ri)", "strndup"),
        (Allocator, "n(wi)", "realloc"),
        (Allocator, "v(w)", "free"),
        (Stream, "i(i)", "putchar"),
        (Stream, "i(r)", "puts"),
        (Stream, "i(r.)", "printf"),
        (Stream, "i(wr.)", "fprintf sprintf"),
        (Stream, "i(wir.)", "snprintf"),
        (Stream, "i(rw)", "fputs"),
        (Stream, "i(iw)", "fputc putc"),
        (Stream, "i(w)", "fgetc getc fflush fclose feof ferror"),
        (Stream, "i(riiw)", "fwrite"),
        (Stream, "i(wiiw)", "fread"),
    ]
};

/// The pass.
pub struct InferAttrs;

impl ModulePass for InferAttrs {
    fn name(&self) -> &'static str {
        NAME
    }

    fn reads_bodies(&self) -> bool {
        false
    }

    fn run(&self, module: &mut Module, _: &dyn Definitions, context: &mut Context) {
        let forbidden = forbidden_names(module);
        for &(kind, shape, names) in FUNCTIONS {
            for name in names.split_whitespace() {
                let Some(id) = module.find_named(name.as_bytes()) else { continue };
                if !forbidden.iter().any(|it| it.is_empty() || it == name.as_bytes())
                    && let Some(signature) = described(module, module.global(id), kind, shape)
                {
                    module.global_mut(id).kind = GlobalKind::Function(signature);
                    context.count(&KNOWN, 1);
                }
            }
        }
    }
}

/// The names in any function's `"no-builtin-NAME"`. An empty one stands for `"no-builtins"`.
fn forbidden_names(module: &Module) -> Vec<Vec<u8>> {
    let signatures = module.global_ids().filter_map(|id| module.global(id).signature());
    let sets: gyre_ir::hash::Set<_> = signatures.map(|it| it.function).collect();
    let keys = sets.into_iter().flat_map(|set| module.attributes(set).strings()).map(|it| it.0);
    let name = |key: &[u8]| match key {
        b"no-builtins" => Some(Vec::new()),
        _ => key.strip_prefix(b"no-builtin-").map(Vec::from),
    };
    keys.filter_map(name).collect()
}

fn has_shape(ty: &FunctionType, result: u8, parameters: &[u8], is_variadic: bool) -> bool {
    let suits = |letter, ty: Type| match letter {
        b'i' => ty.is_int(),
        b'f' => ty.is_float(),
        b'v' => ty == Type::VOID,
        _ => ty.is_pointer(),
    };
    (ty.variadic, ty.params.len()) == (is_variadic, parameters.len())
        && suits(result, ty.result)
        && parameters.iter().zip(&ty.params).all(|(&letter, &ty)| suits(letter, ty))
}

fn described(module: &Module, global: &Global, kind: Kind, shape: &str) -> Option<Signature> {
    let (result, parameters) = (shape.as_bytes()[0], &shape.as_bytes()[2..shape.len() - 1]);
    let fixed = parameters.strip_suffix(b".").unwrap_or(parameters);
    let (mut signature, ty) =
        (global.signature()?.clone(), module.types().as_function(global.value_type)?);
    let declared = module.attributes(signature.function);
    if global.is_definition
        || global.is_removed()
        || [Attribute::NoBuiltin, Attribute::OptNone, Attribute::StrictFp]
            .iter()
            .any(|&it| declared.has(it))
        || !has_shape(ty, result, fixed, fixed != parameters)
    {
        return None;
    }
    let writes = fixed.iter().any(|it| b"wW".contains(it));
    let frees = kind == Kind::Stream || kind == Kind::Allocator && writes;
    signature.function =
        module.change_attributes(signature.function, |set| describe(set, kind, writes, frees));
    if result == b'n' {
        signature.result =
            module.change_attributes(signature.result, |set| set.add(Attribute::NoAlias));
    }
    for (index, &letter) in fixed.iter().enumerate().filter(|it| b"rRwW".contains(it.1)) {
        let set =
            module.change_attributes(signature.param(index), |set| describe_pointer(set, letter));
        signature.set_param(index, set);
    }
    crate::behaviour::drop_idle_writable(module, &mut signature);
    Some(signature)
}

fn describe(set: &mut AttributeSet, kind: Kind, writes: bool, frees: bool) {
    use Attribute::*;
    let (none, all) = (MemoryEffects::NONE, ModRef::all());
    let arguments = if writes { all } else { ModRef::READ };
    // `errno` is among other memory, and a stream may be cancelled by unwinding.
    let memory = match kind {
        Kind::Stream => return,
        Kind::Pure => none,
        Kind::Math => MemoryEffects { other: ModRef::WRITE, ..none },
        Kind::Arguments => MemoryEffects { arguments, ..none },
        Kind::Conversion => MemoryEffects { arguments, inaccessible: ModRef::READ, other: all },
        Kind::Allocator => MemoryEffects { arguments, inaccessible: all, other: ModRef::WRITE },
    };
    set.set_memory(set.memory.intersection(memory));
    for attribute in [NoUnwind, WillReturn, NoSync, NoCallback] {
        set.add(attribute);
    }
    if !frees {
        set.add(NoFree);
    }
}

fn describe_pointer(set: &mut AttributeSet, letter: u8) {
    use Attribute::*;
    let result = if letter.is_ascii_uppercase() { Captured::all() } else { Captured::empty() };
    let captures =
        set.captures.intersection(gyre_ir::Captures { result, other: Captured::empty() });
    set.set(Attribute::Captures, AttributeArgument::Captures(captures));
    if letter.eq_ignore_ascii_case(&b'r')
        && ![ReadNone, WriteOnly, Writable].iter().any(|&it| set.has(it))
    {
        set.add(ReadOnly);
    }
}
