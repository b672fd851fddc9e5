//! The operations whose arithmetic is compared, each as a few lines of IR from integers to one.
//!
//! A processor cannot show poison, so each operation also says in flagless IR when it is poison.
//! The operands are `%a`, `%b` and `%c`. Floats go in and out as their bits.

/// The widths and the float type that one trial uses.
#[derive(Clone, Copy)]
pub(super) struct Types {
    pub(super) width: u32,
    /// The other side of casts.
    pub(super) other: u32,
    pub(super) float: Float,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Float {
    Float = 32,
    Double = 64,
}

/// Where operands are drawn from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Domain {
    Integers(u32),
    /// Those for which a division is defined, signed or not.
    Divisible(u32),
    Floats(Float),
}

pub(super) struct Operation {
    pub(super) name: String,
    pub(super) domain: Domain,
    pub(super) result_width: u32,
    /// Computes `%r`.
    pub(super) code: String,
    /// Computes `i1 %poison`, without using `%r`.
    pub(super) poison: String,
}

const NEVER: &str = "%poison = or i1 false, false";

pub(super) fn operations(types: Types) -> Vec<Operation> {
    let mut list = Vec::new();
    add_binary(&mut list, types.width);
    add_comparisons(&mut list, types.width);
    add_casts(&mut list, types);
    add_intrinsics(&mut list, types.width);
    add_floats(&mut list, types.float);
    add_float_casts(&mut list, types);
    list
}

impl Operation {
    fn new(name: impl ToString, domain: Domain, result_width: u32, code: String) -> Self {
        Self { name: name.to_string(), domain, result_width, code, poison: NEVER.into() }
    }

    fn poison_if(self, poison: impl ToString) -> Self {
        Self { poison: poison.to_string(), ..self }
    }
}

fn add_binary(list: &mut Vec<Operation>, width: u32) {
    let (ty, wide) = (format!("i{width}"), format!("i{}", 2 * width));
    let mut add = |name: &str, poison: String| {
        let divides = name.contains("div") || name.contains("rem");
        let domain = if divides { Domain::Divisible(width) } else { Domain::Integers(width) };
        let code = format!("%r = {name} {ty} %a, %b");
        list.push(Operation::new(name, domain, width, code).poison_if(poison));
    };
    for name in ["add", "sub", "mul", "and", "or", "xor", "udiv", "sdiv", "urem", "srem"] {
        add(name, NEVER.into());
    }
    for (flag, extend) in [("nsw", "sext"), ("nuw", "zext")] {
        for name in ["add", "sub", "mul"] {
            let poison = format!(
                "%x = {extend} {ty} %a to {wide}\n%y = {extend} {ty} %b to {wide}\n\
                 %exact = {name} {wide} %x, %y\n%wrapped = {name} {ty} %a, %b\n\
                 %kept = {extend} {ty} %wrapped to {wide}\n%poison = icmp ne {wide} %exact, %kept"
            );
            add(&format!("{name} {flag}"), poison);
        }
    }
    for name in ["shl", "lshr", "ashr"] {
        add(name, format!("%poison = icmp uge {ty} %b, {width}"));
    }
    for (name, flag, back) in [
        ("shl", "nuw", "lshr"),
        ("shl", "nsw", "ashr"),
        ("lshr", "exact", "shl"),
        ("ashr", "exact", "shl"),
    ] {
        let poison = format!(
            "%far = icmp uge {ty} %b, {width}\n%x = {name} {ty} %a, %b\n%y = {back} {ty} %x, %b\n\
             %lost = icmp ne {ty} %y, %a\n%poison = select i1 %far, i1 true, i1 %lost"
        );
        add(&format!("{name} {flag}"), poison);
    }
    for (name, rest) in [("udiv exact", "urem"), ("sdiv exact", "srem"), ("or disjoint", "and")] {
        add(name, format!("%x = {rest} {ty} %a, %b\n%poison = icmp ne {ty} %x, 0"));
    }
}

fn add_comparisons(list: &mut Vec<Operation>, width: u32) {
    let signs_differ = format!("%x = xor i{width} %a, %b\n%poison = icmp slt i{width} %x, 0");
    for predicate in ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] {
        for (flag, poison) in [("", NEVER), (" samesign", &signs_differ)] {
            let name = format!("icmp{flag} {predicate}");
            let code = format!("%r = {name} i{width} %a, %b");
            list.push(Operation::new(name, Domain::Integers(width), 1, code).poison_if(poison));
        }
    }
}

fn add_casts(list: &mut Vec<Operation>, Types { width, other, .. }: Types) {
    let (narrow, wide) = (width.min(other), width.max(other));
    let mut add = |name: &str, from: u32, to: u32, poison: String| {
        let code = format!("%r = {name} i{from} %a to i{to}");
        list.push(Operation::new(name, Domain::Integers(from), to, code).poison_if(poison));
    };
    add("sext", narrow, wide, NEVER.into());
    add("zext", narrow, wide, NEVER.into());
    add("zext nneg", narrow, wide, format!("%poison = icmp slt i{narrow} %a, 0"));
    add("trunc", wide, narrow, NEVER.into());
    for (name, extend) in [("trunc nsw", "sext"), ("trunc nuw", "zext")] {
        let poison = format!(
            "%x = trunc i{wide} %a to i{narrow}\n%y = {extend} i{narrow} %x to i{wide}\n\
             %poison = icmp ne i{wide} %y, %a"
        );
        add(name, wide, narrow, poison);
    }
}

fn add_intrinsics(list: &mut Vec<Operation>, width: u32) {
    let (ty, domain) = (format!("i{width}"), Domain::Integers(width));
    let (one, two) = (format!("{ty} %a"), format!("{ty} %a, {ty} %b"));
    let call = |name: &str, arguments: &str| {
        let code = format!("%r = call {ty} @llvm.{name}.{ty}({arguments})");
        Operation::new(name, domain, width, code)
    };
    let plain = ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];
    list.extend(plain.map(|name| call(name, &two)));
    let far = format!("%poison = icmp uge {ty} %b, {width}");
    list.extend(["sshl.sat", "ushl.sat"].map(|name| call(name, &two).poison_if(&far)));
    list.extend(["fshl", "fshr"].map(|name| call(name, &format!("{two}, {ty} %c"))));
    list.extend(["ctpop", "bitreverse"].map(|name| call(name, &one)));
    list.extend(width.is_multiple_of(16).then(|| call("bswap", &one)));
    for (name, edge) in [("ctlz", 0), ("cttz", 0), ("abs", 1_u128 << (width - 1))] {
        list.push(call(name, &format!("{one}, i1 false")));
        let flagged =
            Operation { name: format!("{name} true"), ..call(name, &format!("{one}, i1 true")) };
        list.push(flagged.poison_if(format!("%poison = icmp eq {one}, {edge}")));
    }
    for name in ["scmp", "ucmp"] {
        list.push(Operation::new(
            name,
            domain,
            8,
            format!("%r = call i8 @llvm.{name}.i8.{ty}({two})"),
        ));
    }
    for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        for (field, result_width) in [(0, width), (1, 1)] {
            let code = format!(
                "%both = call {{ {ty}, i1 }} @llvm.{name}.with.overflow.{ty}({two})\n\
                 %r = extractvalue {{ {ty}, i1 }} %both, {field}"
            );
            let name = format!("{name}.with.overflow {field}");
            list.push(Operation::new(name, domain, result_width, code));
        }
    }
}

/// Makes the floats `%x`, `%y` and `%z` of the operands.
fn from_bits(float: Float) -> String {
    let cast = |(to, from)| format!("%{to} = bitcast i{} %{from} to {float}\n", float as u32);
    [('x', 'a'), ('y', 'b'), ('z', 'c')].map(cast).concat()
}

/// Makes `%r` of the float `%f`. Every NaN gives the same, since targets differ in their bits.
fn to_bits(float: Float) -> String {
    let bits = float as u32;
    format!(
        "\n%nan = fcmp uno {float} %f, %f\n%bits = bitcast {float} %f to i{bits}\n\
         %r = select i1 %nan, i{bits} -1, i{bits} %bits"
    )
}

fn add_floats(list: &mut Vec<Operation>, float: Float) {
    let (bits, domain, operands) = (float as u32, Domain::Floats(float), from_bits(float));
    let mut add = |name: &str, instruction: String| {
        let code = format!("{operands}%f = {instruction}{}", to_bits(float));
        list.push(Operation::new(name, domain, bits, code));
    };
    add("fneg", format!("fneg {float} %x"));
    for name in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
        add(name, format!("{name} {float} %x, %y"));
    }
    let unary = ["fabs", "sqrt", "floor", "ceil", "trunc", "rint", "round", "roundeven"];
    for (names, arity) in [(&unary[..], 1), (&["copysign", "minimum", "maximum"], 2), (&["fma"], 3)]
    {
        let arguments = ["x", "y", "z"].map(|name| format!("{float} %{name}"))[..arity].join(", ");
        for name in names {
            add(name, format!("call {float} @llvm.{name}.f{bits}({arguments})"));
        }
    }
    let relations = ["eq", "ne", "lt", "le", "gt", "ge"];
    let predicates = relations.iter().flat_map(|it| [format!("o{it}"), format!("u{it}")]);
    for predicate in predicates.chain(["ord".into(), "uno".into()]) {
        let code = format!("{operands}%r = fcmp {predicate} {float} %x, %y");
        list.push(Operation::new(format!("fcmp {predicate}"), domain, 1, code));
    }
}

fn add_float_casts(list: &mut Vec<Operation>, Types { width, float, .. }: Types) {
    let (bits, domain, operands) = (float as u32, Domain::Floats(float), from_bits(float));
    let (name, other) = match float {
        Float::Float => ("fpext", Float::Double),
        Float::Double => ("fptrunc", Float::Float),
    };
    let code = format!("{operands}%f = {name} {float} %x to {other}{}", to_bits(other));
    list.push(Operation::new(name, domain, other as u32, code));
    let range = 2_f64.powi(width as i32);
    for (sign, least, end) in [('s', -range / 2.0, range / 2.0), ('u', 0.0, range)] {
        let code = format!("%f = {sign}itofp i{width} %a to {float}{}", to_bits(float));
        list.push(Operation::new(format!("{sign}itofp"), Domain::Integers(width), bits, code));
        let name = format!("fpto{sign}i");
        let code =
            format!("{operands}%r = call i{width} @llvm.{name}.sat.i{width}.f{bits}({float} %x)");
        list.push(Operation::new(format!("{name}.sat"), domain, width, code));
        let widen = if float == Float::Double { "bitcast" } else { "fpext" };
        let poison = format!(
            "{operands}%wide = {widen} {float} %x to double\n\
             %whole = call double @llvm.trunc.f64(double %wide)\n\
             %low = fcmp ult double %whole, {:#018x}\n%high = fcmp uge double %whole, {:#018x}\n\
             %poison = or i1 %low, %high",
            f64::to_bits(least),
            end.to_bits()
        );
        let code = format!("{operands}%r = {name} {float} %x to i{width}");
        list.push(Operation::new(name, domain, width, code).poison_if(poison));
    }
}
