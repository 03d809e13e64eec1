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
    /// `None` for the label of a row of data.
    fn of(cell: &str, columns: &[Column]) -> Option<Self> {
        const TOTAL: &str = "total totals sum summe gesamt insgesamt totale totaal totalt suma summa итого 合计 合計";
        let words: Vec<&str> = cell.split_whitespace().collect();
        match words[..] {
            _ if is_one_of(cell, TOTAL) => Some(Self::Total),
            [grand, total] if is_one_of(grand, "grand") && is_one_of(total, TOTAL) => Some(Self::Total),
            _ if words.iter().any(|word| is_one_of(word, TOTAL)) => Some(Self::PerhapsTotal),
            _ if is_one_of(cell, "all overall") => Some(Self::PerhapsTotal),
            _ if is_number(cell) && columns.iter().any(Column::has_words) => Some(Self::Absent),
            _ => None,
        }
    }
}

/// Whether a row's label is one that totals have.
pub fn mentions_total(row: &Record<'_>) -> bool {
    row.filled().next().is_some_and(|cell| Label::of(cell, &[]).is_some())
}

/// The numbers of one column.
#[derive(Clone, Default)]
struct Tally {
    sum: f64,
    greatest: Option<f64>,
}

/// Whether the last row gives the totals of the rows `above` it, from which `columns` were found.
pub fn is_total<'a>(row: &Record<'_>, columns: &[Column], above: impl Iterator<Item = Record<'a>>) -> bool {
    /// With fewer rows, a sum may be chance, as in 1, 2, 3.
    const FEWEST_UNLABELLED: usize = 3;
    /// The rows may have been rounded after they were added up.
    const ROUNDING: f64 = 0.005;
    let Some(at) = (0..columns.len()).find(|&index| !row.cell(index).is_empty()) else { return false };
    let Some(label) = Label::of(row.cell(at), columns) else { return false };
    if label != Label::Absent && columns[at].is_numeric() {
        return true;
    }
    if label == Label::Absent
        && columns.iter().zip(&row.cells).any(|(column, cell)| column.has_words() && !cell.is_empty())
    {
        return false;
    }

    let mut tallies = vec![Tally::default(); columns.len()];
    let mut count = 0;
    for other in above {
        // One of several subtotals.
        if label != Label::Absent && other.cell(at) == row.cell(at) {
            return false;
        }
        for ((tally, column), cell) in tallies.iter_mut().zip(columns).zip(&other.cells) {
            if let Some(number) = column.is_numeric().then(|| column.number(cell.trim())).flatten() {
                tally.sum += number.as_f64();
                tally.greatest = Some(number.as_f64().max(tally.greatest.unwrap_or(f64::MIN)));
            }
        }
        count += 1;
    }
    let claims = columns.iter().zip(&tallies).enumerate().filter(|(_, (column, _))| column.is_numeric());
    let claims: Vec<(f64, &Tally)> =
        claims.filter_map(|(index, (column, tally))| Some((column.number(row.cell(index))?.as_f64(), tally))).collect();
    let adds_up = |&(claim, tally): &(f64, &Tally)| (claim - tally.sum).abs() <= ROUNDING * claim.abs() + 1e-9;
    let is_zero = |&(claim, _): &(f64, &Tally)| claim == 0.0;
    // A total that has not been kept up to date is still larger than any of its parts.
    let tops_parts = |&(claim, tally): &(f64, &Tally)| tally.greatest.is_some_and(|greatest| claim > greatest);
    let has_formula = || row.filled().any(|cell| cell.starts_with('='));
    match label {
        Label::Total => claims.iter().any(adds_up) || claims.iter().any(tops_parts) || has_formula(),
        Label::PerhapsTotal => count > 1 && claims.iter().any(|claim| adds_up(claim) && !is_zero(claim)),
        Label::Absent => count >= FEWEST_UNLABELLED && claims.iter().all(adds_up) && !claims.iter().all(is_zero),
    }
}
