//! Floating-point literals. Every conversion is exact, NaN payloads included, or is refused.

use std::io::Write;

use gyre_ir::{FloatKind, Int, Signedness};

/// The bits of a `kind` that `literal` stands for, if it is well formed and fits exactly.
pub(crate) fn parse(literal: &[u8], kind: FloatKind) -> Option<Int> {
    let literal = str::from_utf8(literal).ok()?;
    let Some(digits) = literal.strip_prefix("0x") else {
        let unsigned = literal.strip_prefix(['+', '-']).unwrap_or(literal);
        unsigned.split_once('.').filter(|parts| !parts.0.is_empty())?;
        return from_double(literal.parse::<f64>().ok()?.to_bits(), kind);
    };
    let Some(digits) = letter(kind).and_then(|letter| digits.strip_prefix(letter)) else {
        return from_double(hex(digits).filter(|_| !digits.is_empty())?, kind);
    };
    // The 80-bit format starts with its high bits, the 128-bit formats with their low ones.
    let (high, low) = match kind {
        _ if digits.is_empty() => return None,
        FloatKind::X86Fp80 => digits.split_at_checked(4).unwrap_or((digits, "")),
        FloatKind::Fp128 | FloatKind::PpcFp128 => {
            digits.split_at_checked(16).map_or((digits, ""), |(low, high)| (high, low))
        }
        _ => ("", digits),
    };
    Some(Int::from_big(kind.width(), u128::from(hex(high)?) << 64 | u128::from(hex(low)?)))
}

/// Appends the literal for these bits: a short decimal if that is exact, and otherwise hexadecimal.
pub(crate) fn write(bits: &Int, kind: FloatKind, out: &mut Vec<u8>) {
    let bits = u128::try_from(bits.to_big(Signedness::Unsigned)).expect("a float has 128 bits");
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    match letter(kind) {
        None if kind == FloatKind::Float => write_double(widen(low as u32), out),
        None => write_double(low, out),
        Some(letter @ ('H' | 'R')) => write!(out, "0x{letter}{low:04X}"),
        Some('K') => write!(out, "0xK{high:04X}{low:016X}"),
        Some(letter) => write!(out, "0x{letter}{low:016X}{high:016X}"),
    }
    .expect("a vector takes any write");
}

fn write_double(bits: u64, out: &mut Vec<u8>) -> std::io::Result<()> {
    let decimal = format!("{:.5e}", f64::from_bits(bits));
    if let Some((digits, exponent)) = decimal.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
        && decimal.parse().map(f64::to_bits) == Ok(bits)
    {
        return write!(out, "{digits}0e{exponent:+03}");
    }
    write!(out, "0x{bits:X}")
}

/// What follows `0x` in a literal of a format's own bits. `float` is written as a `double`.
fn letter(kind: FloatKind) -> Option<char> {
    match kind {
        FloatKind::Float | FloatKind::Double => None,
        FloatKind::Half => Some('H'),
        FloatKind::BFloat => Some('R'),
        FloatKind::X86Fp80 => Some('K'),
        FloatKind::Fp128 => Some('L'),
        FloatKind::PpcFp128 => Some('M'),
    }
}

fn hex(digits: &str) -> Option<u64> {
    let push =
        |value: u64, digit: char| Some(value.checked_mul(16)? | u64::from(digit.to_digit(16)?));
    digits.chars().try_fold(0, push)
}

const DOUBLE_FRACTION: u32 = 52;

fn from_double(bits: u64, kind: FloatKind) -> Option<Int> {
    let bits = match kind {
        FloatKind::Double => bits,
        FloatKind::Float => narrow(bits, 8, 23)?,
        FloatKind::Half => narrow(bits, 5, 10)?,
        FloatKind::BFloat => narrow(bits, 8, 7)?,
        FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => return None,
    };
    Some(Int::new(kind.width(), bits))
}

/// A `double` in a narrower format, unless a set bit would be lost.
fn narrow(bits: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let (exponent, fraction) = (bits >> DOUBLE_FRACTION & 0x7FF, bits % (1 << DOUBLE_FRACTION));
    let greatest = (1i64 << exponent_bits) - 1;
    let rebiased = exponent as i64 - 1023 + greatest / 2;
    let (exponent, significand, subnormal_shift) = match exponent {
        0 if fraction == 0 => (0, 0, 0),
        0x7FF => (greatest, fraction, 0),
        _ if rebiased >= greatest => return None,
        _ if rebiased > 0 => (rebiased, fraction, 0),
        _ => (0, fraction | 1 << DOUBLE_FRACTION, (1 - rebiased) as u32),
    };
    let shift = DOUBLE_FRACTION - fraction_bits + subnormal_shift;
    let sign_and_exponent = bits >> 63 << exponent_bits | exponent as u64;
    (significand.trailing_zeros() >= shift)
        .then(|| sign_and_exponent << fraction_bits | significand >> shift)
}

/// A `float` as a `double`. The hardware's conversion would quiet a signalling NaN.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63 | 0x7FF << DOUBLE_FRACTION | u64::from(bits % (1 << 23)) << 29
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(literal: &str, kind: FloatKind) -> Option<u64> {
        parse(literal.as_bytes(), kind)?.to_u64()
    }

    #[test]
    fn every_kind_of_float_reads_back() {
        let edges = [0, 1, 0x7F_FFFF, 0x80_0000, 0x7F7F_FFFF, 0x7F80_0000, 0x7F80_0001, 1 << 31];
        for value in (0..=u32::MAX).step_by(214_013).chain(edges) {
            let (value, mut text) = (Int::new(32, value.into()), Vec::new());
            write(&value, FloatKind::Float, &mut text);
            assert_eq!(parse(&text, FloatKind::Float), Some(value));
        }
    }

    #[test]
    fn a_double_narrows_only_exactly() {
        assert_eq!(bits("65504.0", FloatKind::Half), Some(0x7BFF));
        assert_eq!(bits("5.9604644775390625e-8", FloatKind::Half), Some(1));
        assert_eq!(bits("-1.5", FloatKind::BFloat), Some(0xBFC0));
        assert_eq!(bits("0x7FF4000000000000", FloatKind::Float), Some(0x7FA0_0000));
        assert_eq!(bits("65536.0", FloatKind::Half), None);
        assert_eq!(bits("0.1", FloatKind::Float), None);
        assert_eq!(bits("0x1", FloatKind::Float), None);
        assert_eq!(bits("0x7FF0000000000001", FloatKind::Float), None);
        assert_eq!(bits("1", FloatKind::Double), None);
    }

    #[test]
    fn wide_formats_order_their_halves_differently() {
        let one = |text: &str, kind| parse(text.as_bytes(), kind).unwrap();
        let quad = one("0xL00000000000000003FFF000000000000", FloatKind::Fp128);
        assert_eq!(quad, Int::from_big(128, 0x3FFFu128 << 112));
        let extended = one("0xK3FFF8000000000000000", FloatKind::X86Fp80);
        assert_eq!(extended, Int::from_big(80, 0x7FFFu128 << 63));
    }
}
