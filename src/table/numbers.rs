//! Numbers as spreadsheets write them, with either decimal mark.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Integer(whole) => whole as f64,
            Self::Float(number) => number,
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Integer(whole) => Self::Integer(-whole),
            Self::Float(number) => Self::Float(-number),
        }
    }
}

pub fn is_number(cell: &str) -> bool {
    parse(cell, b'.').or_else(|| parse(cell, b',')).is_some()
}

/// Whether a cell is a usual mark for a number that is missing.
pub fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 15] =
        ["NA", "n/a", "#N/A", "n.a.", "NaN", "null", "none", "-", "--", "\u{2013}", "\u{2014}", ".", "..", "...", "?"];
    MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Whether a number is written as an international telephone number is, such as `+4915112345678`.
pub fn is_like_phone_number(cell: &str) -> bool {
    const FEWEST_DIGITS: usize = 7;
    cell.starts_with('+')
        && !cell.contains(['.', ',', 'e', 'E'])
        && cell.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_DIGITS
}

/// A negative number as accountants write it: `(17)` or `17-`.
pub fn parse_debit(cell: &str, mark: u8) -> Option<Number> {
    let bracketed = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')'));
    parse_unsigned(bracketed.or(cell.strip_suffix('-'))?, mark).map(Number::negated)
}

/// The number in a cell, if `mark` is the decimal mark. What reading would alter, such as `007`, is no number.
pub fn parse(cell: &str, mark: u8) -> Option<Number> {
    match cell.strip_prefix(['-', '\u{2212}']) {
        Some(size) => parse_unsigned(size, mark).map(Number::negated),
        None => parse_unsigned(cell.strip_prefix('+').unwrap_or(cell), mark),
    }
}

fn parse_unsigned(text: &str, mark: u8) -> Option<Number> {
    let whole_length = text.bytes().position(|byte| byte == mark || byte == b'e' || byte == b'E');
    let (whole, rest) = text.split_at(whole_length.unwrap_or(text.len()));
    if text.is_empty() || whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    let is_plain = is_digits(whole);
    if !is_plain && (!is_grouped(whole) || rest.contains(['e', 'E'])) {
        return None;
    }
    let mut digits = whole.bytes().filter(u8::is_ascii_digit);
    if rest.is_empty() {
        let append = |sum: i64, digit: u8| sum.checked_mul(10)?.checked_add(i64::from(digit - b'0'));
        return digits.try_fold(0, append).map(Number::Integer);
    }
    let number: f64 = if is_plain && mark == b'.' {
        text.parse().ok()?
    } else {
        let mut plain = String::with_capacity(text.len());
        plain.extend(digits.map(char::from));
        plain.extend(rest.chars().map(|letter| if letter == char::from(mark) { '.' } else { letter }));
        plain.parse().ok()?
    };
    // 12.0 is the same cell as 12 in another format, and Lua would print it differently.
    if number < 1e15 && number == (number as i64) as f64 {
        return Some(Number::Integer(number as i64));
    }
    number.is_finite().then_some(Number::Float(number))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether these are digits in thousands, such as `1,234,567` or `1 234`.
fn is_grouped(whole: &str) -> bool {
    const GROUPERS: [char; 8] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];
    let front = whole.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if whole.len() - front.len() != 3 {
        return false;
    }
    let Some(grouper) = front.chars().next_back().filter(|letter| GROUPERS.contains(letter)) else { return false };
    let has_groups_of = |size: usize| {
        let mut groups = front[..front.len() - grouper.len_utf8()].split(grouper);
        groups.next().is_some_and(|first| (1..=size).contains(&first.len()) && is_digits(first))
            && groups.all(|group| group.len() == size && is_digits(group))
    };
    // Indian numbers have groups of two before the last.
    has_groups_of(3) || grouper == ',' && has_groups_of(2)
}
