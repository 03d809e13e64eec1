//! Lua's patterns (section 6.4.1 of its manual), matched in a way that can be stopped.
//!
//! A pattern such as `a*a*a*a*b` can backtrack for years. Lua's own matcher would keep its thread for all that time.

use std::ffi::CStr;
use std::ops::Range;

/// These two are Lua's own limits.
pub const MOST_CAPTURES: usize = 32;
const MOST_DEPTH: usize = 200;
/// How many steps are taken between one question whether to stop and the next.
const STEPS_PER_CHECK: usize = 1 << 16;

/// Why there is no answer. The words are Lua's.
#[derive(Clone, Copy)]
pub enum Failure {
    Invalid(&'static CStr),
    /// The number as it was written.
    NoSuchCapture(u8),
    Stopped,
}

#[derive(Clone, Copy)]
pub enum Capture {
    Open { start: usize },
    Text { start: usize, end: usize },
    Position(usize),
}

/// Where the match ends, if there is one.
type Outcome = Result<Option<usize>, Failure>;

/// In its methods, `at` is a place in the subject, and `item` is a place in the pattern.
pub struct Matcher<'a> {
    pub subject: &'a [u8],
    pattern: &'a [u8],
    captures: [Capture; MOST_CAPTURES],
    capture_count: usize,
    steps: usize,
    should_stop: fn() -> bool,
}

/// Whether a pattern can only match its own text.
pub fn is_plain(pattern: &[u8]) -> bool {
    !pattern.iter().any(|byte| matches!(byte, b'^' | b'$' | b'*' | b'+' | b'?' | b'.' | b'(' | b'[' | b'%' | b'-'))
}

impl<'a> Matcher<'a> {
    /// A `^` at the start of the pattern is for the caller to take off.
    #[inline]
    pub fn new(subject: &'a [u8], pattern: &'a [u8], should_stop: fn() -> bool) -> Self {
        let captures = [Capture::Open { start: 0 }; MOST_CAPTURES];
        Self { subject, pattern, captures, capture_count: 0, steps: 0, should_stop }
    }

    /// Those of the last match.
    #[inline]
    pub fn captures(&self) -> &[Capture] {
        &self.captures[..self.capture_count]
    }

    /// The first match that starts within `starts`, and does not end where the one before it did.
    #[inline]
    pub fn find(&mut self, starts: Range<usize>, last_end: Option<usize>) -> Result<Option<Range<usize>>, Failure> {
        for start in starts {
            self.capture_count = 0;
            match self.match_rest(start, 0, 0)? {
                Some(end) if Some(end) != last_end => return Ok(Some(start..end)),
                _ => {}
            }
        }
        Ok(None)
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<(), Failure> {
        self.steps += steps;
        if self.steps > STEPS_PER_CHECK {
            self.steps = 0;
            if (self.should_stop)() {
                return Err(Failure::Stopped);
            }
        }
        Ok(())
    }

    /// Matches the pattern from `item` on. It calls itself only where it may have to take something back.
    fn match_rest(&mut self, mut at: usize, mut item: usize, depth: usize) -> Outcome {
        if depth == MOST_DEPTH {
            return Err(Failure::Invalid(c"pattern too complex"));
        }
        let (subject, pattern) = (self.subject, self.pattern);
        // No more than this is done here without another `spend`.
        self.spend(1 + pattern.len() - item)?;
        loop {
            let (end, item_length) = match pattern[item..] {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == subject.len()).then_some(at)),
                [b'(', b')', ..] => return self.open_capture(Capture::Position(at), at, item + 2, depth),
                [b'(', ..] => return self.open_capture(Capture::Open { start: at }, at, item + 1, depth),
                [b')', ..] => return self.close_capture(at, item + 1, depth),
                [b'%', b'b', open, close, ..] => (self.balanced(at, open, close)?, 4),
                [b'%', b'b', ..] => return Err(Failure::Invalid(c"malformed pattern (missing arguments to '%b')")),
                [b'%', b'f', b'[', ..] => {
                    let set = first_class(&pattern[item + 2..])?;
                    let before = at.checked_sub(1).map_or(0, |before| subject[before]);
                    let after = subject.get(at).copied().unwrap_or(0);
                    ((!is_in(set, before) && is_in(set, after)).then_some(at), 2 + set.len())
                }
                [b'%', b'f', ..] => return Err(Failure::Invalid(c"missing '[' after '%f' in pattern")),
                [b'%', digit @ b'0'..=b'9', ..] => (self.same_as_capture(at, digit - b'0')?, 2),
                _ => {
                    let class = first_class(&pattern[item..])?;
                    let is_next = subject.get(at).is_some_and(|&byte| is_in(class, byte));
                    let rest = item + class.len() + 1;
                    match (pattern.get(item + class.len()), is_next) {
                        (Some(b'*' | b'-' | b'?'), false) => (Some(at), class.len() + 1),
                        (_, false) => return Ok(None),
                        (Some(b'*'), true) => return self.longest_run(class, at, rest, depth),
                        (Some(b'+'), true) => return self.longest_run(class, at + 1, rest, depth),
                        (Some(b'-'), true) => return self.shortest_run(class, at, rest, depth),
                        (Some(b'?'), true) => match self.match_rest(at + 1, rest, depth + 1)? {
                            None => (Some(at), class.len() + 1),
                            found => return Ok(found),
                        },
                        (_, true) => (Some(at + 1), class.len()),
                    }
                }
            };
            let Some(end) = end else { return Ok(None) };
            at = end;
            item += item_length;
        }
    }

    fn longest_run(&mut self, class: &[u8], at: usize, rest: usize, depth: usize) -> Outcome {
        let mut end = at;
        while end < self.subject.len() && is_in(class, self.subject[end]) {
            self.spend(class.len())?;
            end += 1;
        }
        loop {
            let found = self.match_rest(end, rest, depth + 1)?;
            if found.is_some() || end == at {
                return Ok(found);
            }
            end -= 1;
        }
    }

    fn shortest_run(&mut self, class: &[u8], mut at: usize, rest: usize, depth: usize) -> Outcome {
        loop {
            let found = self.match_rest(at, rest, depth + 1)?;
            if found.is_some() || !self.subject.get(at).is_some_and(|&byte| is_in(class, byte)) {
                return Ok(found);
            }
            self.spend(class.len())?;
            at += 1;
        }
    }

    fn open_capture(&mut self, capture: Capture, at: usize, rest: usize, depth: usize) -> Outcome {
        *self.captures.get_mut(self.capture_count).ok_or(Failure::Invalid(c"too many captures"))? = capture;
        self.capture_count += 1;
        let found = self.match_rest(at, rest, depth + 1)?;
        if found.is_none() {
            self.capture_count -= 1;
        }
        Ok(found)
    }

    fn close_capture(&mut self, at: usize, rest: usize, depth: usize) -> Outcome {
        let innermost = self.captures().iter().enumerate().rev().find_map(|(index, capture)| match *capture {
            Capture::Open { start } => Some((index, start)),
            _ => None,
        });
        let (index, start) = innermost.ok_or(Failure::Invalid(c"invalid pattern capture"))?;
        self.captures[index] = Capture::Text { start, end: at };
        let found = self.match_rest(at, rest, depth + 1)?;
        if found.is_none() {
            self.captures[index] = Capture::Open { start };
        }
        Ok(found)
    }

    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Outcome {
        if self.subject.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1usize;
        for place in at + 1..self.subject.len() {
            self.spend(1)?;
            if self.subject[place] == close {
                unclosed -= 1;
                if unclosed == 0 {
                    return Ok(Some(place + 1));
                }
            } else if self.subject[place] == open {
                unclosed += 1;
            }
        }
        Ok(None)
    }

    fn same_as_capture(&mut self, at: usize, number: u8) -> Outcome {
        match usize::from(number).checked_sub(1).and_then(|index| self.captures().get(index)) {
            Some(&Capture::Text { start, end }) => {
                self.spend(end - start)?;
                Ok(self.subject[at..].starts_with(&self.subject[start..end]).then_some(at + end - start))
            }
            Some(Capture::Position(_)) => Ok(None),
            Some(Capture::Open { .. }) | None => Err(Failure::NoSuchCapture(number)),
        }
    }
}

/// The class that a pattern starts with: a byte, `.`, an escape or a set. The pattern is not empty.
#[inline]
fn first_class(pattern: &[u8]) -> Result<&[u8], Failure> {
    match pattern {
        [b'%'] => Err(Failure::Invalid(c"malformed pattern (ends with '%')")),
        [b'%', ..] => Ok(&pattern[..2]),
        [b'[', ..] => {
            // A set's first member may be `]`.
            let mut member = if pattern.get(1) == Some(&b'^') { 2 } else { 1 };
            while let Some(&byte) = pattern.get(member) {
                member += if byte == b'%' { 2 } else { 1 };
                if pattern.get(member) == Some(&b']') {
                    return Ok(&pattern[..=member]);
                }
            }
            Err(Failure::Invalid(c"malformed pattern (missing ']')"))
        }
        _ => Ok(&pattern[..1]),
    }
}

#[inline]
fn is_in(class: &[u8], byte: u8) -> bool {
    match class {
        [b'.'] => true,
        [literal] => *literal == byte,
        [b'%', letter] => is_in_escape(*letter, byte),
        [b'[', b'^', members @ .., _] => !is_in_set(members, byte),
        [_, members @ .., _] => is_in_set(members, byte),
        [] => false,
    }
}

fn is_in_set(mut members: &[u8], byte: u8) -> bool {
    loop {
        let (is_member, rest) = match members {
            [] => return false,
            [b'%', letter, rest @ ..] => (is_in_escape(*letter, byte), rest),
            [first, b'-', last, rest @ ..] => ((*first..=*last).contains(&byte), rest),
            [literal, rest @ ..] => (*literal == byte, rest),
        };
        if is_member {
            return true;
        }
        members = rest;
    }
}

/// The classes are those of the C locale, which scripts cannot change.
#[inline]
fn is_in_escape(letter: u8, byte: u8) -> bool {
    let is_member = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        // Lua 5.1's way to write the zero byte, which 5.4 still takes.
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    is_member != letter.is_ascii_uppercase()
}
