//! Numbers and phrases as every view writes them.

/// A whole number in groups of three digits.
pub(crate) fn whole(number: u128) -> String {
    grouped(&number.to_string())
}

/// A number to six significant digits, or to the nearest whole one if it is longer.
pub(crate) fn number(value: f64) -> String {
    if (1e5..1e15).contains(&value.abs()) {
        grouped(&format!("{value:.0}"))
    } else {
        rounded(value, 6, 1e15)
    }
}

/// A number beside a place on a map: three digits, or all the whole ones.
pub(crate) fn short(value: f64) -> String {
    if value.abs() < 100.0 { rounded(value, 3, 1e15) } else { number(value.round()) }
}

/// A number for a tight place, such as a cell or a tick.
pub(crate) fn brief(value: f64) -> String {
    rounded(
        value,
        if value.abs() < 100.0 { 3 } else { 7 - usize::from(value.fract() != 0.0) * 3 },
        1e7,
    )
}

/// `value` to so many significant digits, with an exponent if it is tiny or reaches `large`.
fn rounded(value: f64, digits: usize, large: f64) -> String {
    let value: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if value != 0.0 && !(1e-4..large).contains(&value.abs()) {
        return format!("{value:e}");
    }
    let plain = value.to_string();
    match plain.split_once('.') {
        Some((whole, fraction)) => format!("{}.{fraction}", grouped(whole)),
        None => grouped(&plain),
    }
}

fn grouped(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        text.push(digit);
        let left = digits.len() - index - 1;
        if left > 0 && left.is_multiple_of(3) && digit != '-' {
            text.push(',');
        }
    }
    text
}

/// An amount with its unit, which is given in the plural.
pub(crate) fn amount(number: &str, unit: &str) -> String {
    let is_word = unit.chars().all(char::is_alphabetic);
    let singular = unit.strip_suffix('s').filter(|_| number == "1" && is_word);
    format!("{number} {}", singular.unwrap_or(unit)).trim_end().to_owned()
}

/// `text` on one line, and with nothing that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(number(-123_456_789.0), "-123,456,789");
        assert_eq!(number(1234.56789), "1,234.57");
        assert_eq!(number(1_234_567.8), "1,234,568");
        assert_eq!(number(0.000_012_5), "1.25e-5");
        assert_eq!(brief(2.828_43), "2.83");
        assert_eq!(brief(2e17), "2e17");
        assert_eq!(amount("1", "minutes"), "1 minute");
        assert_eq!(amount("2", ""), "2");
    }
}
