//! Tells a row of units below the header, and a last row of totals, from data. A row in doubt is data.

use super::columns::Column;
use super::numbers::{is_missing, is_number};
use super::records::Record;

/// Whether the first row gives the units of the `columns` below it.
pub fn is_units(row: &Record<'_>, columns: &[Column]) -> bool {
    // A dash is the unit of a plain number. With nothing else in it, the row cannot be data.
    if row.cell(0).is_empty() && row.filled().all(|cell| cell == "-") {
        return columns.iter().any(Column::is_numeric);
    }
    let cells_over = |is_wanted: fn(&Column) -> bool| {
        let wanted = columns.iter().enumerate().filter(move |(_, column)| is_wanted(column));
        wanted.map(|(index, _)| row.cell(index)).filter(|cell| !cell.is_empty() && !is_missing(cell))
    };
    let units: Vec<&str> = cells_over(Column::is_numeric).collect();
    if units.is_empty() || row.filled().any(is_number) || units.iter().any(|cell| is_number(unbracketed(cell))) {
        return false;
    }
    // A row of data would have its name, in a column of words.
    let is_heading = |cell: &str| unbracketed(cell) != cell || is_one_of(cell, "unit units einheit unité unidad");
    let is_nameless = cells_over(Column::has_words).all(is_heading);
    let has_room_for_name = columns.iter().any(Column::has_words);
    units.iter().any(|cell| is_unit(cell)) || is_nameless && (has_room_for_name || units.len() > 1)
}

/// Single capitals are left out, since they are more often grades and sizes.
fn is_unit(cell: &str) -> bool {
    const UNITS: &str = "m km cm mm nm ft mi ha m2 m3 km2 g kg mg t lb lbs oz l ml mL s ms ns sec min h hr d yr \
        Hz kHz MHz GHz Pa hPa kPa MPa bar mbar psi mV kV mA kW MW GW Wh kWh MWh GWh TWh kJ MJ kcal dB ppm ppb mol \
        rpm bpm mph fps px deg rad degC degF kB KB MB GB TB USD EUR GBP JPY CHF CNY INR CAD AUD pcs \
        count percent people persons units seconds minutes hours days years metres meters miles tonnes tons \
        degrees dollars euros thousand thousands million millions billion billions";
    const SIGNS: [char; 10] = ['%', '‰', '°', '²', '³', 'µ', '$', '€', '£', '¥'];
    let is_known = |word: &str| UNITS.split(' ').any(|unit| unit == word);
    // With a digit, it is a value such as 5% or 3 kg.
    let is_value = cell.contains(|letter: char| letter.is_ascii_digit());
    is_known(cell)
        || !is_value && (unbracketed(cell) != cell || cell.contains(SIGNS) || cell.split(['/', ' ']).any(is_known))
}

fn unbracketed(cell: &str) -> &str {
    cell.strip_prefix(['(', '[']).and_then(|inner| inner.strip_suffix([')', ']'])).unwrap_or(cell)
}

/// Whether a cell is one of these words, in any letter case, and with or without a colon.
fn is_one_of(cell: &str, words: &str) -> bool {
    let cell = cell.trim_end_matches([':', ' ']).to_lowercase();
    words.split(' ').any(|word| word == cell)
}

/// How the last row is labelled.
#[derive(PartialEq)]
enum Label {
    /// Such as "Total". That is also a company's name.
    Total,
    /// Such as "All" or "Total sales", or the film "Total Recall".
    PerhapsTotal,
    /// It has none, where the other rows do.
    Absent,
}

impl Label {
    /// `at` is the row's first cell that holds anything. `None` for the label of a row of data.
    fn of(row: &Record<'_>, at: usize, columns: &[Column]) -> Option<Self> {
        let mut where_names_are = (0..columns.len()).filter(|&index| columns[index].has_words()).peekable();
        if where_names_are.peek().is_some() && where_names_are.all(|index| row.cell(index).is_empty()) {
            return Self::named(row.cell(at)).or(Some(Self::Absent));
        }
        Self::named(row.cell(at))
    }

    fn named(cell: &str) -> Option<Self> {
        const TOTAL: &str = "total totals sum summe gesamt insgesamt totale totaal totalt suma summa итого 合计 合計";
        let words: Vec<&str> = cell.split_whitespace().collect();
        match words[..] {
            _ if is_one_of(cell, TOTAL) => Some(Self::Total),
            [grand, total] if is_one_of(grand, "grand") && is_one_of(total, TOTAL) => Some(Self::Total),
            _ if words.iter().any(|word| is_one_of(word, TOTAL)) => Some(Self::PerhapsTotal),
            _ if is_one_of(cell, "all overall") => Some(Self::PerhapsTotal),
            _ => None,
        }
    }
}

/// Whether a row's label is one that totals have.
pub fn mentions_total(row: &Record<'_>) -> bool {
    row.filled().next().and_then(Label::named).is_some()
}

/// A number in the last row, beside those above it.
struct Claim {
    column: usize,
    total: f64,
    sum: f64,
    greatest: f64,
}

impl Claim {
    fn all_in(row: &Record<'_>, columns: &[Column]) -> Vec<Self> {
        let claim = |(index, column): (usize, &Column)| {
            let total = column.number(row.cell(index))?.as_f64();
            Some(Self { column: index, total, sum: 0.0, greatest: f64::MIN })
        };
        columns.iter().enumerate().filter(|(_, column)| column.is_numeric()).filter_map(claim).collect()
    }

    fn adds_up(&self) -> bool {
        // The rows may have been rounded after they were added up.
        const ROUNDING: f64 = 0.005;
        (self.total - self.sum).abs() <= ROUNDING * self.total.abs() + 1e-9
    }

    /// Zeros add up in any row.
    fn is_evidence(&self) -> bool {
        self.adds_up() && self.total != 0.0
    }

    /// A total that has not been kept up to date is still larger than any of its parts.
    fn exceeds_parts(&self) -> bool {
        self.total > self.greatest
    }
}

/// Whether the last row gives the totals of the rows `above` it, from which `columns` were found.
pub fn is_total<'a>(row: &Record<'_>, columns: &[Column], above: impl Iterator<Item = Record<'a>>) -> bool {
    // With fewer rows, a sum may be chance, as in 1, 2, 3.
    const FEWEST_UNLABELLED: usize = 3;
    let Some(at) = (0..columns.len()).find(|&index| !row.cell(index).is_empty()) else { return false };
    let Some(label) = Label::of(row, at, columns) else { return false };
    if label != Label::Absent && columns[at].is_numeric() {
        return true;
    }

    let mut claims = Claim::all_in(row, columns);
    let mut count = 0;
    for other in above {
        let is_another_subtotal = label != Label::Absent && other.cell(at) == row.cell(at);
        if is_another_subtotal {
            return false;
        }
        for claim in &mut claims {
            if let Some(number) = columns[claim.column].number(other.cell(claim.column)) {
                claim.sum += number.as_f64();
                claim.greatest = claim.greatest.max(number.as_f64());
            }
        }
        count += 1;
    }
    match label {
        Label::Total => {
            let has_formula = row.filled().any(|cell| cell.starts_with('='));
            let exceeds_parts = !claims.is_empty() && claims.iter().all(Claim::exceeds_parts);
            has_formula || exceeds_parts || claims.iter().any(Claim::adds_up)
        }
        Label::PerhapsTotal => count > 1 && claims.iter().any(Claim::is_evidence),
        Label::Absent => {
            count >= FEWEST_UNLABELLED && claims.iter().all(Claim::adds_up) && claims.iter().any(Claim::is_evidence)
        }
    }
}
